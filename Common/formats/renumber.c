#include "renumber.h"
#include "base/system.h"

#include <stdbool.h>
#include <stdlib.h>

// Which of 32 consecutive ids occur, and how many smaller ones do.
typedef struct Marks {
    uint32_t bits, before;
} Marks;

static uint32_t ones_in(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return ((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}

// For ids that lie close together. At two bits for each possible id, the table stays in the cache.
static size_t by_marking(uint64_t *ids, size_t count, int32_t *number, uint64_t least,
                         uint64_t span) {
    size_t words = span / 32 + 1;
    Marks *marks = calloc(words, sizeof *marks);
    if (!marks) return 0;
    for (size_t i = 0; i < count; i++) {
        marks[(ids[i] - least) / 32].bits |= 1u << (ids[i] - least) % 32;
    }
    for (size_t w = 1; w < words; w++) {
        marks[w].before = marks[w - 1].before + ones_in(marks[w - 1].bits);
    }
    for (size_t i = 0; i < count; i++) {
        Marks near = marks[(ids[i] - least) / 32];
        uint32_t lower = (1u << (ids[i] - least) % 32) - 1;
        number[i] = (int32_t)(near.before + ones_in(near.bits & lower));
    }
    size_t distinct = 0;
    for (size_t w = 0; w < words; w++) {
        for (uint32_t bits = marks[w].bits; bits; bits &= bits - 1) {
            ids[distinct++] = least + 32 * w + ones_in(~bits & (bits - 1));
        }
    }
    free(marks);
    return distinct;
}

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, PASSES = 3 };

// An item has 32 bits of an id above the place where that id stood.
static size_t digit_of(uint64_t item, int pass) {
    return (item >> (32 + DIGIT_BITS * pass)) % DIGITS;
}

// Keeps the order of equals. The number of passes is odd, so the result is in `spare`.
static void sort_items(uint64_t *items, uint64_t *spare, size_t count) {
    uint32_t next[PASSES][DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int pass = 0; pass < PASSES; pass++) next[pass][digit_of(items[i], pass) + 1]++;
    }
    for (int pass = 0; pass < PASSES; pass++) {
        const uint64_t *from = pass % 2 ? spare : items;
        uint64_t *to = pass % 2 ? items : spare;
        for (int digit = 0; digit < DIGITS; digit++) next[pass][digit + 1] += next[pass][digit];
        for (size_t i = 0; i < count; i++) to[next[pass][digit_of(from[i], pass)]++] = from[i];
    }
}

// For scattered ids, a radix sort. Unlike a hash table, it has no choice of ids that makes it slow.
// It sorts by the ids' lower halves, and then by the upper if they differ. If they do not, the
// items hold all that there is to know, and can take the ids' own memory.
static size_t by_sorting(uint64_t *ids, size_t count, int32_t *number, uint64_t least,
                         uint64_t span) {
    bool wide = span > UINT32_MAX;
    uint64_t *sorted = with_large_pages(calloc(wide ? 2 * count : count, sizeof *sorted),
                                        (wide ? 2 * count : count) * sizeof *sorted);
    if (!sorted) return 0;
    uint64_t *items = wide ? sorted + count : ids;
    for (size_t i = 0; i < count; i++) items[i] = (ids[i] - least) << 32 | i;
    sort_items(items, sorted, count);
    if (wide) {
        for (size_t i = 0; i < count; i++) {
            uint32_t place = (uint32_t)sorted[i];
            items[i] = (ids[place] - least) >> 32 << 32 | place;
        }
        sort_items(items, sorted, count);
        for (size_t i = 0; i < count; i++) items[i] = ids[(uint32_t)sorted[i]];
    }
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t id = wide ? items[i] : least + (sorted[i] >> 32);
        if (i == 0 || id != ids[distinct - 1]) ids[distinct++] = id;
        number[(uint32_t)sorted[i]] = (int32_t)(distinct - 1);
    }
    free(sorted);
    return distinct;
}

size_t renumber(uint64_t *ids, size_t count, int32_t *number) {
    if (count == 0) return 0;
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        least = ids[i] < least ? ids[i] : least;
        most = ids[i] > most ? ids[i] : most;
    }
    uint64_t span = most - least;
    return span / 32 < count ? by_marking(ids, count, number, least, span)
                             : by_sorting(ids, count, number, least, span);
}
