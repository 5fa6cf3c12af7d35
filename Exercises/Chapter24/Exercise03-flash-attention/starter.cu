// Your task: attention as solution.h defines it, on tensor cores, with no memory for the scores.
// Some scores are above 100, and some below -100. fragments.cuh has the instructions, a copy that
// is safe at the edge, and the picture of which lane holds which number.
//
// `make try` tests this file, and `make hint` helps.
// Budget: keys and values are read from global memory once for every 64 queries, and a warp runs
// at most one instruction for 64 multiply-adds, which only tensor cores can do.
#include "fragments.cuh"
#include "utils.cuh"

#include <math.h>

constexpr int TILE = 64;
constexpr int THREADS = TILE / SIDE * WARP;

// A block has 64 queries of the head blockIdx.y, and each of its four warps has 16 of them.
template <int DIM>
__global__ void __launch_bounds__(THREADS) tiled(Attention job) {
    int head_start = blockIdx.y * job.tokens;
    int first = blockIdx.x * TILE + threadIdx.x / WARP * SIDE; // The warp's first query.
    float accumulators[DIM / 2] = {};

    // TODO: bring the warp's queries through shared memory into DIM / 16 fragments.
    // TODO: for each tile of 64 keys and values, in shared memory:
    //   1. multiply the queries by the keys, which gives 4 fragments of scores;
    //   2. scale and mask them, turn them into weights, and shrink the accumulators to match;
    //   3. round the weights to bfloat16, and add weights times values to the accumulators.
    // TODO: divide each row of the accumulators by the total of its weights.

    if (first >= job.tokens) return;
    store_rows<DIM>(&job.out[(head_start + first) * DIM], accumulators, job.tokens - first);
}

void flash_mine(Attention job) {
    if (job.tokens == 0) return; // A grid of no blocks is an error.
    dim3 grid(ceil_div(job.tokens, TILE), job.heads);
    if (job.dim == 64) tiled<64><<<grid, THREADS>>>(job);
    if (job.dim == 128) tiled<128><<<grid, THREADS>>>(job);
    CHECK_LAST_CUDA_ERROR();
}
