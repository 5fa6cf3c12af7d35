// Beyond the book: tiles in the order that suits the memory, with bounds checked only at the edges.
#include "solution.h"
#include "utils.cuh"

enum { TILE = 64, WARPS = 16, ACROSS = TILE / 32, EACH = TILE * ACROSS / WARPS };

// Where in the tile a thread's k-th element lies. A warp always has 32 neighbours in one row.
static __device__ int2 spot(int k) {
    return make_int2(threadIdx.x + k % ACROSS * 32, threadIdx.y + k / ACROSS * WARPS);
}

// INSIDE is a constant, so the tiles that lie wholly in the matrix test no bounds.
template <bool INSIDE>
static __device__ void move_tile(float (*tile)[TILE + 1], const float *in, float *out, int width,
                                 int height, int left, int top) {
    float held[EACH]; // All loads are on their way before the thread waits for the first.
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        int x = left + spot(k).x;
        int y = top + spot(k).y;
        held[k] = INSIDE || (x < width && y < height) ? in[y * width + x] : 0.0f;
    }
#pragma unroll
    for (int k = 0; k < EACH; k++) tile[spot(k).y][spot(k).x] = held[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < EACH; k++) {
        int x = left + spot(k).y;
        int y = top + spot(k).x;
        if (INSIDE || (x < width && y < height)) out[x * height + y] = tile[y - top][x - left];
    }
}

// Consecutive blocks go down a column of `in`, and so along a row of `out`. Where two tiles share
// a sector of `out`, both halves then reach the cache before it is written to memory.
__global__ void __launch_bounds__(32 * WARPS)
    large_tiles(const float *__restrict__ in, float *__restrict__ out, int width, int height) {
    __shared__ float tile[TILE][TILE + 1];
    unsigned down = (height + TILE - 1) / TILE;
    int left = blockIdx.x / down * TILE;
    int top = blockIdx.x % down * TILE;
    if (left + TILE <= width && top + TILE <= height) {
        move_tile<true>(tile, in, out, width, height, left, top);
    } else {
        move_tile<false>(tile, in, out, width, height, left, top);
    }
}

void transpose_tuned(const float *in, float *out, int width, int height, dim3 /*block*/) {
    if (width == 0 || height == 0) return;
    size_t tiles = ceil_div(width, TILE) * ceil_div(height, TILE);
    large_tiles<<<tiles, dim3(32, WARPS)>>>(in, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}
