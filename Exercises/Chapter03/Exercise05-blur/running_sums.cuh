// The tuned blur for a radius from 2 to MAX_RADIUS, whose work does not grow with the radius.
// A block moves down a strip of the picture, BATCH rows at a time, and alternates between two jobs:
//   - each thread keeps the sums of 4 columns of bytes over the window's rows;
//   - each warp adds up rows of those column sums over the window's columns (row_sums.cuh).
// Both are running sums, which add what enters the window and subtract what leaves it.
#pragma once

#include "row_sums.cuh"
#include "utils.cuh"

enum { STRIP_THREADS = STRIP / 4, WARPS = STRIP_THREADS / 32, BATCH = 2 * WARPS };

// The last word that a strip stores may reach a pixel into its halo.
enum { MAX_RADIUS = HALO / 3 - 1 };

// How many of the positions from center - radius to center + radius exist.
static __device__ int span(int center, int radius, int length) {
    return min(center + radius, length - 1) - max(center - radius, 0) + 1;
}

// The aligned words that cover bytes x to x + 3, in each of the rows from y on: one word if rows
// are ALIGNED, and else two. Rows outside the picture give zeros. The last row is read by bytes,
// since a word could reach past its end.
template <bool ALIGNED>
static __device__ void load_rows(uint2 (&words)[BATCH], const uint8_t *rgb, int x, int y, int pitch,
                                 int height) {
    auto covering = [=](int k) {
        const uint32_t *word = (const uint32_t *)rgb;
        if (ALIGNED) { // Rows are whole words apart, so an address takes one instruction.
            word += y * (pitch >> 2) + (x >> 2);
            return make_uint2(word[(size_t)k * (unsigned)(pitch >> 2)], 0);
        }
        word += (unsigned)((y + k) * pitch + x) / 4;
        return make_uint2(word[0], word[1]);
    };
    if (y >= 0 && y + BATCH < height) {
#pragma unroll
        for (int k = 0; k < BATCH; k++) words[k] = covering(k);
        return;
    }
    int last = (height - 1) * pitch + x;
    uint64_t bytes = 0;
#pragma unroll 1
    for (int i = 0; y + BATCH >= height && i < min(4, pitch - x); i++) {
        bytes |= (uint64_t)rgb[last + i] << 8 * (last % 4 + i);
    }
#pragma unroll
    for (int k = 0; k < BATCH; k++) {
        words[k] = y + k == height - 1 ? make_uint2(bytes, bytes >> 32) : make_uint2(0, 0);
        if (y + k >= 0 && y + k < height - 1) words[k] = covering(k);
    }
}

// The 1 / count of each of a lane's windows, the first of which is centred on `column`.
static __device__ void invert_counts(float (&inverses)[PIXELS], int rows, int column, int radius,
                                     int width) {
#pragma unroll
    for (int p = 0; p < PIXELS; p++) {
        inverses[p] = __frcp_ru(rows * max(span(column + p, radius, width), 1));
    }
}

// A block writes `band` rows of one strip.
template <bool ALIGNED>
__global__ void __launch_bounds__(STRIP_THREADS, 4)
    blur_strips(const uint8_t *__restrict__ rgb, uint8_t *__restrict__ blurred, int width,
                int height, int radius, int band) {
    __shared__ SumRow rows[BATCH];
    extern __shared__ uint32_t ring[]; // The window's rows, kept until they leave it.
    unsigned t = threadIdx.x;
    int warp = __shfl_sync(0xffffffffu, t / 32, 0); // Tells the compiler that all lanes agree.
    int pitch = 3 * width;
    int side = 2 * radius + 1;
    int left = blockIdx.x * WRITTEN;
    int top = blockIdx.y * band;
    int bottom = min(top + band, height);
    int x = left - HALO + 4 * t;
    uint32_t bytes_inside = x < 0 || x >= pitch ? 0 : ~0u >> 8 * max(x + 4 - pitch, 0);
    if (!bytes_inside) x = 0;
    for (int k = 0; k < BATCH && t < 2 * HALO; k++) rows[k].zeros[t] = 0;
#pragma unroll 1
    for (int k = 0; k < side; k++) ring[k * STRIP_THREADS + t] = 0;

    uint2 words[BATCH];
    load_rows<ALIGNED>(words, rgb, x, top - radius, pitch, height);
    uint2 columns = {0, 0}; // Four sums of 16 bits, so that one addition updates two.
    float inverses[PIXELS] = {};
    int counted_rows = 0;
    char *own_ring = (char *)&ring[t];
    int oldest = 0; // In bytes, which a load adds to its address for free.
    for (int y = top - radius; y < bottom + radius; y += BATCH) {
#pragma unroll
        for (int k = 0; k < BATCH; k++) {
            unsigned shift = ALIGNED ? 0 : 8u * (y + k) * pitch;
            uint32_t enters = bytes_inside & __funnelshift_r(words[k].x, words[k].y, shift);
            uint32_t *slot = (uint32_t *)(own_ring + oldest);
            uint32_t leaves = *slot;
            *slot = enters;
            oldest = oldest == 2 * radius * STRIP ? 0 : oldest + STRIP;
            columns.x += __byte_perm(enters, 0, 0x4140) - __byte_perm(leaves, 0, 0x4140);
            columns.y += __byte_perm(enters, 0, 0x4342) - __byte_perm(leaves, 0, 0x4342);
            ((uint2 *)rows[k].sums)[t] = columns;
        }
        // The next rows are on their way while the warps work on these.
        if (y + BATCH < bottom + radius) {
            load_rows<ALIGNED>(words, rgb, x, y + BATCH, pitch, height);
        }
        __syncthreads();

#pragma unroll 1
        for (int k = warp; k < BATCH; k += WARPS) {
            int row = y + k - radius; // The row whose window ends at y + k.
            if (row < top || row >= bottom) continue;
            if (span(row, radius, height) != counted_rows) {
                counted_rows = span(row, radius, height);
                int column = (left - HALO) / 3 + t % 32 * PIXELS - radius;
                invert_counts(inverses, counted_rows, column, radius, width);
            }
            average_row(rows[k], side, inverses);
            store_row<ALIGNED>(blurred, row * pitch, left, pitch, (const uint8_t *)rows[k].sums,
                               HALO + 3 * radius);
        }
        __syncthreads();
    }
}

// Each band starts by reading 2 * radius rows that give no output, so bands should be tall. Two
// waves of blocks are enough to even out the SMs' work.
static void launch_strips(const uint8_t *rgb, uint8_t *blurred, int width, int height, int radius) {
    auto kernel = width % 4 == 0 ? blur_strips<true> : blur_strips<false>;
    size_t ring_bytes = (2 * radius + 1) * STRIP;
    int strips = ceil_div(3 * width, WRITTEN);
    int bands = max(2 * blocks_at_once(kernel, STRIP_THREADS, ring_bytes) / strips, 1);
    int band = max((int)ceil_div(height, bands), 2 * BATCH);
    dim3 grid(strips, ceil_div(height, band));
    kernel<<<grid, STRIP_THREADS, ring_bytes>>>(rgb, blurred, width, height, radius, band);
    CHECK_LAST_CUDA_ERROR();
}
