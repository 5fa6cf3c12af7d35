// The picture that the image exercises use when they are given no file.
#pragma once

#include "base/random.h"
#include "image.h"

// Fills an RGB image with a sun, a sky, a slope and colour bars. It has no symmetry, and every byte
// has noise of its own, so a kernel that reads the wrong pixel or channel cannot pass.
void draw_test_picture(const Image *image, Random *random);
