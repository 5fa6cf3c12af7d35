// Recognizes what a Makefile names of NVIDIA's toolkit, which must stay out of an emulated program.
#pragma once

#include <stdbool.h>

bool is_toolkit_include(const char *folder);
// `name` is what follows -l.
bool is_toolkit_library(const char *name);
bool is_toolkit_library_file(const char *path);

// The C++ compiler that goes with -ccbin's C compiler, C++ compiler or folder. Makefiles name the
// one that their author's nvcc needed, so one that is not installed gives `otherwise`.
const char *cxx_compiler_for(const char *named, const char *otherwise);
