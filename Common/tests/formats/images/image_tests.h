// Tests of reading and writing whole files.
#include "base/system.h"
#include "formats/codec.h"
#include "support.h"

#ifndef _WIN32
#include <signal.h>
#include <sys/resource.h>
#endif

// Two pixels, "abc" and "def".
#define TINY_GIF "GIF89a\2\0\1\0\x80\0\0abcdef,\0\0\0\0\2\0\1\0\0\2\2\x44\x0a\0;"

// Returns the mean difference of a byte.
static double round_trip(const char *path, const Image *image) {
    image_write(path, image);
    Image back = image_read(path);
    size_t count = 3 * image->width * image->height;
    bool same_size = back.width == image->width && back.height == image->height;
    double difference = same_size ? 0 : 255.0 * (double)count;
    for (size_t i = 0; same_size && i < count; i++) {
        difference += abs(back.pixels[i] - image->pixels[image->channels == 3 ? i : i / 3]);
    }
    free(back.pixels);
    return difference / (double)count;
}

static void round_trips(void) {
    static const char *const paths[] = {"a.png", "a b.PNG", "a.jpg.Bmp", "a.jpg", "a.JPEG"};
    for (int round = 0; round < 40; round++) {
        const char *path = paths[round % 5];
        size_t width = round < 10 ? 1 : 1 + random_below(&generator, 40);
        Image image = drawn(width, 1 + random_below(&generator, 40));
        image.channels = round % 2 ? 1 : 3;
        double difference = round_trip(path, &image);
        expect(difference <= (round % 5 < 3 ? 0 : 6), "%s: %zux%zux%d comes back %.1f levels off",
               path, image.width, image.height, image.channels, difference);
        free(image.pixels);
    }
}

// One row of 16-bit gray and alpha, in a deflate block that is not compressed.
static Fixture deep_png(size_t width, size_t height) {
    Fixture header = {.size = 0};
    put_number(&header, width, 4, true);
    put_number(&header, height, 4, true);
    put(&header, LITERAL("\x10\4\0\0\0"));
    Fixture file = {.size = 0};
    put(&file, LITERAL("\x89PNG\r\n\x1a\n"));
    put_png_chunk(&file, "IHDR", contents(&header));
    put_png_chunk(&file, "IDAT", LITERAL("\x78\1\1\x09\0\xf6\xff\0g\xff\0\0h\1\x80\0SUM."));
    put_png_chunk(&file, "IEND", LITERAL(""));
    return file;
}

static void conversions_to_rgb(void) {
    Fixture png = deep_png(2, 1);
    expect(reads_as(contents(&png), 2, 1, LITERAL("ggghhh")), "16-bit PNG with alpha");
    expect(reads_as(LITERAL(TINY_GIF), 2, 1, LITERAL("abcdef")), "GIF");

    enum { HEIGHT_FIELD = 22 };
    image_write("down.bmp", &(Image){1, 2, 3, (uint8_t *)"abcdef", NULL});
    Fixture bmp = fetch("down.bmp");
    memcpy(&bmp.data[HEIGHT_FIELD], "\xfe\xff\xff\xff", 4);
    expect(reads_as(contents(&bmp), 1, 2, LITERAL("defabc")), "BMP stored from the top");
}

static void foreign_inputs(void) {
    expect_refusal(try_reading, "missing.png", "No such file");
    expect_refusal(try_reading, "..", "folder");
    expect_refusal(try_reading, store("blank.png", LITERAL("")), "empty");
    expect_refusal(try_reading, store("words.png", LITERAL("hello")), "not an image");
    expect_refusal(try_reading, store("a.webp", LITERAL("RIFF\0\0\0\0WEBPVP8 ")), "WebP");
    expect_refusal(try_reading, store("phone.jpg", LITERAL("\0\0\0\30ftypheic")), "HEIC");
    expect_refusal(try_reading, store("a.tif", LITERAL("II*\0\10\0\0\0")), "TIFF");
}

