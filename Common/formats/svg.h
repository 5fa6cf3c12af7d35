// Line drawings in the unit square, whose y points up, written as SVG.
#pragma once

#include "base/file.h"

// Begins an output: see base/file.h.
FILE *svg_begin(const char *path);
// `xy` holds `count` pairs. A colour is one that SVG knows, such as "#1f77b4".
void svg_line(FILE *svg, const float *xy, size_t count, const char *colour);
void svg_dot(FILE *svg, float x, float y, const char *colour);
void svg_finish(FILE *svg);
