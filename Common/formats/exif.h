// EXIF orientation: a camera stores the pixels as its sensor saw them, and notes how it was held.
#pragma once

#include "base/bytes.h"
#include "image.h"

enum { EXIF_UPRIGHT = 1 };

// From 1 to 8, for a JPEG or PNG file. Any other bytes, or a damaged note, give EXIF_UPRIGHT.
int exif_orientation(Bytes file);

// Replaces the stored pixels by the upright ones. Returns false if there is no memory for them.
bool exif_turn_upright(Image *image, int orientation);
