// This should compute C = A B, with one warp for each 16x16 tile of C. Find the one mistake.
#include "fragments.cuh"
#include "solution.h"
#include "utils.cuh"

__global__ void __launch_bounds__(1024)
    multiply(const bf16 *a, const bf16 *b, float *c, int m, int n, int k) {
#ifdef HAS_BF16_FRAGMENTS
    extern __shared__ __align__(32) float spares[];
    int warp = threadIdx.x / WARP;
    float *spare = &spares[warp * SIDE];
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

void matmul_mine(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k, int block) {
    if (m == 0 || n == 0) return; // A grid of no blocks is an error.
    int warps = block / WARP;
    size_t blocks = ceil_div(ceil_div(m, SIDE) * ceil_div(n, SIDE), warps);
    size_t shared_bytes = warps * SPARE_FLOATS * sizeof(float);
    multiply<<<blocks, block, shared_bytes>>>((const bf16 *)a, (const bf16 *)b, c, m, n, k);
    CHECK_LAST_CUDA_ERROR();
}
