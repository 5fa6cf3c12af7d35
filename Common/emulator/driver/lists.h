// The values of nvcc's options are lists. These turn them into the host compiler's flags.
#pragma once

#include "base/words.h"

// Splits as the shell does to which nvcc hands such a list: quotes and backslashes protect.
Words split_quoted(const char *text, const char *separators);

// -DA=1,B=2 defines two macros. A comma after a backslash, or in brackets or quotes, is text.
void add_macros(Words *flags, const char *list);
// Commas separate paths, unless the whole is a path.
Words paths_in(const char *list);
// Adds `option` before each path. A toolkit's headers are put behind those of the one in use.
void add_paths(Words *flags, const char *option, const char *list);
// Leaves out the toolkit's libraries.
void add_libraries(Words *flags, const char *list);
