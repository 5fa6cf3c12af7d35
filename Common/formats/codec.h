// The compressed formats, through stb_image and stb_image_write.
#pragma once

#include "base/file.h"
#include "image.h"

typedef enum Encoding { AS_PNG, AS_JPEG, AS_BMP } Encoding;

// False in a build without stb, where the other functions fail.
bool codec_is_present(void);

// The size that the header claims, without decoding.
bool codec_measure(Bytes file, size_t *width, size_t *height);

// Gives a JPEG as RGB and the others with alpha as a fourth channel, as stored. Returns NULL, or
// why it failed. On success, the caller frees the pixels.
const char *codec_decode(Bytes file, Image *image);

// The image must be within the limits of image.h and of the encoding. Fails only for lack of
// memory.
bool codec_encode(const Image *image, Encoding encoding, FILE *file);
