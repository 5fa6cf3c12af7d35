// What one block does with one square, for every step that gives a square to a block.
#pragma once

#include "solution.h"

// A square, and the part of its depth's list that holds its points.
struct Node {
    unsigned code;
    int begin, end;
};

struct Quarters {
    Node nodes[4];
};

// 0 to 3, for a point in a square of this depth.
inline __device__ int quarter_of(unsigned point, int depth) {
    return (int)((point >> (15 - depth) & 1) * 2 + (point >> (31 - depth) & 1));
}

// The depths alternate between two lists. The root holds every point, and needs no list.
inline __device__ int listed(Tree tree, int depth, int place) {
    return depth == 0 ? place : tree.lists[depth % 2 * tree.count + place];
}

// The whole block calls it. For a leaf, it labels the points and returns false. Otherwise it groups
// them by quarter in the next depth's list, and gives thread 0 the quarters. No barrier follows the
// writes to that list.
inline __device__ bool split(Tree tree, Node node, int depth, Quarters *quarters) {
    __shared__ int counts[4];
    __shared__ int places[4];
    int first = node.begin + (int)threadIdx.x;
    if (node.end - node.begin <= tree.capacity || depth == tree.max_depth) {
        for (int i = first; i < node.end; i += blockDim.x)
            tree.leaves[listed(tree, depth, i)] = node.code;
        return false;
    }

    for (int q = threadIdx.x; q < 4; q += blockDim.x) counts[q] = 0;
    __syncthreads();
    for (int i = first; i < node.end; i += blockDim.x)
        atomicAdd(&counts[quarter_of(tree.points[listed(tree, depth, i)], depth)], 1);
    __syncthreads();

    for (int q = 0, begin = node.begin; q < 4 && threadIdx.x == 0; begin += counts[q++]) {
        places[q] = begin;
        quarters->nodes[q] = {4 * node.code + q, begin, begin + counts[q]};
    }
    __syncthreads();

    int *next_list = tree.lists + (depth + 1) % 2 * tree.count;
    for (int i = first; i < node.end; i += blockDim.x) {
        int point = listed(tree, depth, i);
        next_list[atomicAdd(&places[quarter_of(tree.points[point], depth)], 1)] = point;
    }
    return true;
}
