// Attention with the scores in memory, and then without them.
#include "runs.cuh"
#include "solution.h"
#include "utils.cuh"

#include <math.h>

constexpr int TILE = 16;

// How many keys a query sees.
static __device__ int keys_of(Attention job, int query) {
    return job.causal ? min(query + 1, job.tokens) : job.tokens;
}

// Chapter 5's tiled product, Q K'. K's tile is read down its columns, so it is padded. Tiles that
// the mask hides entirely are skipped, and no later kernel reads a hidden score.
__global__ void score(Attention job) {
    __shared__ float q_tile[TILE][TILE];
    __shared__ float k_tile[TILE][TILE + 1];
    if (job.causal && blockIdx.x > blockIdx.y) return;
    int x = threadIdx.x;
    int y = threadIdx.y;
    int head_start = blockIdx.z * job.tokens;
    int query = blockIdx.y * TILE + y;
    int first_key = blockIdx.x * TILE;
    bool has_output = query < job.tokens && first_key + x < job.tokens;

    float sum = 0.0f;
    for (int start = 0; start < DIMENSION; start += TILE) {
        if (query < job.tokens) q_tile[y][x] = job.q[(head_start + query) * DIMENSION + start + x];
        if (first_key + y < job.tokens) {
            k_tile[y][x] = job.k[(head_start + first_key + y) * DIMENSION + start + x];
        }
        __syncthreads();
        if (has_output) {
            for (int i = 0; i < TILE; i++) sum += q_tile[y][i] * k_tile[x][i];
        }
        __syncthreads();
    }
    if (has_output) job.scores[(head_start + query) * job.tokens + first_key + x] = sum * SCALE;
}

// Gives every thread the largest of the block's values, or their sum.
template <bool LARGEST>
static __device__ float over_block(float value) {
    __shared__ float of_warp[32];
    for (int distance = 16; distance > 0; distance /= 2) {
        float other = __shfl_xor_sync(0xffffffffu, value, distance);
        value = LARGEST ? fmaxf(value, other) : value + other;
    }
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warp[0];
    for (unsigned warp = 1; warp < blockDim.x / 32; warp++) {
        value = LARGEST ? fmaxf(value, of_warp[warp]) : value + of_warp[warp];
    }
    return value;
}

// A block turns one row of scores into weights. expf overflows above 88.7, so the row's largest
// score is subtracted first, which changes no weight.
__global__ void softmax(Attention job) {
    float *row = &job.scores[(blockIdx.y * job.tokens + blockIdx.x) * job.tokens];
    int keys = keys_of(job, blockIdx.x);

    float largest = -INFINITY;
    for (int key = threadIdx.x; key < keys; key += blockDim.x) largest = fmaxf(largest, row[key]);
    largest = over_block<true>(largest);
    float total = 0.0f;
    for (int key = threadIdx.x; key < keys; key += blockDim.x) total += expf(row[key] - largest);
    float share = 1.0f / over_block<false>(total);
    for (int key = threadIdx.x; key < keys; key += blockDim.x) {
        row[key] = expf(row[key] - largest) * share;
    }
}

// The tiled product again: the weights times V.
__global__ void blend(Attention job) {
    __shared__ float weight_tile[TILE][TILE];
    __shared__ float v_tile[TILE][TILE];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int head_start = blockIdx.z * job.tokens;
    int query = blockIdx.y * TILE + y;
    int column = blockIdx.x * TILE + x;
    bool has_output = query < job.tokens;
    int own_keys = has_output ? keys_of(job, query) : 0;
    int block_keys = keys_of(job, blockIdx.y * TILE + TILE - 1);

    float sum = 0.0f;
    for (int start = 0; start < block_keys; start += TILE) {
        weight_tile[y][x] =
            start + x < own_keys ? job.scores[(head_start + query) * job.tokens + start + x] : 0.0f;
        v_tile[y][x] =
            start + y < job.tokens ? job.v[(head_start + start + y) * DIMENSION + column] : 0.0f;
        __syncthreads();
        if (has_output) {
            for (int i = 0; i < TILE; i++) sum += weight_tile[y][i] * v_tile[i][x];
        }
        __syncthreads();
    }
    if (has_output) job.out[(head_start + query) * DIMENSION + column] = sum;
}

void attention_three_kernel(Attention job, int block) {
    if (job.tokens == 0) return;
    int tiles = ceil_div(job.tokens, TILE);
    score<<<dim3(tiles, tiles, job.heads), dim3(TILE, TILE)>>>(job);
    softmax<<<dim3(job.tokens, job.heads), block>>>(job);
    blend<<<dim3(DIMENSION / TILE, tiles, job.heads), dim3(TILE, TILE)>>>(job);
    CHECK_LAST_CUDA_ERROR();
}

// A row of Q, K, V or out, for vectorized loads.
typedef float4 Row[RUNS];

// The online softmax. A thread takes one query through the keys once, and uses each score as soon
// as it has it. Its accumulators are relative to the largest score so far; when a larger one comes,
// they shrink to match. A thread keeps 128 floats, which in a large block cannot all be in
// registers. The bound tells the compiler how many it may use.
template <int MOST_THREADS>
__global__ void __launch_bounds__(MOST_THREADS, 1) online(Attention job) {
    // Under the mask the last queries have the most keys, so their blocks are numbered first.
    int query = (gridDim.x - 1 - blockIdx.x) / job.heads * blockDim.x + threadIdx.x;
    if (query >= job.tokens) return;
    int head_start = blockIdx.x % job.heads * job.tokens;
    const Row *k = (const Row *)job.k + head_start;
    const Row *v = (const Row *)job.v + head_start;
    Row q;
#pragma unroll
    for (int d = 0; d < RUNS; d++) q[d] = ((const Row *)job.q)[head_start + query][d];

    float largest = -INFINITY;
    float total = 0.0f;
    Row acc = {};
    int keys = keys_of(job, query);
    for (int key = 0; key < keys; key++) {
        float score = 0.0f;
#pragma unroll
        for (int d = 0; d < RUNS; d++) score = add_dot(score, q[d], k[key][d]);
        score *= SCALE;

        float new_largest = fmaxf(largest, score);
        float shrink = expf(largest - new_largest);
        float weight = expf(score - new_largest);
        largest = new_largest;
        total = total * shrink + weight;
#pragma unroll
        for (int d = 0; d < RUNS; d++) {
            acc[d] = times(acc[d], shrink);
            add_scaled(acc[d], weight, v[key][d]);
        }
    }
#pragma unroll
    for (int d = 0; d < RUNS; d++) {
        ((Row *)job.out)[head_start + query][d] = times(acc[d], 1.0f / total);
    }
}

void attention_online(Attention job, int block) {
    if (job.tokens == 0) return;
    size_t grid = ceil_div(job.tokens, block) * job.heads;
    if (block <= 256) online<256><<<grid, block>>>(job);
    if (block > 256) online<1024><<<grid, block>>>(job);
    CHECK_LAST_CUDA_ERROR();
}
