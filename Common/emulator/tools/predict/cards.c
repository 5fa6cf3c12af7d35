#include "cards.h"
#include "base/arrays.h"
#include "base/gpus.h"
#include "base/words.h"

// Blogs/manual/prediction.md says where each figure comes from.
// clang-format off
static const Speeds CARDS[] = {
    //                    sizes    latencies rates       requests     atomics     block units      link
    {"h100",        1.98, 256, 28, 270, 745, 3150, 5500, 122, 60, 65, 0.76, 1.76, 79.5, 1, 2,  6,  52, 10},
    {"h200",        1.98, 256, 34, 270, 715, 4400, 6400, 142, 68, 74, 0.76, 1.76, 79.5, 1, 2,  6,  52, 10},
    {"a100",        1.41, 192, 22, 220, 560, 1400, 4000, 87,  43, 46, 1.07, 2.5,  92,   2, 4,  8,  25, 10},
    {"t4",          1.35, 96,  4,  200, 480, 270,  1200, 34,  17, 18, 1.1,  2.6,  36,   2, 64, 16, 12, 8},
    {"rtx3060",     1.78, 128, 3,  220, 500, 335,  1150, 32,  16, 17, 0.85, 2.0,  19,   1, 64, 32, 25, 10},
    {"rtx4090",     2.52, 128, 72, 280, 620, 930,  5000, 140, 70, 75, 0.6,  1.4,  61,   1, 64, 32, 25, 10},
    {"gtx1650-wsl", 1.66, 96,  1,  200, 480, 115,  400,  11,  6,  6,  0.9,  2.1,  10,   2, 64, 64, 12, 8}};
// clang-format on

const Speeds *card_speeds(void) {
    for (const Speeds *speeds = CARDS; speeds < CARDS + COUNT_OF(CARDS); speeds++) {
        if (same(speeds->card, emulated_card()->name)) return speeds;
    }
    return NULL;
}
