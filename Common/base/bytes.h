// A file's contents in memory, and the checks that keep a parser inside them.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct Bytes {
    uint8_t *data;
    size_t size;
} Bytes;

// Whether `count` bytes lie at `offset`. Either may be any number that a file claims.
static inline bool bytes_hold(Bytes bytes, size_t offset, size_t count) {
    return offset <= bytes.size && count <= bytes.size - offset;
}

static inline bool bytes_match(Bytes bytes, size_t offset, const char *wanted) {
    size_t count = strlen(wanted);
    return bytes_hold(bytes, offset, count) && memcmp(bytes.data + offset, wanted, count) == 0;
}

// Empty unless all of it lies within `bytes`.
static inline Bytes bytes_slice(Bytes bytes, size_t offset, size_t count) {
    return bytes_hold(bytes, offset, count) ? (Bytes){bytes.data + offset, count} : (Bytes){0};
}

typedef enum ByteOrder { LOW_FIRST, HIGH_FIRST } ByteOrder;

// A number that lies outside the bytes reads as 0.
static inline size_t number_at(Bytes bytes, size_t offset, size_t width, ByteOrder order) {
    Bytes digits = bytes_slice(bytes, offset, width);
    size_t number = 0;
    for (size_t i = 0; i < digits.size; i++) {
        number = number << 8 | digits.data[order == HIGH_FIRST ? i : width - 1 - i];
    }
    return number;
}
