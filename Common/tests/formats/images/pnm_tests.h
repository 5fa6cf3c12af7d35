// Tests of PGM and PPM.
#include "formats/pnm.h"
#include "support.h"

static const char *any_gap(void) {
    static const char *const gaps[] = {" ", "\n", "\r\n", "\t \n", "\n# 7 7\n", "#\r\n#9\r\n"};
    return gaps[random_below(&generator, sizeof gaps / sizeof *gaps)];
}

// The samples look like white space, comments and digits, to tempt the parser.
static Fixture any_pnm(PnmHeader *header) {
    static const char *const endings[] = {"\n", " ", "\r", "\r\n", "# last\n"};
    header->width = 1 + random_below(&generator, 12);
    header->height = 1 + random_below(&generator, 3);
    header->channels = random_below(&generator, 2) ? 3 : 1;
    header->maximum = 255;
    Text words = text("P%d%s%zu", header->channels == 3 ? 6 : 5, any_gap(), header->width);
    append(&words, "%s%zu", any_gap(), header->height);
    append(&words, "%s255", any_gap());
    append(&words, "%s", endings[random_below(&generator, sizeof endings / sizeof *endings)]);
    header->start = strlen(words.chars);

    Fixture file = {.size = 0};
    put(&file, (Bytes){(uint8_t *)words.chars, header->start});
    for (size_t i = 0; i < header->width * header->height * header->channels; i++) {
        put_number(&file, (uint8_t) "\n\r #7"[random_below(&generator, 5)], 1, true);
    }
    return file;
}

static void pnm_on_damaged_bytes(void) {
    for (int round = 0; round < 20000 && !failures; round++) {
        PnmHeader made;
        PnmHeader got;
        Fixture file = any_pnm(&made);
        expect(pnm_read_header(contents(&file), &got) && memcmp(&got, &made, sizeof got) == 0 &&
                   pnm_is_complete(contents(&file), &got),
               "PNM round %d: the header is misread", round);

        // One byte short, a file with CRLF is a whole file whose first sample is an LF.
        Bytes cut = {file.data, random_below(&generator, (uint32_t)file.size - 1)};
        expect(!pnm_read_header(cut, &got) || !pnm_is_complete(cut, &got),
               "PNM round %d: complete after a cut", round);

        Bytes copy = damaged(contents(&file));
        if (pnm_read_header(copy, &got) && pnm_is_complete(copy, &got)) {
            expect(bytes_hold(copy, got.start, got.width * got.height * got.channels),
                   "PNM round %d: the samples lie outside the file", round);
        }
        free(copy.data);
    }
}

static void pnm_pixels(void) {
    expect(reads_as(LITERAL("P5 2 1 255\n\nb"), 2, 1, LITERAL("\n\n\nbbb")), "PGM");
    expect(reads_as(LITERAL("P6\r\n# x\r\n1 2\r\n255\r\nabcdef"), 1, 2, LITERAL("abcdef")),
           "PPM with CRLF");
}

static void pnm_refusals(void) {
    expect_refusal(try_reading, store("deep.pgm", LITERAL("P5 2 2 65535\naabbccdd")), "only 255");
    expect_refusal(try_reading, store("dim.ppm", LITERAL("P6 1 1 100\nabc")), "only 255");
    expect_refusal(try_reading, store("short.ppm", LITERAL("P6 2 1 255\nabcde")), "too few");
    expect_refusal(try_reading, store("none.ppm", LITERAL("P6 0 1 255\n")), "empty");
    expect_refusal(try_reading, store("huge.ppm", LITERAL("P6 99999 99999 255\n")), "too large");
    expect_refusal(try_reading, store("wrap.pgm", LITERAL("P5 4294967297 1 255\na")), "damaged");
    expect_refusal(try_reading, store("text.ppm", LITERAL("P3 1 1 255\n1 2 3\n")), "plain-text");
}
