// Beyond the book: the look-back scan with its tile in registers, moved 16 bytes at a time.
#include "look_back.cuh"
#include "solution.h"

// With 7 loads the tile just fits the 64 registers that four blocks leave a thread.
enum { THREADS = 256, LOADS = 7, BLOCKS_PER_SM = 4, TILE = 4 * LOADS * THREADS };

// Beyond the end there are zeros.
template <bool WHOLE>
static __device__ uint4 load_four(const unsigned *in, size_t i, size_t n) {
    if (WHOLE || i + 4 <= n) return *(const uint4 *)&in[i];
    return make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

template <bool WHOLE>
static __device__ void store_four(unsigned *out, size_t i, size_t n, uint4 four) {
    if (WHOLE || i + 4 <= n) {
        *(uint4 *)&out[i] = four;
        return;
    }
    if (i < n) out[i] = four.x;
    if (i + 1 < n) out[i + 1] = four.y;
    if (i + 2 < n) out[i + 2] = four.z;
}

// A warp owns LOADS consecutive runs of 128 values, and a lane 4 values of each run. Only totals
// pass through shared memory.
template <bool WHOLE>
static __device__ void scan_tile(const unsigned *in, unsigned *out, Status *board, int tile,
                                 size_t n) {
    size_t first = (size_t)tile * TILE + threadIdx.x / 32 * 128 * LOADS + threadIdx.x % 32 * 4;
    uint4 held[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) held[k] = load_four<WHOLE>(in, first + 128 * k, n);

    // The look-back needs only the total. The running sums follow when the offset is known.
    unsigned sum = 0;
#pragma unroll
    for (int k = 0; k < LOADS; k++) sum += held[k].x + held[k].y + held[k].z + held[k].w;
    unsigned before = sum_before_warp(board, tile, __shfl_sync(0xffffffffu, scan_warp(sum), 31));

#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        uint4 four = held[k];
        unsigned last = before + scan_warp(four.x + four.y + four.z + four.w);
        unsigned third = last - four.w;
        unsigned second = third - four.z;
        store_four<WHOLE>(out, first + 128 * k, n,
                          make_uint4(second - four.y, second, third, last));
        before = __shfl_sync(0xffffffffu, last, 31);
    }
}

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    scan_in_registers(const unsigned *in, unsigned *out, Status *board, size_t n) {
    int tile = take_tile(board);
    if ((size_t)(tile + 1) * TILE <= n) {
        scan_tile<true>(in, out, board, tile, n);
    } else {
        scan_tile<false>(in, out, board, tile, n);
    }
}

void scan_tuned(const unsigned *in, unsigned *out, unsigned * /*sums*/, size_t n, int /*block*/) {
    if (n == 0) return;
    size_t tiles = ceil_div(n, TILE);
    Status *board = cleared_board(tiles);
    scan_in_registers<<<tiles, THREADS>>>(in, out, board, n);
    CHECK_LAST_CUDA_ERROR();
}
