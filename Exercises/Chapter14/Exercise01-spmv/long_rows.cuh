// The long rows of the tuned step. They are cut by column, so that a block finds x in its L1 cache.
#pragma once

#include "early_launch.cuh"
#include "reduce.cuh"
#include "solution.h"

#include <stdint.h>

// The whole chunks in a row of LONG_ROW entries or more are its bulk, which is multiplied here.
enum { LONG_ROW = 512, CHUNK = 16 };

enum { STRIP_THREADS = 1024, STRIP_COLUMNS = 32768 };         // 128 KiB of x, which fits in L1.
enum { TEAM = 8, TEAM_SHARE = 8, PIECE = TEAM * TEAM_SHARE }; // TEAM lanes take a piece of a row.

// A long row is listed once for each of its parts, and a part has one piece in every strip of x.
struct __align__(16) Part {
    unsigned row, begin, length, number;
};

// The pointers are null if the matrix has no long rows.
struct LongRows {
    Part *parts;
    unsigned *count;
    unsigned long long *is_bulk; // A bit for each chunk.
    unsigned strips;
};

static __device__ void list_long_row(LongRows list, unsigned row, unsigned begin, unsigned end) {
    // A strip's share of the row has length / strips entries, and rounding adds at most two.
    unsigned parts = ((end - begin) / list.strips + 1) / PIECE + 1;
    unsigned slot = atomicAdd(list.count, parts);
    unsigned stop = end / CHUNK;
    for (unsigned chunk = (begin + CHUNK - 1) / CHUNK; chunk < stop; chunk = (chunk | 63) + 1) {
        atomicOr(&list.is_bulk[chunk / 64], ~0ull >> (64 - min(stop - chunk, 64u)) << chunk % 64);
    }
    for (unsigned k = 0; k < parts; k++) list.parts[slot + k] = {row, begin, end - begin, k};
}

// The column -1 stands for no entry.
static __device__ float times_x(float value, int column, const float *__restrict__ x) {
    return value * (column >= 0 ? x[column] : 0.0f);
}

// A block takes the same fraction of every long row: the first strip, or the second, and so on.
// Where columns are sorted and evenly spread, it reads only one strip of x, and finds that in L1.
// For any other matrix it is slower, and just as right.
__global__ void __launch_bounds__(STRIP_THREADS)
    multiply_long_rows(Csr a, const float *__restrict__ x, float *y, LongRows rows) {
    const unsigned per_warp = 32 / TEAM;
    const unsigned stride = gridDim.y * (STRIP_THREADS / TEAM);
    unsigned warp = threadIdx.x / 32 * gridDim.y + blockIdx.y; // Among the warps of this strip.
    // The strip's edges, as fractions of 2^32. That keeps divisions out of the loop.
    uint64_t from = ((uint64_t)blockIdx.x << 32) / rows.strips;
    uint64_t to = ((uint64_t)(blockIdx.x + 1) << 32) / rows.strips;
    wait_for_earlier_kernels();
    let_next_kernel_start();
    unsigned count = *rows.count;
    for (unsigned first = warp * per_warp; first < count; first += stride) {
        unsigned i = first + threadIdx.x % 32 / TEAM;
        Part part = i < count ? rows.parts[i] : Part{};
        unsigned begin = part.begin + (unsigned)(part.length * from >> 32) + part.number * PIECE;
        unsigned end = min(begin + PIECE, part.begin + (unsigned)(part.length * to >> 32));
        begin = max(begin, (part.begin + CHUNK - 1) / CHUNK * CHUNK);
        end = min(end, (part.begin + part.length) / CHUNK * CHUNK);

        int columns[TEAM_SHARE];
        float values[TEAM_SHARE];
#pragma unroll
        for (int k = 0; k < TEAM_SHARE; k++) {
            unsigned entry = begin + k * TEAM + threadIdx.x % TEAM;
            columns[k] = entry < end ? __ldcs(&a.column[entry]) : -1;
            values[k] = entry < end ? __ldcs(&a.value[entry]) : 0.0f;
        }
        float sum = 0.0f;
#pragma unroll
        for (int k = 0; k < TEAM_SHARE; k++) sum += times_x(values[k], columns[k], x);
        sum = warp_sum(sum, TEAM);
        if (begin < end && threadIdx.x % TEAM == 0) atomicAdd(&y[part.row], sum);
    }
}

// One block for each SM: as many strips along x as the vector needs, and the rest along y.
static dim3 strip_grid(int columns) {
    int sms = device_attribute(cudaDevAttrMultiProcessorCount);
    int sharers = max(sms / (int)ceil_div(columns, STRIP_COLUMNS), 1);
    return dim3(sms / sharers, sharers);
}
