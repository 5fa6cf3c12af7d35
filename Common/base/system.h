// The system calls that differ between POSIX and Windows.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __GNUC__
#define PREFETCH_FOR_WRITING(address) __builtin_prefetch(address, 1)
#else
#define PREFETCH_FOR_WRITING(address) ((void)0)
#endif

size_t physical_memory(void);
// Asks for large pages behind fresh memory, if it is large, and returns it. Page faults and TLB
// misses are otherwise a third of the time to read a big file.
void *with_large_pages(void *memory, size_t bytes);
// Makes the terminal read what is printed as UTF-8.
void prepare_terminal(void);
// Whether stdout is a terminal and NO_COLOR is not set.
bool wants_colour(void);
bool same_file(const char *path, const char *other_path);
// The length of a path without its last name.
size_t folder_length(const char *path);
long process_number(void);

enum { LONGEST_PATH = 4096 };

typedef struct FileStatus {
    bool is_folder, is_regular;
    uint64_t bytes;
    unsigned permissions;
} FileStatus;

// Each of these sets errno when it fails.
bool find_status(const char *path, FileStatus *status);
// Follows symbolic links to a file that exists and may be written.
bool find_writable_target(const char *path, char target[LONGEST_PATH]);
// Fails if the file exists. It gets the permissions of `like`, unless that is null.
FILE *create_new_file(const char *path, const FileStatus *like);
bool flush_to_disk(FILE *file);
bool rename_over(const char *path, const char *target);
