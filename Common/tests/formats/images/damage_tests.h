// Tests of files on which stb alone gives a wrong picture, and of transparency.
#include "support.h"

static void insert(Fixture *file, size_t at, Bytes more) {
    Fixture rest = {.size = 0};
    put(&rest, (Bytes){file->data + at, file->size - at});
    file->size = at;
    put(file, more);
    put(file, contents(&rest));
}

static void stray_and_missing_bytes(void) {
    Fixture jpeg = encoded("whole.jpg", 40, 24);
    Image whole = image_read("whole.jpg");
    Fixture stray = jpeg;
    insert(&stray, stray.size - 2, LITERAL("stray\xff\0bytes"));
    expect(reads_as(contents(&stray), 40, 24, (Bytes){whole.pixels, 3 * 40 * 24}),
           "stray bytes after a scan");
    free(whole.pixels);
    for (size_t lost = 2; lost < 200; lost += 37) {
        Fixture cut = jpeg;
        cut.size -= 2 + lost;
        put(&cut, LITERAL("\xff\xd9"));
        expect_refusal(try_reading, store("cut.jpg", contents(&cut)), "cannot decode");
    }
    for (int round = 0; round < 100; round++) {
        Bytes file = damaged(contents(&jpeg));
        expect(strcmp(outcome_of(try_reading, store("damaged", file)).chars, "a crash") != 0,
               "round %d crashes", round);
        free(file.data);
    }

    image_write("gap.bmp", &(Image){2, 1, 3, (uint8_t *)"abcdef", NULL});
    Fixture bmp = fetch("gap.bmp");
    static uint8_t gap[1024];
    insert(&bmp, bmp.data[10], (Bytes){gap, sizeof gap});
    bmp.data[11] = sizeof gap >> 8;
    expect(reads_as(contents(&bmp), 2, 1, LITERAL("abcdef")), "a gap before a BMP's pixels");
}

static void transparency(void) {
    Image image = {3, 1, 1, (uint8_t[]){0, 0, 0}, (uint8_t[]){255, 0, 51}};
    image_write("clear.png", &image);
    Image back = image_read("clear.png");
    expect(back.alpha && !memcmp(back.alpha, image.alpha, 3) && back.pixels[3] == 0,
           "a PNG keeps it");
    free(back.pixels);
    free(back.alpha);
    image_write("clear.bmp", &image);
    Fixture bmp = fetch("clear.bmp");
    expect(reads_as(contents(&bmp), 3, 1, LITERAL("\0\0\0\xff\xff\xff\xcc\xcc\xcc")),
           "a BMP shows it on white");
}
