// Tiles of bfloat16 in shared memory, and their products on tensor cores through mma.sync.
//
// A fragment is 16x16 numbers in a warp's registers. Unlike WMMA's, its layout is documented.
// Lane l holds 8 of the numbers, and each four neighbouring lanes hold two whole rows:
//
//                      columns c, c + 1    columns c + 8, c + 9       c = l % 4 * 2
//     row l / 4          numbers 0, 1         numbers 4, 5
//     row l / 4 + 8      numbers 2, 3         numbers 6, 7
//
// Accumulators are 8 floats. An operand is 4 registers, with a pair of bfloat16 in each. A row of
// fragments is one array, in which the numbering goes on. All 32 lanes load and multiply together.
#pragma once

#include "solution.h"

// Older GPUs lack these instructions, so there they become comments. The steps are skipped.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define SM_80_ASM asm volatile
#else
#define SM_80_ASM(...) asm volatile("trap; // " __VA_ARGS__)
#endif

constexpr int WARP = 32;
constexpr int SIDE = 16;
constexpr unsigned ALL_LANES = 0xffffffffu;

// Where this lane's number i lies: in its upper row (0) or its lower (1), and in which column.
__device__ constexpr int half_of(int i) {
    return i / 2 % 2;
}

__device__ inline int row_of(int half) {
    return threadIdx.x % WARP / 4 + 8 * half;
}

__device__ inline int column_of(int i) {
    return i / 4 * 8 + threadIdx.x % 4 * 2 + i % 2;
}

// Rounds two neighbours in a row to bfloat16.
__device__ inline uint32_t pack(float left, float right) {
    uint32_t pair = 0;
    SM_80_ASM("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(right), "f"(left));
    return pair;
}

__device__ inline uint32_t shared_address(const void *pointer) {
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

// ldmatrix loads four squares of 8x8. Each lane names one of their 32 rows of 16 bytes, and gets a
// pair from each square.
__device__ inline void load_squares(uint32_t *pairs, const bf16 *row) {
    SM_80_ASM("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
              : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
              : "r"(shared_address(row))
              : "memory");
}

// The first operand: the fragment whose first element is tile[top][left].
template <int PITCH>
__device__ inline void load_a(uint32_t *a, const bf16 (*tile)[PITCH], int top, int left) {
    unsigned lane = threadIdx.x % WARP;
    load_squares(a, &tile[top + lane % 16][left + lane / 16 * 8]);
}

// The second operand: that fragment's transpose, as Q K' needs. A lane's pairs run down the columns
// of a second operand, and so along the rows of K.
template <int PITCH>
__device__ inline void load_b_transposed(uint32_t *b, const bf16 (*tile)[PITCH], int top,
                                         int left) {
    unsigned lane = threadIdx.x % WARP;
    load_squares(b, &tile[top + lane % 8 + lane / 16 * 8][left + lane / 8 % 2 * 8]);
}

// The second operand: that fragment itself, as for V. Here ldmatrix has to transpose each square.
template <int PITCH>
__device__ inline void load_b(uint32_t *b, const bf16 (*tile)[PITCH], int top, int left) {
    unsigned lane = threadIdx.x % WARP;
    SM_80_ASM("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
              : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
              : "r"(shared_address(&tile[top + lane % 16][left + lane / 16 * 8]))
              : "memory");
}

// accumulators += a b. One instruction gives 8 of the 16 columns.
__device__ inline void multiply_add(float *accumulators, const uint32_t *a, const uint32_t *b) {
#pragma unroll
    for (int part = 0; part < 2; part++, accumulators += 4, b += 2) {
        SM_80_ASM("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32"
                  " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                  : "+f"(accumulators[0]), "+f"(accumulators[1]), "+f"(accumulators[2]),
                    "+f"(accumulators[3])
                  : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    }
}

// Rounds a row of fragments to bfloat16, and writes the first `rows` of its 16 rows.
template <int DIM>
__device__ inline void store_rows(bf16 *out, const float (&accumulators)[DIM / 2], int rows) {
#pragma unroll
    for (int half = 0; half < 2; half++) {
        if (row_of(half) >= rows) return;
        bf16 *first = &out[row_of(half) * DIM + column_of(0)];
#pragma unroll
        for (int i = 2 * half; i < DIM / 2; i += 4) {
            *(uint32_t *)&first[i / 4 * 8] = pack(accumulators[i], accumulators[i + 1]);
        }
    }
}

// The block's THREADS threads copy ROWS rows of DIM numbers, 16 bytes at a time. Only `rows` of
// them exist, and the others become zeros.
template <int ROWS, int DIM, int THREADS, int PITCH>
__device__ inline void copy_tile(bf16 (*tile)[PITCH], const bf16 *from, int rows) {
    int column = threadIdx.x % (DIM / 8) * 8;
#pragma unroll
    for (int top = 0; top < ROWS; top += THREADS / (DIM / 8)) {
        int row = top + threadIdx.x / (DIM / 8);
        *(uint4 *)&tile[row][column] =
            row < rows ? *(const uint4 *)&from[row * DIM + column] : uint4{};
    }
}

// The same with cp.async, which needs no registers for the data, and does not wait for it.
template <int ROWS, int DIM, int THREADS, int PITCH>
__device__ inline void start_copy(bf16 (*tile)[PITCH], const bf16 *from, int rows) {
    int row = threadIdx.x / (DIM / 8);
    int column = threadIdx.x % (DIM / 8) * 8;
    from += row * DIM + column;
#pragma unroll
    for (int top = 0; top < ROWS; top += THREADS / (DIM / 8)) {
        SM_80_ASM("cp.async.cg.shared.global [%0], [%1], 16, %2;" // Reads %2 bytes, and adds zeros.
                  ::"r"(shared_address(&tile[top + row][column])),
                  "l"(from + top * DIM), "r"(top < rows - row ? 16 : 0)
                  : "memory");
    }
}

// Each thread can wait only for its own copies, so a barrier follows.
__device__ inline void finish_copies(void) {
    SM_80_ASM("cp.async.wait_all;" ::: "memory");
    __syncthreads();
}
