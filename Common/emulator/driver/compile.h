// Makes objects: with nvcc of CUDA files, and with the host's compilers of all others.
#pragma once

#include "options.h"

typedef enum Language { BUILT, PLAIN_C, PLAIN_CXX, CUDA } Language;

// `dependency_flags` go to the host compiler.
void compile(const Options *options, const char *source, Language language,
             const Words *dependency_flags, const char *object);
// Writes to stdout if `output` is null.
void preprocess(const Options *options, const char *source, Language language,
                const Words *dependency_flags, const char *output);
