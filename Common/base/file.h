// Whole files, read at once and replaced safely.
#pragma once

#include "bytes.h"
#include "text.h"

// Returns null, or why it failed. On success, the caller frees `contents->data`, which has room for
// one byte more.
const char *file_read(const char *path, Bytes *contents);

// Refuses, before any work is done, an OUTPUT that could not be written.
void vet_output_file(const char *path);
// The same, and one whose name does not end in .svg.
void vet_svg_file(const char *path);
// What is printed to the file takes the place of `path` in finish_output, or else not at all. A
// failure is refused. One output is written at a time.
FILE *begin_output(const char *path);
void finish_output(void);
_Noreturn void abandon_output(const char *cause);