static void incomplete_inputs(void) {
    static const char *const paths[] = {"cut.png", "cut.jpg", "cut.bmp"};
    for (int i = 0; i < 3; i++) {
        Fixture file = encoded(paths[i], 24, 16);
        for (size_t missing = 1; missing + 4 <= file.size; missing += 1 + missing / 2) {
            store(paths[i], (Bytes){file.data, file.size - missing});
            expect_refusal(try_reading, paths[i], "cannot decode");
        }
    }
    store("cut.gif", bytes_slice(LITERAL(TINY_GIF), 0, sizeof TINY_GIF - 4));
    expect_refusal(try_reading, "cut.gif", "cannot decode");

    Fixture png = deep_png(9000, 9000);
    expect_refusal(try_reading, store("boast.png", contents(&png)), "too few");
    png = deep_png(100000, 100000);
    expect_refusal(try_reading, store("huge.png", contents(&png)), "too large");
}

static void write_nothing(const char *path) {
    image_write(path, &(Image){0, 7, 3, NULL, NULL});
}

static void write_wide(const char *path) {
    static uint8_t row[65536];
    image_write(path, &(Image){sizeof row, 1, 1, row, NULL});
}

static void vet_huge(const char *path) {
    image_vet_size(path, 20000, 20000);
}

static void bad_outputs(void) {
    make_folder("album.png");
    expect_refusal(image_vet_output, "album.png", "it is a folder");
    expect_refusal(image_vet_output, "out.gif", ".png, .jpg, .jpeg or .bmp");
    expect_refusal(image_vet_output, "album.png/out", ".png, .jpg, .jpeg or .bmp");
    expect_refusal(image_vet_output, "nowhere/out.png", "does not exist");
    expect_refusal(vet_huge, "out.png", "too large");
#ifndef _WIN32
    chmod("album.png", 0500);
    if (geteuid() != 0) expect_refusal(image_vet_output, "album.png/out.png", "denied");
#endif
}

#ifndef _WIN32

// A limit on the size of files stands in for a full disk.
static void write_without_room(const char *path) {
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
    write_wide(path);
}

static void replace_file(void) {
    chmod("old.png", 0640);
    expect(symlink("old.png", "link.png") == 0, "cannot make a link");
    write_wide("link.png");
    struct stat status;
    expect(stat("old.png", &status) == 0 && status.st_size > 3 && (status.st_mode & 0777) == 0640,
           "writing through a link did not replace its file and keep the permissions");
}

#else

static void replace_file(void) {
    FILE *held = fopen("old.png", "rb");
    expect_refusal(write_wide, "old.png", "cannot be written");
    fclose(held);
    expect(fetch("old.png").size == 3, "a file that is open was changed");
    write_wide("album.png\\..\\OLD.png");
    expect(fetch("old.png").size > 3, "a path with backslashes did not replace its file");
}

#endif

static void replacing_a_file(void) {
    expect_refusal(write_nothing, store("old.png", LITERAL("old")), "empty");
    expect_refusal(write_wide, store("old.jpg", LITERAL("old")), "65,535");
#ifndef _WIN32
    expect_refusal(write_without_room, "old.png", "cannot be written");
#endif
    expect(fetch("old.png").size == 3 && fetch("old.jpg").size == 3, "a failure changed the file");
    expect(same_file("old.png", "./old.png") && !same_file("old.png", "old.jpg"),
           "files are not told apart");
    replace_file();
    expect(!any_file_matches(".draft*"), "a temporary file is left");
}

static void missing_stb(void) {
    expect_refusal(try_reading, store("a.gif", LITERAL(TINY_GIF)), "libstb-dev");
    expect_refusal(image_vet_output, "out.png", "libstb-dev");
}

// A kernel that is off by one channel, pixel or row must find other values there.
static void test_picture(void) {
    enum { WIDTH = 64, HEIGHT = 48, BYTES = 3 * WIDTH * HEIGHT };
    static const int distances[] = {1, 3, 3 * WIDTH};
    Image image = drawn(WIDTH, HEIGHT);
    for (int d = 0; d < 3; d++) {
        int equal = 0;
        for (int i = distances[d]; i < BYTES; i++) {
            equal += image.pixels[i] == image.pixels[i - distances[d]];
        }
        expect(equal < BYTES / 8, "%d bytes repeat at a distance of %d", equal, distances[d]);
    }
    free(image.pixels);
}
