// A running sum across the blocks of one launch, for the tuned scan and the stable filter.
// Chapter 11's `look-back` step explains the method, and why it cannot deadlock.
#pragma once

#include "utils.cuh"
#include "warp_scan.cuh"
#include "workspace.h"

// A kind in the upper half and a sum in the lower, stored as one word.
typedef unsigned long long Status;
enum { NOTHING_YET, OWN_TOTAL, RUNNING_TOTAL };

// Each status has a cache line to itself, so that polling one does not delay writing another.
enum { SPACING = 16 };

// The ticket counter, then a status for each tile.
static inline Status *cleared_board(size_t tiles) {
    size_t bytes = (1 + tiles) * SPACING * sizeof(Status);
    Status *board = (Status *)tuned_workspace(bytes);
    CHECK_CUDA(cudaMemsetAsync(board, 0, bytes));
    return board;
}

// Numbers the blocks in the order in which they start. The whole block calls it.
static inline __device__ int take_tile(Status *board) {
    __shared__ int number;
    if (threadIdx.x == 0) number = (int)atomicAdd(board, 1ull);
    __syncthreads();
    return number;
}

// The sum of all earlier tiles. The first warp calls it, and reads 32 statuses at a time.
static inline __device__ unsigned sum_before_tile(Status *board, int tile, unsigned total) {
    volatile Status *statuses = board + SPACING;
    const Status running = (Status)RUNNING_TOTAL << 32;
    if (threadIdx.x == 0) statuses[tile * SPACING] = (Status)OWN_TOTAL << 32 | total;

    unsigned before = 0;
    unsigned finished = 0;
    for (int other = tile - 1 - (int)threadIdx.x; finished == 0; other -= 32) {
        Status status = other >= 0 ? statuses[other * SPACING] : running;
        while (status >> 32 == NOTHING_YET) status = statuses[other * SPACING];
        finished = __ballot_sync(0xffffffffu, status >> 32 == RUNNING_TOTAL);
        int last_lane = finished != 0 ? __ffs((int)finished) - 1 : 31;
        before += __shfl_sync(0xffffffffu, scan_warp((unsigned)status), last_lane);
    }
    if (threadIdx.x == 0) statuses[tile * SPACING] = running | (before + total);
    return before;
}

// Each warp of the block brings its total, and learns the sum of all warps before it in the grid.
static inline __device__ unsigned sum_before_warp(Status *board, int tile, unsigned warp_total) {
    __shared__ unsigned warp_sums[32];
    unsigned t = threadIdx.x;
    if (t % 32 == 0) warp_sums[t / 32] = warp_total;
    __syncthreads();
    if (t < 32) {
        unsigned own = t < blockDim.x / 32 ? warp_sums[t] : 0;
        unsigned running = scan_warp(own);
        unsigned total = __shfl_sync(0xffffffffu, running, 31);
        warp_sums[t] = sum_before_tile(board, tile, total) + running - own;
    }
    __syncthreads();
    return warp_sums[t / 32];
}
