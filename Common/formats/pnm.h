// Binary PGM (P5) and PPM (P6): a header in text, then the samples as they are. stb is not used for
// these: it scales no maximum, overlooks a missing end, and in 2.27 overruns on a 16-bit PGM.
#pragma once

#include "base/bytes.h"

typedef struct PnmHeader {
    size_t width, height, channels;
    size_t maximum;
    size_t start; // Of the samples, and at most the file's size.
} PnmHeader;

// Takes any bytes. Returns false unless they begin with a whole header.
bool pnm_read_header(Bytes file, PnmHeader *header);

// Whether all the samples are there, at one byte each.
bool pnm_is_complete(Bytes file, const PnmHeader *header);

// The file must be complete, and `rgb` must have room for 3 bytes a pixel.
void pnm_read_pixels(Bytes file, const PnmHeader *header, uint8_t *rgb);
