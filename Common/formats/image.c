#include "image.h"
#include "base/arrays.h"
#include "base/file.h"
#include "base/words.h"
#include "codec.h"
#include "exif.h"
#include "jpeg.h"
#include "pnm.h"

#include <stdlib.h>

enum { JPEG_MAX_SIDE = 65535 };

// A file is known by its first bytes, whatever its name.
typedef struct Format {
    const char *name;
    size_t offset;
    const char *signature;
    enum { BY_NOBODY, BY_STB, BY_PNM } reader;
    size_t pixels_per_byte; // More than its compression can reach, which exposes a false header.
} Format;

static const Format formats[] = {
    {"PNG", 0, "\x89PNG", BY_STB, 1 << 14},
    {"JPEG", 0, "\xff\xd8", BY_STB, 1 << 11},
    {"BMP", 0, "BM", BY_STB, 8},
    {"GIF", 0, "GIF8", BY_STB, 1 << 16},
    {"PGM", 0, "P5", BY_PNM, 1},
    {"PPM", 0, "P6", BY_PNM, 1},
    {"WebP", 8, "WEBP", BY_NOBODY, 0},
    {"AVIF", 4, "ftypavi", BY_NOBODY, 0},
    {"HEIC", 4, "ftyphei", BY_NOBODY, 0},
    {"HEIF", 4, "ftypmif", BY_NOBODY, 0},
    {"TIFF", 0, "II*", BY_NOBODY, 0},
    {"TIFF", 0, "MM", BY_NOBODY, 0},
    {"JPEG XL", 0, "\xff\x0a", BY_NOBODY, 0},
    {"JPEG XL", 4, "JXL ", BY_NOBODY, 0},
    {"PBM", 0, "P1", BY_NOBODY, 0},
    {"PBM", 0, "P4", BY_NOBODY, 0},
    {"plain-text PGM", 0, "P2", BY_NOBODY, 0},
    {"plain-text PPM", 0, "P3", BY_NOBODY, 0},
};

static _Noreturn void refuse_input(const char *path, const char *cause) {
    refuse("INPUT=%s: %s; give a PNG, JPEG, BMP, GIF, or binary PPM or PGM file", path, cause);
}

// In these two, `variable` is "INPUT" or "OUTPUT".
static void require_codec(const char *variable, const char *path) {
    if (codec_is_present()) return;
    refuse("%s=%s: this needs stb_image and stb_image_write, which were not found; install "
           "libstb-dev (Fedora: stb-devel)",
           variable, path);
}

static void require_size(const char *variable, const char *path, size_t width, size_t height) {
    if (width == 0 || height == 0) {
        refuse("%s=%s: a %zux%zu picture is empty; a file needs at least 1x1", variable, path,
               width, height);
    }
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE || width > IMAGE_MAX_PIXELS / height) {
        refuse("%s=%s: %zux%zu is too large; a file may have %s pixels, and %s on a side", variable,
               path, width, height, grouped(IMAGE_MAX_PIXELS).chars, grouped(IMAGE_MAX_SIDE).chars);
    }
}

static const Format *recognize(const char *path, Bytes file) {
    if (file.size == 0) refuse_input(path, "the file is empty");
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (!bytes_match(file, format->offset, format->signature)) continue;
        if (format->reader != BY_NOBODY) return format;
        refuse_input(path, text("the %s format is not supported", format->name).chars);
    }
    refuse_input(path, "it is not an image in a known format");
}

static _Noreturn void refuse_contents(const char *path, const Format *format, const char *cause) {
    refuse("INPUT=%s: cannot decode this %s (%s); give a complete file, or save it again as PNG",
           path, format->name, cause);
}

static Text too_short(Bytes file, size_t width, size_t height) {
    return text("%s bytes are too few for %zux%zu pixels", grouped(file.size).chars, width, height);
}

static Image read_pnm(const char *path, const Format *format, Bytes file) {
    PnmHeader header;
    if (!pnm_read_header(file, &header)) refuse_contents(path, format, "its header is damaged");
    if (header.maximum != 255) {
        refuse("INPUT=%s: the maximum value of this %s is %zu, and only 255 is supported; save it "
               "with 8 bits a sample, or as PNG",
               path, format->name, header.maximum);
    }
    require_size("INPUT", path, header.width, header.height);
    if (!pnm_is_complete(file, &header)) {
        refuse_contents(path, format, too_short(file, header.width, header.height).chars);
    }
    Image image = {header.width, header.height, 3, malloc(3 * header.width * header.height), NULL};
    if (image.pixels) pnm_read_pixels(file, &header, image.pixels);
    return image;
}

