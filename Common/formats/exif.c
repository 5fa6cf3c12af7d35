#include "exif.h"

#include <stdlib.h>

// "Exif" and two zeros.
enum { LABEL_BYTES = 6 };

// Before its first scan, a JPEG is a list of segments: 0xff, a kind, and a length that counts
// itself. XMP shares EXIF's kind of segment, so the label decides.
static Bytes note_in_jpeg(Bytes file) {
    enum { MARKER = 0xff, APPLICATION_1 = 0xe1, START_OF_SCAN = 0xda };
    size_t at = 2;
    while (bytes_hold(file, at, 4) && file.data[at] == MARKER) {
        int kind = file.data[at + 1];
        size_t length = number_at(file, at + 2, 2, HIGH_FIRST);
        if (kind == START_OF_SCAN) break;
        if (kind == APPLICATION_1 && bytes_match(file, at + 4, "Exif")) {
            return bytes_slice(file, at + 4, length - 2);
        }
        at += kind == MARKER ? 1 : 2 + length; // A repeated 0xff is padding.
    }
    return (Bytes){0};
}

// After its signature, a PNG is a list of chunks: length, name, data and checksum.
static Bytes note_in_png(Bytes file) {
    for (size_t at = 8; bytes_hold(file, at, 8);) {
        size_t length = number_at(file, at, 4, HIGH_FIRST);
        if (!bytes_hold(file, at + 8, length)) break;
        if (bytes_match(file, at + 4, "eXIf")) return bytes_slice(file, at + 8, length);
        at += 12 + length;
    }
    return (Bytes){0};
}

// The note is a small TIFF file: byte order, 42, and the offset of a table. Each entry of the
// table holds a tag, a type, a count and a value.
static int orientation_in_note(Bytes note) {
    enum { ENTRY_BYTES = 12, ORIENTATION_TAG = 0x112, LONG_TYPE = 4 };
    if (bytes_match(note, 0, "Exif"))
        note = bytes_slice(note, LABEL_BYTES, note.size - LABEL_BYTES);
    ByteOrder order = bytes_match(note, 0, "MM") ? HIGH_FIRST : LOW_FIRST;
    if (number_at(note, 2, 2, order) != 42) return EXIF_UPRIGHT;

    size_t table = number_at(note, 4, 4, order);
    size_t entries = number_at(note, table, 2, order);
    for (size_t i = 0; i < entries; i++) {
        Bytes entry = bytes_slice(note, table + 2 + i * ENTRY_BYTES, ENTRY_BYTES);
        if (number_at(entry, 0, 2, order) != ORIENTATION_TAG) continue;
        size_t width = number_at(entry, 2, 2, order) == LONG_TYPE ? 4 : 2;
        size_t value = number_at(entry, 8, width, order);
        if (value >= 1 && value <= 8) return (int)value;
    }
    return EXIF_UPRIGHT;
}

int exif_orientation(Bytes file) {
    if (bytes_match(file, 0, "\xff\xd8")) return orientation_in_note(note_in_jpeg(file));
    if (bytes_match(file, 0, "\x89PNG")) return orientation_in_note(note_in_png(file));
    return EXIF_UPRIGHT;
}

bool exif_turn_upright(Image *image, int orientation) {
    if (orientation == EXIF_UPRIGHT) return true;
    // Every orientation is some of three moves: mirror the stored columns, flip the stored rows,
    // then exchange rows with columns.
    bool mirror = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool flip = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    bool transpose = orientation >= 5;

    size_t channels = (size_t)image->channels;
    Image upright = {.width = transpose ? image->height : image->width,
                     .height = transpose ? image->width : image->height,
                     .channels = image->channels,
                     .pixels = malloc(image->width * image->height * channels)};
    if (!upright.pixels) return false;
    const uint8_t *stored = image->pixels;
    for (size_t row = 0; row < image->height; row++) {
        for (size_t column = 0; column < image->width; column++, stored += channels) {
            size_t x = mirror ? image->width - 1 - column : column;
            size_t y = flip ? image->height - 1 - row : row;
            size_t pixel = transpose ? x * upright.width + y : y * upright.width + x;
            memcpy(&upright.pixels[pixel * channels], stored, channels);
        }
    }
    free(image->pixels);
    *image = upright;
    return true;
}
