// The system calls of the test programs. Define _XOPEN_SOURCE before any include.
//
// outcome_of(reader, path) returns the one line of the reader's refusal, "accepted" or "a crash".
// in_temporary_folder(tests) runs them in a new folder, and returns a status for main.
#pragma once

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifndef _WIN32

#include <ftw.h>
#include <glob.h>
#include <sys/wait.h>
#include <unistd.h>

// A refusal ends the process, so the reader gets one of its own.
static inline Text outcome_of(void (*reader)(const char *path), const char *path) {
    int ends[2];
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) refuse("cannot start a process");
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        reader(path);
        _exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    int status = 0;
    waitpid(child, &status, 0);
    Text said = {""};
    ssize_t length = read(ends[0], said.chars, sizeof said.chars - 1);
    close(ends[0]);
    if (status == 0) return text("accepted");
    bool one_line = (ssize_t)strcspn(said.chars, "\n") + 1 == length;
    bool refused = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_REFUSED;
    return refused && one_line ? said : text("a crash");
}

static inline void make_folder(const char *path) {
    mkdir(path, 0700);
}

static inline bool any_file_matches(const char *pattern) {
    glob_t found;
    bool any = glob(pattern, 0, NULL, &found) != GLOB_NOMATCH;
    globfree(&found);
    return any;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline int in_temporary_folder(bool (*tests)(void)) {
    char folder[] = "/tmp/pmpp-tests-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) refuse("cannot make a folder like %s", folder);
    bool passed = tests();
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

#else

#include <direct.h>
#include <io.h>
#include <setjmp.h>

static jmp_buf after_refusal;
static bool expecting_refusal;
static Text refusal;

static _Noreturn void end_refusal(int status) {
    if (expecting_refusal && status == EXIT_REFUSED) longjmp(after_refusal, 1);
    fputs(refusal.chars, stderr);
    exit(status);
}

// Windows has no fork. A test program gets its own copy of `refuse` instead, which jumps back.
#define fprintf(stream, ...) append(&refusal, __VA_ARGS__)
#define exit end_refusal
#include "base/text.c"
#undef fprintf
#undef exit

static inline Text outcome_of(void (*reader)(const char *path), const char *path) {
    expecting_refusal = true;
    if (setjmp(after_refusal) == 0) {
        reader(path);
        refusal = text("accepted");
    }
    expecting_refusal = false;
    Text said = refusal;
    refusal.chars[0] = '\0';
    return said;
}

static inline void make_folder(const char *path) {
    _mkdir(path);
}

static inline bool any_file_matches(const char *pattern) {
    struct _finddata_t entry;
    intptr_t search = _findfirst(pattern, &entry);
    if (search != -1) _findclose(search);
    return search != -1;
}

static inline int in_temporary_folder(bool (*tests)(void)) {
    char *folder = _tempnam(NULL, "pmpp-tests-");
    if (!folder || _mkdir(folder) != 0 || _chdir(folder) != 0) refuse("cannot make a folder");
    bool passed = tests();
    struct _finddata_t entry;
    intptr_t search = _findfirst("*", &entry);
    do {
        if (entry.name[0] != '.' && remove(entry.name) != 0) _rmdir(entry.name);
    } while (_findnext(search, &entry) == 0);
    _findclose(search);
    _chdir("..");
    _rmdir(folder);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