// A BMP may have a gap between its header or palette and its pixels, which stb misreads.
static void close_gap(Bytes *file) {
    enum { OFFSET = 10, HEADER = 14, OLD_HEADER_BYTES = 12, MASKS = 3 };
    size_t header = number_at(*file, HEADER, 4, LOW_FIRST);
    bool is_old = header == OLD_HEADER_BYTES;
    size_t bits = number_at(*file, is_old ? 24 : 28, 2, LOW_FIRST);
    size_t colours = is_old ? 0 : number_at(*file, 46, 4, LOW_FIRST);
    if (bits > 8 || !colours) colours = bits > 8 ? 0 : (size_t)1 << bits;
    size_t start = HEADER + header + colours * (is_old ? 3 : 4);
    if (header == 40 && number_at(*file, 30, 4, LOW_FIRST) == MASKS) start += 12;
    size_t pixels = number_at(*file, OFFSET, 4, LOW_FIRST);
    if (pixels <= start || pixels > file->size) return;
    memmove(file->data + start, file->data + pixels, file->size - pixels);
    file->size -= pixels - start;
    for (int i = 0; i < 4; i++) file->data[OFFSET + i] = (uint8_t)(start >> 8 * i);
}

static void part_from_alpha(Image *image) {
    size_t count = image->width * image->height;
    uint8_t *alpha = new_array(count, 1);
    uint8_t least = UINT8_MAX;
    for (size_t i = 0; i < count; i++) {
        least &= alpha[i] = image->pixels[4 * i + 3];
        memmove(&image->pixels[3 * i], &image->pixels[4 * i], 3);
    }
    image->channels = 3;
    image->alpha = least == UINT8_MAX ? NULL : alpha;
    if (!image->alpha) free(alpha);
}

// As one more channel, or else on white.
static Image joined_with_alpha(const Image *image, bool keeps_it) {
    size_t count = image->width * image->height;
    Image whole = {image->width, image->height, image->channels + keeps_it, NULL, NULL};
    uint8_t *to = whole.pixels = new_array(count, (size_t)whole.channels);
    const uint8_t *from = image->pixels;
    for (size_t i = 0; i < count; i++) {
        int alpha = keeps_it ? 255 : image->alpha[i];
        for (int c = 0; c < image->channels; c++)
            *to++ = (uint8_t)(255 - ((255 - *from++) * alpha + 127) / 255);
        if (keeps_it) *to++ = image->alpha[i];
    }
    return whole;
}

static Image read_with_codec(const char *path, const Format *format, Bytes file) {
    require_codec("INPUT", path);
    Image image = {0};
    if (same(format->name, "BMP")) close_gap(&file);
    // A header that cannot be measured cannot be decoded either, and the decoder says why.
    if (codec_measure(file, &image.width, &image.height)) {
        require_size("INPUT", path, image.width, image.height);
        if (image.width * image.height / format->pixels_per_byte > file.size) {
            refuse_contents(path, format, too_short(file, image.width, image.height).chars);
        }
        const char *damage = same(format->name, "JPEG") ? jpeg_clean(&file) : NULL;
        if (damage) refuse_contents(path, format, damage);
    }
    const char *failure = codec_decode(file, &image);
    if (failure) refuse_contents(path, format, failure);
    return image;
}

Image image_read(const char *path) {
    Bytes file;
    const char *failure = file_read(path, &file);
    if (failure) refuse_input(path, failure);
    const Format *format = recognize(path, file);
    int orientation = exif_orientation(file);
    Image image = format->reader == BY_PNM ? read_pnm(path, format, file)
                                           : read_with_codec(path, format, file);
    free(file.data);
    if (!image.pixels || !exif_turn_upright(&image, orientation)) {
        refuse("INPUT=%s: the host has no room for its pixels; give a smaller picture", path);
    }
    if (image.channels == 4) part_from_alpha(&image);
    return image;
}

static Encoding encoding_of(const char *path) {
    if (has_ending(path, ".png")) return AS_PNG;
    if (has_ending(path, ".jpg") || has_ending(path, ".jpeg")) return AS_JPEG;
    if (has_ending(path, ".bmp")) return AS_BMP;
    refuse("OUTPUT=%s: the extension chooses the format; end the name in .png, .jpg, .jpeg or .bmp",
           path);
}

void image_vet_output(const char *path) {
    vet_output_file(path);
    encoding_of(path);
    require_codec("OUTPUT", path);
}

void image_vet_size(const char *path, size_t width, size_t height) {
    require_size("OUTPUT", path, width, height);
    if (encoding_of(path) == AS_JPEG && (width > JPEG_MAX_SIDE || height > JPEG_MAX_SIDE)) {
        refuse("OUTPUT=%s: %zux%zu is too large for JPEG, which allows %s on a side; use .png",
               path, width, height, grouped(JPEG_MAX_SIDE).chars);
    }
}

void image_write(const char *path, const Image *image) {
    image_vet_output(path);
    image_vet_size(path, image->width, image->height);
    Image whole = image->alpha ? joined_with_alpha(image, encoding_of(path) == AS_PNG) : *image;
    if (!codec_encode(&whole, encoding_of(path), begin_output(path)))
        abandon_output("the host has no room to encode it");
    finish_output();
    if (image->alpha) free(whole.pixels);
}
