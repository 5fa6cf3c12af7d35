// Values on a regular grid as an OpenDX file, laid out as APBS does it: molecular viewers read
// little else. A failure is refused in one line, which ends the program.
#pragma once

#include <stddef.h>

typedef struct Volume {
    size_t counts[3];    // Of points along x, y and z.
    double origin[3];    // Where the first point is.
    double spacing;      // Between neighbours, along each axis.
    const float *values; // x runs fastest.
} Volume;

// Writes each value times `scale`, under a comment of one short line that says what they are.
// An existing file is replaced only by a complete one.
void opendx_write(const char *path, const Volume *volume, double scale, const char *comment);
