// Beyond the book: int4 at the speed of the memory, which leaves about five instructions a weight.
#include "reduce.cuh"
#include "solution.h"
#include "utils.cuh"

enum { PIECE = 32 };                          // The weights in a 16-byte load.
enum { ROWS = 4, THREADS = 128, BLOCKS = 6 }; // Six blocks on an SM leave a thread 80 registers.

// (bits & mask) | other in one instruction, where the compiler would take two for two constants.
static __device__ uint32_t and_or(uint32_t bits, uint32_t mask, uint32_t other) {
    asm("lop3.b32 %0, %0, %1, %2, 0xea;" : "+r"(bits) : "r"(mask), "r"(other));
    return bits;
}

// nibble - 8 as a float, with no conversion. In a float of 2^(23 - b), bit b is worth 1. So a
// nibble that stays at bit b is given that exponent, and an exact subtraction takes the power away
// again.
static __device__ float level_of(uint32_t word, int nibble) {
    int bit = 4 * (nibble % 4);
    uint32_t bits = and_or(nibble < 4 ? word : word >> 16, 15u << bit, (127u + 23 - bit) << 23);
    return __uint_as_float(bits) - (float)((1 << (23 - bit)) + 8);
}

static __device__ void load_piece(float (&x)[PIECE], const Half *from) {
    for (int first = 0; first < PIECE; first += 8) {
        Eight<Half> eight = eight_at(from + first);
        for (int i = 0; i < 8; i++) x[first + i] = __half2float(eight.at[i]);
    }
}

// A block takes ROWS rows, and its threads share their columns. A thread's piece of x is loaded and
// converted once for all of the rows, whose loads are in flight together.
__global__ void __launch_bounds__(THREADS, BLOCKS) rows_together(Matvec job) {
    int first_row = blockIdx.x * ROWS;
    int pieces = job.groups * (GROUP / PIECE);
    float accumulators[ROWS] = {};

    for (int piece = threadIdx.x; piece < pieces; piece += blockDim.x) {
        uint4 weights[ROWS];
        Half scales[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            // Past the last row, it takes that one again.
            unsigned at = min(first_row + r, job.rows - 1) * pieces + piece;
            weights[r] = ((const uint4 *)job.nibbles)[at];
            scales[r] = job.group_scales[at / (GROUP / PIECE)];
        }
        float x[PIECE];
        load_piece(x, job.x + piece * PIECE);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            uint32_t words[] = {weights[r].x, weights[r].y, weights[r].z, weights[r].w};
            float part = 0.0f;
#pragma unroll
            for (int i = 0; i < PIECE; i++) part += level_of(words[i / 8], i % 8) * x[i];
            accumulators[r] += part * __half2float(scales[r]);
        }
    }

    __shared__ float of_warps[THREADS / 32][ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        float sum = warp_sum(accumulators[r]);
        if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32][r] = sum;
    }
    __syncthreads();
    int r = threadIdx.x;
    if (r >= ROWS || first_row + r >= job.rows) return;
    float sum = 0.0f;
    for (unsigned warp = 0; warp < blockDim.x / 32; warp++) sum += of_warps[warp][r];
    job.y[first_row + r] = sum;
}

// Short rows get only the warps that they have pieces for.
void matvec_tuned(Matvec job, int /*block*/) {
    if (job.rows == 0) return;
    int warps = max(1, (int)ceil_div(job.columns, 32 * PIECE));
    rows_together<<<ceil_div(job.rows, ROWS), min(32 * warps, (int)THREADS)>>>(job);
    CHECK_LAST_CUDA_ERROR();
}
