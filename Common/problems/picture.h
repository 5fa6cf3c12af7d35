// What the drivers share whose size is WxH, and which turn one picture into another.
#pragma once

#include "harness/harness.h"

// For `prepare`: declares the input "rgb", holding INPUT or else the test picture, and tells the
// harness that the picture's rows are spread over the grid.
Buffer *picture_input(Job *job);
// Likewise, but the input is "gray": one float for each pixel, its brightness from 0 to 255.
Buffer *picture_gray_input(Job *job);

// An Exercise's `load`, `vet_output` and `save`. What is saved is the job's first output, which has
// a row for each row of the picture, and 1 or 3 values for each pixel: bytes, or floats, which are
// rounded and cut to the range from 0 to 255.
void picture_load(Job *job, const char *path);
void picture_vet_output(const char *path);
void picture_save(Job *job, const char *path);
