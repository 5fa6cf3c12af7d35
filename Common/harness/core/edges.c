#include "base/arrays.h"
#include "core.h"

int edge_blocks(BlockShape usual, BlockShape *blocks) {
    static const BlockShape lines[] = {{1, 1}, {32, 1}, {64, 1}, {96, 1}, {100, 1}, {1024, 1}};
    static const BlockShape tiles[] = {{1, 1}, {8, 8}, {5, 7}, {32, 4}, {12, 12}, {32, 32}};
    const BlockShape *shapes = blocks_are_2d() ? tiles : lines;
    int count = 0;
    blocks[count++] = usual;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (shapes[i].x != usual.x || shapes[i].y != usual.y) blocks[count++] = shapes[i];
    }
    return count;
}

// The lengths of one dimension. Multiples of the block are the tiles of coarsened kernels.
static int edge_lengths(BlockShape block, size_t *lengths) {
    static const size_t fixed[] = {0, 1, 2, 3, 31, 32, 33, 131, 1009, 10007, 100003};
    size_t most = size_dimensions() == 1 ? SIZE_MAX : blocks_are_2d() ? 200 : 4200;
    if (exercise.max_tested_size) most = exercise.max_tested_size;
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        if (fixed[i] <= most) lengths[count++] = fixed[i];
    }
    size_t tiles[] = {(size_t)block.y, 1, 2, 4, 8, 16, 32};
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        size_t tile = i == 0 ? tiles[i] : tiles[i] * (size_t)block.x;
        for (size_t length = tile - 1; length <= tile + 1 && length <= most; length++) {
            lengths[count++] = length;
        }
    }
    return count;
}

static int by_volume(const void *a, const void *b) {
    const size_t *sizes[] = {((const EdgeSize *)a)->size, ((const EdgeSize *)b)->size};
    size_t volumes[] = {1, 1};
    for (int i = 0; i < MAX_DIMENSIONS; i++) {
        volumes[0] *= sizes[0][i] + 1;
        volumes[1] *= sizes[1][i] + 1;
    }
    if (volumes[0] != volumes[1]) return volumes[0] < volumes[1] ? -1 : 1;
    return memcmp(a, b, sizeof(EdgeSize));
}

// Each dimension takes each length in turn, while the others hold unequal primes.
int edge_sizes(BlockShape block, EdgeSize *sizes) {
    static const size_t primes[] = {5, 37, 3, 19, 7};
    size_t lengths[MAX_EDGE_SIZES / MAX_DIMENSIONS];
    int length_count = edge_lengths(block, lengths);
    int dimensions = size_dimensions();
    int count = 0;
    for (int i = 0; i < length_count * dimensions; i++) {
        EdgeSize *edge = &sizes[count++];
        *edge = (EdgeSize){{0}};
        for (int d = 0; d < dimensions; d++) {
            size_t prime = primes[(i + d) % COUNT_OF(primes)];
            edge->size[d] = d == i % dimensions ? lengths[i / dimensions] : prime;
        }
    }
    const size_t all_at_once[][MAX_DIMENSIONS] = {{0, 0, 0}, {1, 1, 1}, {64, 32, 96}, {67, 71, 73}};
    for (size_t i = 0; dimensions > 1 && i < COUNT_OF(all_at_once); i++) {
        sizes[count] = (EdgeSize){{0}};
        memcpy(sizes[count++].size, all_at_once[i], (size_t)dimensions * sizeof(size_t));
    }

    qsort(sizes, (size_t)count, sizeof *sizes, by_volume);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
        if (i == 0 || by_volume(&sizes[i], &sizes[distinct - 1]) != 0) sizes[distinct++] = sizes[i];
    }
    return distinct;
}
