// quadtree: finds each point's leaf. A point is x << 16 | y. A square is cut into four while it
// holds more than `capacity` points and is less than `max_depth` cuts deep. The whole square has
// the code 1, and the quarters of square s have 4s to 4s + 3. All pointers are device pointers.
#pragma once

#include "utils.cuh"

#ifdef __cplusplus
extern "C" {
#endif

enum { DEEPEST = 10 };

typedef struct Tree {
    const unsigned *points;
    int count, capacity, max_depth;
    unsigned *leaves;  // [i]: the code of point i's leaf.
    int *lists;        // Scratch: two lists of `count` points' numbers.
    int *scratch;      // As many ints as tree_scratch says.
    int *launch_error; // 0 at the start. It gets the error of any launch from a kernel that fails.
} Tree;

// The most squares with a point in them at one depth.
static inline __host__ __device__ int most_nodes(int count, int depth) {
    return count < 1 << 2 * depth ? count : 1 << 2 * depth;
}

// Enough for a count at each depth and two lists of nodes, or for a count in every square.
static inline size_t tree_scratch(int count, int max_depth) {
    return DEEPEST + 1 + 6 * (size_t)most_nodes(count, max_depth) + ((size_t)1 << 2 * max_depth);
}

// The most squares that can be cut: each needs more than `capacity` points of its own depth.
static inline size_t most_cuts(int count, int capacity, int max_depth) {
    size_t cuts = 0;
    for (int depth = 0; depth < max_depth; depth++)
        cuts += (size_t)most_nodes(count / (capacity + 1), depth);
    return cuts;
}

void quadtree_recursive(Tree tree, int block);
void quadtree_tail_levels(Tree tree, int block);
void quadtree_host_levels(Tree tree, int block);
void quadtree_pyramid(Tree tree, int block);
void quadtree_mine(Tree tree, int block);

#ifdef __cplusplus
}
#endif
