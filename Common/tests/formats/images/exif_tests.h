// Tests of the EXIF orientation.
#include "formats/exif.h"
#include "support.h"

enum { JPEG_START = 2, PNG_START = 33 }; // Where a segment or chunk may be inserted.

static void put_exif_entry(Fixture *note, size_t tag, int value, bool high_first) {
    enum { SHORT_TYPE = 3 };
    put_number(note, tag, 2, high_first);
    put_number(note, SHORT_TYPE, 2, high_first);
    put_number(note, 1, 4, high_first);
    put_number(note, (size_t)value, 2, high_first);
    put_number(note, 0, 2, high_first);
}

// The orientation is the second of two entries, in a table that starts at byte 10, after a gap.
static Fixture exif_note(int orientation, bool high_first) {
    Fixture note = {.size = 0};
    put(&note, high_first ? LITERAL("MM\0*\0\0\0\n..") : LITERAL("II*\0\n\0\0\0.."));
    put_number(&note, 2, 2, high_first);
    put_exif_entry(&note, 0x100, 5, high_first);
    put_exif_entry(&note, 0x112, orientation, high_first);
    put_number(&note, 0, 4, high_first);
    return note;
}

static Fixture with_orientation(Bytes file, int orientation, bool high_first) {
    Fixture note = exif_note(orientation, high_first);
    size_t start = bytes_match(file, 1, "PNG") ? PNG_START : JPEG_START;
    Fixture result = {.size = 0};
    put(&result, bytes_slice(file, 0, start));
    if (start == PNG_START) {
        put_png_chunk(&result, "eXIf", contents(&note));
    } else {
        put(&result, LITERAL("\xff\xe1\0\6http")); // Another segment of EXIF's kind comes first.
        put(&result, LITERAL("\xff\xff\xe1"));
        put_number(&result, 8 + note.size, 2, true);
        put(&result, LITERAL("Exif\0\0"));
        put(&result, contents(&note));
    }
    put(&result, bytes_slice(file, start, file.size - start));
    return result;
}

static void exif_on_damaged_bytes(void) {
    const Bytes shells[] = {LITERAL("\xff\xd8\xff\xda\0\2"),
                            LITERAL("\x89PNG\r\n\x1a\n\0\0\0\rIHDR0123456789abcCRC.")};
    for (int round = 0; round < 20000 && !failures; round++) {
        int orientation = (int)random_below(&generator, 11);
        int expected = orientation >= 1 && orientation <= 8 ? orientation : EXIF_UPRIGHT;
        Fixture file = with_orientation(shells[round % 2], orientation, round / 2 % 2);
        int whole = exif_orientation(contents(&file));
        expect(whole == expected, "EXIF round %d: %d read as %d", round, orientation, whole);

        int cut = exif_orientation((Bytes){file.data, (size_t)round % file.size});
        expect(cut == expected || cut == EXIF_UPRIGHT, "EXIF round %d: cut, gives %d", round, cut);

        Bytes copy = damaged(contents(&file));
        int any = exif_orientation(copy);
        expect(any >= 1 && any <= 8, "EXIF round %d: damaged, gives %d", round, any);
        free(copy.data);
    }
}

// The stored picture is 012 above 345. Each string lists the upright picture's pixels, row by row.
static void orientations_of(const char *path) {
    static const char *const upright[] = {"012345", "210543", "543210", "345012",
                                          "031425", "304152", "524130", "251403"};
    Fixture plain = encoded(path, 3, 2);
    Image stored = image_read(path);
    for (int i = 0; i < 16; i++) {
        int orientation = 1 + i / 2;
        Fixture expected = {.size = 0};
        for (const char *pixel = upright[i / 2]; *pixel; pixel++) {
            put(&expected, (Bytes){&stored.pixels[3 * (*pixel - '0')], 3});
        }
        Fixture file = with_orientation(contents(&plain), orientation, i % 2);
        size_t width = orientation < 5 ? 3 : 2;
        expect(reads_as(contents(&file), width, 6 / width, contents(&expected)),
               "%s: orientation %d, byte order %s", path, orientation, i % 2 ? "MM" : "II");
    }
    free(stored.pixels);
}

static void all_orientations(void) {
    orientations_of("turned.jpg");
    orientations_of("turned.png");
}
