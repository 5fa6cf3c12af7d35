// Other programs, and the files around them. This is the one part of base that needs Linux.
#pragma once

#include "words.h"

// An environment variable's value, unless it is unset or empty.
const char *setting(const char *variable, const char *otherwise);
int cores(void);
// As a shell would find it; null if it would not.
const char *find_program(const char *name);

// Starts a program, without a shell. Its stdout and stderr are added to these files, or stay as
// they are where that is null. It ends with this process at the latest.
extern const char STDERR[];
int start_program(Words command, const char *output, const char *errors);
// The same for a copy of this process, in which it returns 0.
int start_copy(void);
bool has_ended(int process);
// The status as a shell gives it: 128 and more for a signal.
int wait_program(int process);
int run_program(Words command, const char *output, const char *errors);
// What a program prints on stdout, without the last line end.
const char *ask(Words command);

// Ctrl-C and its like then end only the program that is being waited for.
enum { EXIT_INTERRUPTED = 130 };
void catch_interruptions(bool catches);
bool was_interrupted(void);

bool exists(const char *path);
// Whether a file has this text in it.
bool mentions(const char *path, const char *text);
// The paths from `folder` that match a shell's pattern, in order.
Words files_like(const char *folder, const char *pattern);
void write_text(const char *path, const char *text);
void copy_file(const char *from, const char *to);
void remove_folder(const char *path);

// A private folder with a plain path, which is removed when the process exits.
const char *temporary_folder(void);
const char *temporary_path(const char *suffix);
const char *temporary_file(const char *suffix, const char *text);
// nvcc hands its paths to a shell. These are the ones that come through it unchanged.
bool is_plain_path(const char *path);
// A copy of a source file with such a path, which messages still call by the original's name.
const char *plain_copy(const char *source);
