// The driver's system calls.
#ifndef CUEMU_DRIVER_SYSTEM_H
#define CUEMU_DRIVER_SYSTEM_H

#include "base/words.h"

// An environment variable's value, unless it is unset or empty.
const char *setting(const char *variable, const char *otherwise);

bool exists(const char *path);
// Whether a file has this text in it.
bool mentions(const char *path, const char *text);
// As a shell would find it; null if it would not.
const char *find_program(const char *name);

// Runs a program, without a shell. Its stderr goes to `error_path` unless that is null.
bool run_program(const Words *command, const char *error_path);
void copy_file(const char *from, const char *to);
void remove_folder(const char *path);

// nvcc hands its paths to a shell. These are the ones that come through it unchanged.
bool is_plain_path(const char *path);
// A private folder with a plain path, which is removed when the process exits.
const char *temporary_folder(void);
const char *temporary_path(const char *suffix);
const char *temporary_file(const char *suffix, const char *text);

// The folder above the one that holds this program.
const char *installation_prefix(void);

#endif
