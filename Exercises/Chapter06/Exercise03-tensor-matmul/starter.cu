// Your task: C = A B on tensor cores, with one warp for each 16x16 tile of C. C is m x n,
// A is m x k and B is k x n, all stored row by row. fragments.cuh has the types, and loads and
// stores that are safe at the edges.
//
// `make try` tests this file, and `make hint` helps.
// Budget: at most one byte loaded from global memory for 4 multiply-adds.
#include "fragments.cuh"
#include "solution.h"
#include "utils.cuh"

__global__ void __launch_bounds__(1024)
    multiply(const bf16 *a, const bf16 *b, float *c, int m, int n, int k) {
#ifdef HAS_BF16_FRAGMENTS
    extern __shared__ __align__(32) float spares[];
    int warp = threadIdx.x / WARP;
    float *spare = &spares[warp * SPARE_FLOATS];

    Sums accumulator;
    wmma::fill_fragment(accumulator, 0.0f);
    // TODO: find this warp's tile of C, and add up the products of fragments along k.
    (void)a, (void)b, (void)k; // Keeps the compiler quiet until you use them.
    if (blockIdx.x == 0 && warp == 0)
        store_sums(accumulator, c, m, n, 0, 0, spare); // TODO: every tile.
#endif
}

void matmul_mine(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k, int block) {
    if (m == 0 || n == 0) return; // A grid of no blocks is an error.
    int warps = block / WARP;
    size_t blocks = ceil_div(ceil_div(m, SIDE) * ceil_div(n, SIDE), warps);
    size_t shared_bytes = warps * SPARE_FLOATS * sizeof(float);
    multiply<<<blocks, block, shared_bytes>>>((const bf16 *)a, (const bf16 *)b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}
