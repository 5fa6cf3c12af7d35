// Tests of the image readers, run by `make run` in this folder. They work in a temporary folder.
#define _XOPEN_SOURCE 700
#include "damage_tests.h"
#include "exif_tests.h"
#include "formats/codec.h"
#include "image_tests.h"
#include "pnm_tests.h"

typedef struct Test {
    const char *name;
    void (*run)(void);
    bool needs_stb;
} Test;

static const Test tests[] = {
    {"the EXIF parser on whole, cut and damaged files", exif_on_damaged_bytes, false},
    {"all 8 orientations, in both byte orders, in JPEG and PNG", all_orientations, true},
    {"the PNM parser on whole, cut and damaged files", pnm_on_damaged_bytes, false},
    {"PGM and PPM are read as RGB", pnm_pixels, false},
    {"16-bit, dim, short and huge PNM files are refused", pnm_refusals, false},
    {"what is written reads back", round_trips, true},
    {"16-bit samples, alpha, palettes and top-down rows become RGB", conversions_to_rgb, true},
    {"missing, empty and foreign files are refused", foreign_inputs, false},
    {"cut files and false sizes are refused", incomplete_inputs, true},
    {"stray bytes are passed over, and missing ones refused", stray_and_missing_bytes, true},
    {"transparency is kept", transparency, true},
    {"a bad OUTPUT is refused before any work", bad_outputs, false},
    {"a file is replaced only by a complete one", replacing_a_file, true},
    {"the test picture does not repeat itself", test_picture, false},
};

static bool passes(const Test *test) {
    if (test->needs_stb && !codec_is_present()) {
        printf("skip: %s (stb is missing)\n", test->name);
        return true;
    }
    failures = 0;
    test->run();
    if (failures == 0) printf("ok: %s\n", test->name);
    return failures == 0;
}

static bool all_pass(void) {
    bool passed = true;
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) passed &= passes(&tests[i]);
    if (!codec_is_present()) {
        passed &=
            passes(&(Test){"without stb, a refusal says what to install", missing_stb, false});
    }
    return passed;
}

int main(void) {
    return in_temporary_folder(all_pass);
}
