// Walks a JPEG's Huffman codes, without decoding any pixel, to see that every block is there.
#include "jpeg.h"
#include "base/arrays.h"

#include <stdlib.h>

enum {
    BASELINE = 0xc0,
    PROGRESSIVE = 0xc2,
    HUFFMAN = 0xc4,
    RESTART = 0xd0,
    END = 0xd9,
    SCAN = 0xda
};
enum { INTERVAL = 0xdd, MOST_COMPONENTS = 4, LAST = 63, LONGEST_CODE = 16 };

typedef struct Component {
    size_t id, across, down; // Its blocks in one unit of a scan that has several components.
    uint64_t *nonzero; // For each block of a progressive picture: the coefficients seen so far.
    const uint8_t *dc, *ac; // A table has 16 counts of codes, and then their symbols.
    bool is_coded;
} Component;

typedef struct Walk {
    Bytes file;
    size_t at, kept; // What is kept moves to the front.
    int byte, bits;
    bool is_broken, is_progressive;
    size_t width, height, across, down, interval, component_count;
    Component components[MOST_COMPONENTS];
    uint8_t tables[8][LONGEST_CODE + 256];
    int first, last, refines; // Of the scan's coefficients.
    size_t empty_blocks;      // Those to come that have nothing new.
} Walk;

static int take(Walk *walk) {
    walk->is_broken |= walk->at >= walk->file.size;
    return walk->is_broken ? 0 : (walk->file.data[walk->kept++] = walk->file.data[walk->at++]);
}

static size_t take_pair(Walk *walk) {
    size_t high = (size_t)take(walk);
    return high << 8 | (size_t)take(walk);
}

// In coded data, 0xff is followed by 0; anything else is a marker, which has come too early.
static size_t take_bits(Walk *walk, int count) {
    size_t value = 0;
    while (count-- > 0) {
        if (walk->bits == 0) {
            walk->byte = take(walk);
            walk->bits = 8;
            if (walk->byte == 0xff && take(walk) != 0) walk->is_broken = true;
        }
        value = value << 1 | (size_t)(walk->byte >> --walk->bits & 1);
    }
    return value;
}

static int take_symbol(Walk *walk, const uint8_t *table) {
    size_t code = 0;
    size_t index = 0;
    for (int length = 0; length < LONGEST_CODE; length++) {
        code = code << 1 | take_bits(walk, 1);
        if (code < table[length]) return table[LONGEST_CODE + (index + code) % 256];
        code -= table[length];
        index += table[length];
    }
    walk->is_broken = true;
    return 0;
}

// Drops what stands before the next marker.
static int take_marker(Walk *walk) {
    const uint8_t *data = walk->file.data;
    for (walk->bits = 0; bytes_hold(walk->file, walk->at, 2); walk->at++) {
        if (data[walk->at] == 0xff && data[walk->at + 1] != 0 && data[walk->at + 1] != 0xff) break;
    }
    return (int)(take_pair(walk) & 0xff);
}

// Passes over `zeros` zeros. In a refining scan, each other coefficient on the way has one more
// bit.
static int pass_zeros(Walk *walk, uint64_t nonzero, int k, int zeros) {
    if (!walk->refines) return k + zeros;
    for (; k <= walk->last && (nonzero >> k & 1 || zeros-- > 0); k++)
        take_bits(walk, nonzero >> k & 1);
    return k;
}

static void walk_block(Walk *walk, const Component *component, uint64_t *nonzero) {
    if (walk->first == 0)
        take_bits(walk, walk->refines ? 1 : take_symbol(walk, component->dc) & 15);
    int k = walk->first ? walk->first : 1;
    for (; k <= walk->last && !walk->empty_blocks && !walk->is_broken; k++) {
        int symbol = take_symbol(walk, component->ac);
        int zeros = symbol >> 4;
        int size = symbol & 15;
        if (size == 0 && zeros < 15) {
            walk->empty_blocks = walk->is_progressive ? (1u << zeros) + take_bits(walk, zeros) : 1;
            break;
        }
        take_bits(walk, size);
        k = pass_zeros(walk, *nonzero, k, zeros);
        walk->is_broken |= size && k > walk->last;
        if (size && k <= LAST) *nonzero |= 1ull << k;
    }
    if (walk->empty_blocks) pass_zeros(walk, *nonzero, k, LAST + 1);
    walk->empty_blocks -= walk->empty_blocks > 0;
}

static size_t blocks_over(size_t pixels, size_t own, size_t most) {
    return ((pixels * own + most - 1) / most + 7) / 8;
}

