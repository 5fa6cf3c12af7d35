// What the tests of the image formats share: fixtures built in memory.
#pragma once

#include "base/file.h"
#include "formats/drawing.h"
#include "formats/image.h"
#include "verdicts.h"

// A string literal's bytes, with any zeros inside it but not the one that ends it.
#define LITERAL(string) ((Bytes){(uint8_t *)(string), sizeof(string) - 1})

typedef struct Fixture {
    uint8_t data[8192];
    size_t size;
} Fixture;

static Bytes contents(Fixture *fixture) {
    return (Bytes){fixture->data, fixture->size};
}

static void put(Fixture *fixture, Bytes bytes) {
    if (bytes.size > sizeof fixture->data - fixture->size) refuse("a fixture is too large");
    memcpy(fixture->data + fixture->size, bytes.data, bytes.size);
    fixture->size += bytes.size;
}

static void put_number(Fixture *fixture, size_t number, int width, bool high_first) {
    for (int i = 0; i < width; i++) {
        uint8_t byte = (uint8_t)(number >> 8 * (high_first ? width - 1 - i : i));
        put(fixture, (Bytes){&byte, 1});
    }
}

// stb does not look at the checksum.
static void put_png_chunk(Fixture *fixture, const char *name, Bytes data) {
    put_number(fixture, data.size, 4, true);
    put(fixture, (Bytes){(uint8_t *)name, 4});
    put(fixture, data);
    put_number(fixture, 0, 4, true);
}

static Fixture fetch(const char *path) {
    Fixture fixture = {.size = 0};
    Bytes file;
    if (file_read(path, &file)) refuse("cannot read the fixture %s", path);
    put(&fixture, file);
    free(file.data);
    return fixture;
}

static Image drawn(size_t width, size_t height) {
    Image image = {width, height, 3, malloc(3 * width * height), NULL};
    draw_test_picture(&image, &generator);
    return image;
}

static Fixture encoded(const char *path, size_t width, size_t height) {
    Image image = drawn(width, height);
    image_write(path, &image);
    free(image.pixels);
    return fetch(path);
}

static bool reads_as(Bytes file, size_t width, size_t height, Bytes rgb) {
    Image image = image_read(store("input", file));
    bool same = image.width == width && image.height == height && image.channels == 3 &&
                memcmp(image.pixels, rgb.data, rgb.size) == 0;
    free(image.pixels);
    return same;
}

// A copy with a few bytes changed, and cut short half of the time. It is allocated at its exact
// size, so that a sanitizer sees any read past its end.
static Bytes damaged(Bytes original) {
    uint32_t size = (uint32_t)original.size;
    if (random_below(&generator, 2)) size = 1 + random_below(&generator, size);
    Bytes copy = {memcpy(malloc(size), original.data, size), size};
    uint32_t changes = random_below(&generator, 1u << random_below(&generator, 8));
    for (uint32_t i = 0; i < changes; i++) {
        copy.data[random_below(&generator, size)] = (uint8_t)random_bits(&generator);
    }
    return copy;
}

static void try_reading(const char *path) {
    free(image_read(path).pixels);
}
