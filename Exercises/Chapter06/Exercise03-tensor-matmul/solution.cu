// A matrix product on tensor cores, where a warp multiplies two tiles of 16x16 in one call.
#include "fragments.cuh"
#include "solution.h"
#include "utils.cuh"

// The naive kernel, with a warp in place of a thread and a tile in place of an element.
__global__ void __launch_bounds__(1024)
    tile_per_warp(const bf16 *a, const bf16 *b, float *c, int m, int n, int k) {
#ifdef HAS_BF16_FRAGMENTS
    extern __shared__ __align__(32) float spares[];
    int warp = threadIdx.x / WARP;
    float *spare = &spares[warp * SPARE_FLOATS];
    int tile = blockIdx.x * (blockDim.x / WARP) + warp;
    int tiles_across = (n + SIDE - 1) / SIDE;
    int top = tile / tiles_across * SIDE;
    int left = tile % tiles_across * SIDE;
    if (top >= m) return; // The whole warp leaves, or none of it.

    Sums accumulator;
    wmma::fill_fragment(accumulator, 0.0f);
    for (int start = 0; start < k; start += SIDE) {
        FragmentA a_part;
        FragmentB b_part;
        load_fragment(a_part, a, m, k, top, start, spare);
        load_fragment(b_part, b, k, n, start, left, spare);
        wmma::mma_sync(accumulator, a_part, b_part, accumulator);
    }
    store_sums(accumulator, c, m, n, top, left, spare);
#endif
}

void matmul_wmma(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k, int block) {
    if (m == 0 || n == 0) return; // A grid of no blocks is an error.
    int warps = block / WARP;
    size_t blocks = ceil_div(ceil_div(m, SIDE) * ceil_div(n, SIDE), warps);
    size_t shared_bytes = warps * SPARE_FLOATS * sizeof(float);
    tile_per_warp<<<blocks, block, shared_bytes>>>((const bf16 *)a, (const bf16 *)b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}

constexpr int TILE = 128; // A block computes TILE x TILE elements of C.

#ifdef HAS_BF16_FRAGMENTS
constexpr int DEPTH = 32; // Columns of A, and rows of B, in one phase.
constexpr int DOWN = 2;   // A warp has DOWN x ACROSS accumulator fragments,
constexpr int ACROSS = 4; // so the block's 8 warps stand in 4 rows of 2.

// The block copies HEIGHT x WIDTH elements, 16 bytes at a time where the matrix's rows allow it.
template <int HEIGHT, int WIDTH, int PADDING>
__device__ __forceinline__ void copy_tile(bf16 (*tile)[WIDTH + PADDING], const bf16 *matrix,
                                          int rows, int columns, int top, int left) {
#pragma unroll
    for (int load = 0; load < HEIGHT * WIDTH / (8 * TILED_BLOCK); load++) {
        int i = 8 * (load * TILED_BLOCK + threadIdx.x);
        int row = top + i / WIDTH;
        int column = left + i % WIDTH;
        bf16 *to = &tile[i / WIDTH][i % WIDTH];
        if (row >= rows || column >= columns) {
            *(uint4 *)to = make_uint4(0, 0, 0, 0);
        } else if (columns % 8 == 0) {
            *(uint4 *)to = *(const uint4 *)&matrix[row * columns + column];
        } else {
            for (int j = 0; j < 8; j++) to[j] = element(matrix, rows, columns, row, column + j);
        }
    }
}
#endif

// Both kinds of reuse from the FP32 kernels: the block shares tiles of A and B, and a warp gets 8
// products from the 6 fragments that it loads. PADDING is the unused elements after each row.
template <int PADDING>
__global__ void __launch_bounds__(TILED_BLOCK, 2)
    shared_tiles(const bf16 *a, const bf16 *b, float *c, int m, int n, int k) {
#ifdef HAS_BF16_FRAGMENTS
    __shared__ __align__(32) bf16 a_tile[TILE][DEPTH + PADDING];
    __shared__ __align__(32) bf16 b_tile[DEPTH][TILE + PADDING];
    __shared__ __align__(32) float spares[TILED_BLOCK / WARP][SPARE_FLOATS];
    int tiles_across = (n + TILE - 1) / TILE;
    int top = blockIdx.x / tiles_across * TILE;
    int left = blockIdx.x % tiles_across * TILE;
    int warp = threadIdx.x / WARP;
    int warp_top = warp / 2 * DOWN * SIDE;
    int warp_left = warp % 2 * ACROSS * SIDE;
    bool has_work = top + warp_top < m && left + warp_left < n;

    Sums accumulators[DOWN * ACROSS];
    for (int i = 0; i < DOWN * ACROSS; i++) wmma::fill_fragment(accumulators[i], 0.0f);
    for (int start = 0; start < k; start += DEPTH) {
        copy_tile<TILE, DEPTH, PADDING>(a_tile, a, m, k, top, start);
        copy_tile<DEPTH, TILE, PADDING>(b_tile, b, k, n, start, left);
        __syncthreads();
        if (has_work) {
#pragma unroll
            for (int step = 0; step < DEPTH; step += SIDE) {
                FragmentA a_parts[DOWN];
                FragmentB b_parts[ACROSS];
                for (int i = 0; i < DOWN; i++) {
                    wmma::load_matrix_sync(a_parts[i], &a_tile[warp_top + i * SIDE][step],
                                           DEPTH + PADDING);
                }
                for (int j = 0; j < ACROSS; j++) {
                    wmma::load_matrix_sync(b_parts[j], &b_tile[step][warp_left + j * SIDE],
                                           TILE + PADDING);
                }
                for (int i = 0; i < DOWN * ACROSS; i++) {
                    wmma::mma_sync(accumulators[i], a_parts[i / ACROSS], b_parts[i % ACROSS],
                                   accumulators[i]);
                }
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < DOWN * ACROSS; i++) {
        store_sums(accumulators[i], c, m, n, top + warp_top + i / ACROSS * SIDE,
                   left + warp_left + i % ACROSS * SIDE, spares[warp]);
    }
#endif
}

void matmul_shared_tiles(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k,
                         int block) {
    if (m == 0 || n == 0) return;
    size_t blocks = ceil_div(m, TILE) * ceil_div(n, TILE);
    shared_tiles<0><<<blocks, block>>>((const bf16 *)a, (const bf16 *)b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}

// A fragment is read 8 rows at a time, 16 bytes from each. Rows of 256 bytes all start in the same
// bank. With 16 bytes more, each starts 4 banks after the last, and the 8 cover all 32.
void matmul_padded_tiles(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k,
                         int block) {
    if (m == 0 || n == 0) return;
    size_t blocks = ceil_div(m, TILE) * ceil_div(n, TILE);
    shared_tiles<8><<<blocks, block>>>((const bf16 *)a, (const bf16 *)b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}
