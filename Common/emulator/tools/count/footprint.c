// The distinct bytes that a launch touches, in bitmaps for the chunks of memory that it comes to.
#include "base/arrays.h"
#include "count.h"

#include <stdlib.h>

enum { CHUNK = 32 << 10, WORD_BITS = 64, WORDS = CHUNK / WORD_BITS };

static uint64_t *chunk_for(Footprint *footprint, uint64_t key) {
    uint64_t *bits = table_pointer(&footprint->chunks, key);
    if (bits) return bits;
    return table_add(&footprint->chunks, key)->pointer = new_array(WORDS, sizeof *bits);
}

void leave_footprint(Footprint *footprint, bool writes, uint64_t address, uint64_t bytes) {
    uint64_t *bits = NULL;
    while (bytes > 0) {
        if (!bits || address % CHUNK == 0)
            bits = chunk_for(footprint, 2 * (address / CHUNK + 1) + writes);
        uint64_t first = address % WORD_BITS;
        uint64_t part = bytes < WORD_BITS - first ? bytes : WORD_BITS - first;
        bits[address % CHUNK / WORD_BITS] |= UINT64_MAX >> (WORD_BITS - part) << first;
        address += part;
        bytes -= part;
    }
}

void merge_footprints(Footprint *into, Footprint *from) {
    EACH_ENTRY(entry, &from->chunks) {
        Entry *own = table_add(&into->chunks, entry->key);
        uint64_t *bits = own->pointer;
        own->pointer = entry->pointer;
        for (size_t i = 0; bits && i < WORDS; i++) ((uint64_t *)own->pointer)[i] |= bits[i];
        free(bits);
    }
    table_clear(&from->chunks);
}

uint64_t take_footprint_bytes(Footprint *footprint) {
    uint64_t bytes = 0;
    EACH_ENTRY(entry, &footprint->chunks) {
        const uint64_t *bits = entry->pointer;
        for (size_t i = 0; i < WORDS; i++) {
            if (bits[i]) bytes += ~bits[i] ? (uint64_t)__builtin_popcountll(bits[i]) : WORD_BITS;
        }
        free(entry->pointer);
    }
    table_clear(&footprint->chunks);
    return bytes;
}
