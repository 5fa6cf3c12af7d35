// Everyone waits for this file in their first build, and gcc takes four times as long at -O3.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("O1")
#endif

#include "codec.h"

#include <stdlib.h>

// As static functions, the parts of stb that are not used are not compiled either.
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#ifndef __clang_analyzer__ // A linter is to read this project's code, not stb's.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO

#if __has_include(<stb/stb_image.h>) && __has_include(<stb/stb_image_write.h>)
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#elif __has_include(<stb_image.h>) && __has_include(<stb_image_write.h>)
#include <stb_image.h>
#include <stb_image_write.h>
#endif

#ifdef STBI_VERSION

enum { JPEG_QUALITY = 95 };

bool codec_is_present(void) {
    return true;
}

bool codec_measure(Bytes file, size_t *width, size_t *height) {
    int columns = 0;
    int rows = 0;
    if (!stbi_info_from_memory(file.data, (int)file.size, &columns, &rows, NULL)) return false;
    *width = (unsigned)columns;
    *height = (size_t)llabs(rows); // A BMP that is stored from the top has a negative height.
    return true;
}

// Past the end of a file, stb reads zeros and may report success. Handing it the bytes through
// callbacks shows when it has asked for more than there are.
typedef struct Source {
    Bytes rest;
    bool ran_out;
} Source;

static void skip_source(void *context, int wanted) {
    Bytes *rest = &((Source *)context)->rest;
    size_t count = (size_t)wanted < rest->size ? (size_t)wanted : rest->size;
    *rest = bytes_slice(*rest, count, rest->size - count);
}

static int read_source(void *context, char *to, int wanted) {
    Source *source = context;
    size_t count = (size_t)wanted < source->rest.size ? (size_t)wanted : source->rest.size;
    source->ran_out |= count == 0;
    memcpy(to, source->rest.data, count);
    skip_source(source, wanted);
    return (int)count;
}

static int source_is_empty(void *context) {
    return ((Source *)context)->rest.size == 0;
}

const char *codec_decode(Bytes file, Image *image) {
    const stbi_io_callbacks callbacks = {read_source, skip_source, source_is_empty};
    Source source = {file, false};
    int width = 0;
    int height = 0;
    int channels = bytes_match(file, 0, "\xff\xd8") ? 3 : 4;
    uint8_t *pixels =
        stbi_load_from_callbacks(&callbacks, &source, &width, &height, &(int){0}, channels);
    if (source.ran_out) {
        free(pixels);
        return "the file ends before the picture does";
    }
    if (!pixels) return stbi_failure_reason() ? stbi_failure_reason() : "it is damaged";
    *image = (Image){(size_t)width, (size_t)height, channels, pixels, NULL};
    return NULL;
}

static void put(void *file, void *from, int count) {
    fwrite(from, 1, (size_t)count, file);
}

bool codec_encode(const Image *image, Encoding encoding, FILE *file) {
    int width = (int)image->width;
    int height = (int)image->height;
    int channels = image->channels;
    const uint8_t *pixels = image->pixels;
    if (encoding == AS_PNG)
        return stbi_write_png_to_func(put, file, width, height, channels, pixels, 0);
    if (encoding == AS_BMP)
        return stbi_write_bmp_to_func(put, file, width, height, channels, pixels);
    return stbi_write_jpg_to_func(put, file, width, height, channels, pixels, JPEG_QUALITY);
}

#else

bool codec_is_present(void) {
    return false;
}

bool codec_measure(Bytes file, size_t *width, size_t *height) {
    (void)file, (void)width, (void)height;
    return false;
}

const char *codec_decode(Bytes file, Image *image) {
    (void)file, (void)image;
    return "stb is missing";
}

bool codec_encode(const Image *image, Encoding encoding, FILE *file) {
    (void)image, (void)encoding, (void)file;
    return false;
}

#endif
