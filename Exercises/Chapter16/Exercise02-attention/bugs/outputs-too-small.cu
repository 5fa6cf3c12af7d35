// This should compute attention as solution.h defines it. Find the one mistake.
#include "solution.h"
#include "utils.cuh"

#include <math.h>

// How many keys a query sees.
static __device__ int keys_of(Attention job, int query) {
    return job.causal ? min(query + 1, job.tokens) : job.tokens;
}

// A thread takes one query through the keys once.
template <int MOST_THREADS>
__global__ void __launch_bounds__(MOST_THREADS, 1) online(Attention job) {
    int query = blockIdx.x * blockDim.x + threadIdx.x;
    if (query >= job.tokens) return;
    int head_start = blockIdx.y * job.tokens;
    float q[DIMENSION];
#pragma unroll
    for (int d = 0; d < DIMENSION; d++) q[d] = job.q[(head_start + query) * DIMENSION + d] * SCALE;

    float largest = -INFINITY;
    float total = 0.0f;
    float acc[DIMENSION] = {};
    int keys = keys_of(job, query);
    for (int key = 0; key < keys; key++) {
        const float *k = &job.k[(head_start + key) * DIMENSION];
        const float *v = &job.v[(head_start + key) * DIMENSION];
        float score = 0.0f;
#pragma unroll
        for (int d = 0; d < DIMENSION; d++) score += q[d] * k[d];

        float new_largest = fmaxf(largest, score);
        float shrink = expf(largest - new_largest);
        float weight = expf(score - new_largest);
        largest = new_largest;
        total += weight;
#pragma unroll
        for (int d = 0; d < DIMENSION; d++) acc[d] = acc[d] * shrink + weight * v[d];
    }
#pragma unroll
    for (int d = 0; d < DIMENSION; d++) {
        job.out[(head_start + query) * DIMENSION + d] = acc[d] / total;
    }
}

void attention_mine(Attention job, int block) {
    if (job.tokens == 0) return;
    dim3 grid(ceil_div(job.tokens, block), job.heads);
    if (block <= 256) online<256><<<grid, block>>>(job);
    if (block > 256) online<1024><<<grid, block>>>(job);
    CHECK_LAST_CUDA_ERROR();
}