static void walk_units(Walk *walk, Component **scanned, size_t count) {
    size_t units = count == 1 ? blocks_over(walk->width, scanned[0]->across, walk->across) *
                                    blocks_over(walk->height, scanned[0]->down, walk->down)
                              : blocks_over(walk->width, 1, walk->across) *
                                    blocks_over(walk->height, 1, walk->down);
    if (walk->first && !scanned[0]->nonzero)
        scanned[0]->nonzero = new_array(units, sizeof(uint64_t));
    for (size_t unit = 0; unit < units && !walk->is_broken; unit++) {
        if (unit && walk->interval && unit % walk->interval == 0) {
            walk->is_broken |=
                take_marker(walk) != RESTART + (int)((unit / walk->interval - 1) % 8);
            walk->empty_blocks = 0;
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t blocks = count == 1 ? 1 : scanned[i]->across * scanned[i]->down; blocks--;)
                walk_block(walk, scanned[i],
                           walk->first ? &scanned[i]->nonzero[unit] : &(uint64_t){0});
        }
    }
    walk->empty_blocks = 0;
}

static void walk_scan(Walk *walk) {
    Component *scanned[MOST_COMPONENTS] = {0};
    size_t count = (size_t)take(walk);
    for (size_t i = 0; i < count && i < MOST_COMPONENTS; i++) {
        size_t pair = take_pair(walk);
        for (size_t c = walk->component_count; c-- > 0;) {
            if (walk->components[c].id == pair >> 8) scanned[i] = &walk->components[c];
        }
        walk->is_broken |= !scanned[i];
        if (!scanned[i]) return;
        scanned[i]->dc = walk->tables[pair >> 4 & 3];
        scanned[i]->ac = walk->tables[4 + (pair & 3)];
    }
    walk->first = take(walk);
    walk->last = take(walk);
    walk->refines = take(walk) >> 4;
    if (!walk->is_progressive) walk->first = walk->refines = 0, walk->last = LAST;
    walk->is_broken |=
        count < 1 || count > MOST_COMPONENTS || walk->last > LAST || (walk->first && count > 1);
    if (walk->is_broken) return;
    for (size_t i = 0; i < count; i++) scanned[i]->is_coded |= !walk->first && !walk->refines;
    walk_units(walk, scanned, count);
}

static void read_frame(Walk *walk) {
    take(walk);
    walk->height = take_pair(walk);
    walk->width = take_pair(walk);
    size_t count = (size_t)take(walk);
    walk->is_broken |= count > MOST_COMPONENTS || walk->component_count;
    for (; walk->component_count < count && !walk->is_broken; walk->component_count++) {
        size_t pair = take_pair(walk);
        Component component = {pair >> 8, pair >> 4 & 15, pair & 15, NULL, NULL, NULL, false};
        walk->is_broken |= take(walk) > 3 || !component.across || !component.down;
        walk->components[walk->component_count] = component;
        if (component.across > walk->across) walk->across = component.across;
        if (component.down > walk->down) walk->down = component.down;
    }
}

static void read_table(Walk *walk) {
    int kind = take(walk);
    uint8_t *table = walk->tables[(kind >> 2 & 4) + (kind & 3)];
    size_t symbols = 0;
    for (int i = 0; i < LONGEST_CODE; i++) symbols += table[i] = (uint8_t)take(walk);
    walk->is_broken |= symbols > 256;
    for (size_t i = 0; i < symbols && !walk->is_broken; i++)
        table[LONGEST_CODE + i] = (uint8_t)take(walk);
}

const char *jpeg_clean(Bytes *file) {
    Walk walk = {.file = *file, .at = 2, .kept = 2};
    for (int marker = 0; (marker = take_marker(&walk)) != END && !walk.is_broken;) {
        if ((marker & ~7) == RESTART) { // Some encoders end a scan with one.
            walk.kept -= 2;
            continue;
        }
        size_t end = walk.at;
        end += take_pair(&walk);
        walk.is_progressive |= marker == PROGRESSIVE;
        if (marker >= BASELINE && marker <= PROGRESSIVE) read_frame(&walk);
        if (marker == INTERVAL) walk.interval = take_pair(&walk);
        if (marker == SCAN) walk_scan(&walk);
        while (marker == HUFFMAN && walk.at < end && !walk.is_broken) read_table(&walk);
        // stb gives up on a segment that it does not know, and keeps what it has so far.
        bool is_known =
            marker >= 0xe0 || marker <= PROGRESSIVE || marker == HUFFMAN || marker >= SCAN;
        walk.is_broken |= !is_known || marker < BASELINE;
        while (walk.at < end && !walk.is_broken) take(&walk);
    }
    for (size_t i = 0; i < walk.component_count; i++) {
        walk.is_broken |= !walk.components[i].is_coded;
        free(walk.components[i].nonzero);
    }
    if (!walk.is_broken) file->size = walk.kept;
    return !walk.is_broken             ? NULL
           : walk.at >= walk.file.size ? "the file ends before the picture does"
                                       : "its data is damaged";
}
