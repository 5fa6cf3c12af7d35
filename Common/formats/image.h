// Image files. Whatever cannot be read or written is refused in one line, which ends the program.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Within these, the encoders' sizes fit the ints that stb keeps them in.
enum { IMAGE_MAX_SIDE = 1000000, IMAGE_MAX_PIXELS = 1 << 28 };

// Rows run from the top, without padding. A pixel is 1 byte (gray) or 3 (red, green, blue).
typedef struct Image {
    size_t width, height;
    int channels;
    uint8_t *pixels;
    uint8_t *alpha; // A byte for each pixel; null if all are opaque.
} Image;

// Reads PNG, JPEG, BMP, GIF, PPM or PGM as upright RGB. The caller frees `pixels` and `alpha`.
Image image_read(const char *path);

// These refuse, before any work is done, what image_write would refuse after it.
void image_vet_output(const char *path);
void image_vet_size(const char *path, size_t width, size_t height);

// Writes PNG, JPEG or BMP, by the extension; the last two show what is transparent on white. An
// existing file is replaced only by a complete one.
void image_write(const char *path, const Image *image);
