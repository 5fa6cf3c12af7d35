// Beyond the book: a pair costs ten arithmetic instructions, and almost nothing else is issued.
#include "inverse_root.cuh"
#include "solution.h"
#include "utils.cuh"

enum {
    OWNED = 8,   // Bodies per thread: one read of the tile serves them all.
    TILE = 1024, // Bodies whose pull one block adds.
    UNROLL = 16
};

// A block takes a part of the n x n pairs: some bodies (grid x) and one tile of others (grid y).
// Thousands of short blocks keep every SM busy to the end, where a few long ones would not.
__global__ void pull_tuned(const Body *bodies, float2 *acceleration, int n) {
    __shared__ float4 tile[TILE]; // Padded to 16 bytes, so that a body is one load.
    int start = blockIdx.y * TILE;
    int count = min(TILE, (int)ceil_div(n - start, UNROLL) * UNROLL);
    for (int j = threadIdx.x; j < count; j += blockDim.x) {
        Body body = start + j < n ? bodies[start + j] : Body{0.0f, 0.0f, 0.0f};
        tile[j] = make_float4(body.x, body.y, body.mass, 0.0f);
    }
    __syncthreads();

    int first = (blockIdx.x * blockDim.x + threadIdx.x) * OWNED;
    if (first >= n) return;
    float x[OWNED];
    float y[OWNED];
    float sum_x[OWNED] = {0.0f};
    float sum_y[OWNED] = {0.0f};
#pragma unroll
    for (int k = 0; k < OWNED; k++) {
        x[k] = bodies[min(first + k, n - 1)].x;
        y[k] = bodies[min(first + k, n - 1)].y;
    }

    for (int base = 0; base < count; base += UNROLL) {
#pragma unroll
        for (int j = 0; j < UNROLL; j++) {
            float4 other = tile[base + j];
#pragma unroll
            for (int k = 0; k < OWNED; k++) {
                float dx = other.x - x[k];
                float dy = other.y - y[k];
                float inverse = inverse_root(dx * dx + (dy * dy + SOFTENING * SOFTENING));
                float strength = (other.z * inverse) * (inverse * inverse);
                sum_x[k] += strength * dx;
                sum_y[k] += strength * dy;
            }
        }
    }

#pragma unroll
    for (int k = 0; k < OWNED; k++) {
        if (first + k >= n) break;
        atomicAdd(&acceleration[first + k].x, sum_x[k]);
        atomicAdd(&acceleration[first + k].y, sum_y[k]);
    }
}

void nbody_tuned(const Body *bodies, float2 *acceleration, int n, int block) {
    if (n == 0) return;
    CHECK_CUDA(cudaMemsetAsync(acceleration, 0, n * sizeof(float2)));
    dim3 grid(ceil_div(n, (size_t)OWNED * block), ceil_div(n, TILE));
    pull_tuned<<<grid, block>>>(bodies, acceleration, n);
    CHECK_LAST_CUDA_ERROR();
}
