// Fragments of 16x16, and their loads and stores for a matrix of any size.
//
// WMMA moves only whole tiles, whose rows lie a multiple of 16 bytes apart. Any other tile goes
// through `spare`: SPARE_FLOATS of shared memory, aligned to 32 bytes, that are the warp's own.
// All 32 lanes call these functions together, with a `top` and `left` that are multiples of 16.
#pragma once

#include <cuda_bf16.h>
#include <mma.h>

typedef __nv_bfloat16 bf16;

constexpr int WARP = 32;
constexpr int SIDE = 16;
constexpr int SPARE_FLOATS = SIDE * SIDE;

// Before sm_80 these fragments do not exist. The kernels are then empty, and the test driver skips
// them.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define HAS_BF16_FRAGMENTS

namespace wmma = nvcuda::wmma;
typedef wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, bf16, wmma::row_major> FragmentA;
typedef wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, bf16, wmma::row_major> FragmentB;
typedef wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> Sums; // A tile of C.

// What lies outside a matrix counts as 0, which adds nothing to a sum.
__device__ inline bf16 element(const bf16 *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column]
                                          : __ushort_as_bfloat16(0);
}

template <class Fragment>
__device__ __forceinline__ void load_fragment(Fragment &fragment, const bf16 *matrix, int rows,
                                              int columns, int top, int left, float *spare) {
    if (columns % 8 == 0 && top + SIDE <= rows && left + SIDE <= columns) {
        wmma::load_matrix_sync(fragment, &matrix[top * columns + left], columns);
        return;
    }
    bf16 *copy = (bf16 *)spare;
    for (int i = threadIdx.x % WARP; i < SIDE * SIDE; i += WARP) {
        copy[i] = element(matrix, rows, columns, top + i / SIDE, left + i % SIDE);
    }
    __syncwarp(); // A lane loads elements that other lanes have copied.
    wmma::load_matrix_sync(fragment, copy, SIDE);
    __syncwarp(); // Nobody reuses the space until everyone has read it.
}

// Which lane holds which sum is not documented, so a lane cannot store just those inside C.
__device__ __forceinline__ void store_sums(const Sums &accumulator, float *matrix, int rows,
                                           int columns, int top, int left, float *spare) {
    if (top >= rows || left >= columns) return;
    if (columns % 4 == 0 && top + SIDE <= rows && left + SIDE <= columns) {
        wmma::store_matrix_sync(&matrix[top * columns + left], accumulator, columns,
                                wmma::mem_row_major);
        return;
    }
    wmma::store_matrix_sync(spare, accumulator, SIDE, wmma::mem_row_major);
    __syncwarp();
    for (int i = threadIdx.x % WARP; i < SIDE * SIDE; i += WARP) {
        int row = top + i / SIDE;
        int column = left + i % SIDE;
        if (row < rows && column < columns) matrix[row * columns + column] = spare[i];
    }
    __syncwarp();
}
#endif
