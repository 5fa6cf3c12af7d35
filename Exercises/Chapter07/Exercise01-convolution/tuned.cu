// Beyond the book: a thread walks down a column, and uses each pixel that it reads five times.
#include "solution.h"
#include "utils.cuh"

enum { THREADS = 128, ROWS = 16, HALO = 2 * RADIUS };

typedef float Tile[ROWS + HALO][THREADS + HALO];

// INSIDE is a constant, so the tiles whose halo lies wholly in the picture test no bounds.
template <bool INSIDE>
static __device__ float pixel(const float *in, int x, int y, int width, int height) {
    bool exists = INSIDE || (x >= 0 && x < width && y >= 0 && y < height);
    return exists ? in[y * width + x] : 0.0f;
}

// All of a thread's loads are on their way before it waits for the first.
template <bool INSIDE>
static __device__ void fill(Tile tile, const float *in, int left, int top, int width, int height) {
    int t = threadIdx.x;
    float column[ROWS + HALO];
#pragma unroll
    for (int y = 0; y < ROWS + HALO; y++) {
        column[y] = pixel<INSIDE>(in, left + t, top + y - RADIUS, width, height);
    }
#pragma unroll
    for (int i = t; i < HALO * (ROWS + HALO); i += THREADS) {
        int x = i % HALO < RADIUS ? i % HALO : i % HALO + THREADS;
        tile[i / HALO][x] =
            pixel<INSIDE>(in, left + x - RADIUS, top + i / HALO - RADIUS, width, height);
    }
#pragma unroll
    for (int y = 0; y < ROWS + HALO; y++) tile[y][t + RADIUS] = column[y];
}

__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, 10))
    walk_columns(const float *__restrict__ in, const float *__restrict__ filter,
                 float *__restrict__ out, int width, int height) {
    __shared__ Tile tile;
    unsigned across = (width + THREADS - 1) / THREADS;
    int left = blockIdx.x % across * THREADS;
    int top = blockIdx.x / across * ROWS;
    if (left > 0 && top > 0 && left + THREADS + RADIUS <= width && top + ROWS + RADIUS <= height) {
        fill<true>(tile, in, left, top, width, height);
    } else {
        fill<false>(tile, in, left, top, width, height);
    }
    float weights[SIDE * SIDE];
#pragma unroll
    for (int i = 0; i < SIDE * SIDE; i++) weights[i] = filter[i];
    __syncthreads();
    if (left + (int)threadIdx.x >= width) return;

    // Row y of the tile adds to the outputs y - 4 to y, and completes the first of them.
    out += top * width + left + threadIdx.x;
    float accumulators[ROWS] = {};
#pragma unroll
    for (int y = 0; y < ROWS + HALO; y++) {
#pragma unroll
        for (int i = 0; i < SIDE; i++) {
            float value = tile[y][threadIdx.x + i];
#pragma unroll
            for (int j = 0; j < SIDE; j++) {
                if (y - j < 0 || y - j >= ROWS) continue;
                accumulators[y - j] += weights[j * SIDE + i] * value;
            }
        }
        if (y >= HALO && top + y - HALO < height) out[(y - HALO) * width] = accumulators[y - HALO];
    }
}

void convolve_tuned(const float *in, const float *filter, float *out, int width, int height,
                    dim3 /*block*/) {
    if (width == 0 || height == 0) return;
    size_t tiles = ceil_div(width, THREADS) * ceil_div(height, ROWS);
    walk_columns<<<tiles, THREADS>>>(in, filter, out, width, height);
    CHECK_LAST_CUDA_ERROR();
}
