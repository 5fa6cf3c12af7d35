// The online softmax a tile at a time, the idea of FlashAttention. A block keeps 64 queries, and
// takes 64 keys and values at once through shared memory. Both products then work as in chapter 6,
// on register tiles, and the accumulators shrink once for a tile instead of once for a key.
//
// A warp has 16 of the queries. Its lane 2 x + y has the 8 queries y, y + 2, ..., and for each of
// them the scores of the keys x, x + 16, x + 32 and x + 48, and the columns 4 x to 4 x + 3 of out.
#include "runs.cuh"
#include "solution.h"
#include "utils.cuh"

#include <math.h>

constexpr int TILE = 64;
constexpr int ROWS = 8; // A thread's queries.
constexpr int WARPS = TUNED_BLOCK / 32;

// A warp's 16 rows of 16 runs, as its lanes hold them: [i][2 * run + y] is of the query 2 i + y.
typedef float4 WarpRows[ROWS][32];

// These are all of the 48 KiB that any GPU gives a block, so the weights replace the keys.
struct Tiles {
    WarpRows queries[WARPS];
    union {
        float4 keys[TILE][RUNS];
        WarpRows weights[WARPS];
    };
    float4 values[TILE][RUNS];
};

// Where a run of a key is kept. Lanes read the same run of different keys, which would all be in
// the same banks; there is no room for padding, so each key has its runs in another order.
static __device__ __forceinline__ int swizzled(int key, int run) {
    return run ^ (key % 8);
}

static __device__ __forceinline__ float4 load_run(const float *head, int tokens, int row, int run) {
    return row < tokens ? ((const float4 *)head)[row * RUNS + run] : make_float4(0, 0, 0, 0);
}

// The largest value, or the sum, over the 16 lanes that share a query.
template <bool LARGEST>
static __device__ __forceinline__ float over_row(float value) {
#pragma unroll
    for (int distance = 16; distance > 1; distance /= 2) {
        float other = __shfl_xor_sync(0xffffffffu, value, distance);
        value = LARGEST ? fmaxf(value, other) : value + other;
    }
    return value;
}

// 12 loads from shared memory feed 128 multiply-adds, here and in add_values.
static __device__ __forceinline__ void find_scores(float (*scores)[4], const WarpRows &queries,
                                                   const float4 (*keys)[RUNS], int x, int y) {
#pragma unroll 4
    for (int run = 0; run < RUNS; run++) {
        const float4 *key = &keys[x][swizzled(x, run)];
        float4 k[4] = {key[0], key[16 * RUNS], key[32 * RUNS], key[48 * RUNS]};
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            float4 q = queries[i][2 * run + y];
#pragma unroll
            for (int j = 0; j < 4; j++) scores[i][j] = add_dot(scores[i][j], q, k[j]);
        }
    }
}

static __device__ __forceinline__ void add_values(float4 *acc, const WarpRows &weights,
                                                  const float4 (*values)[RUNS], int x, int y) {
#pragma unroll 4
    for (int key = 0; key < 16; key++) {
        float4 v[4] = {values[key][x], values[key + 16][x], values[key + 32][x],
                       values[key + 48][x]};
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            float4 weight = weights[i][2 * key + y];
            add_scaled(acc[i], weight.x, v[0]);
            add_scaled(acc[i], weight.y, v[1]);
            add_scaled(acc[i], weight.z, v[2]);
            add_scaled(acc[i], weight.w, v[3]);
        }
    }
}

// Every query sees key 0, so from the first tile on its largest score is finite, and a hidden key's
// weight is exactly 0.
static __device__ __forceinline__ void hide_scores(float (*scores)[4], Attention job,
                                                   int first_query, int first_key) {
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        int last_key = job.causal ? min(first_query + 2 * i, job.tokens - 1) : job.tokens - 1;
#pragma unroll
        for (int j = 0; j < 4; j++) {
            if (first_key + 16 * j > last_key) scores[i][j] = -INFINITY;
        }
    }
}

__global__ void __launch_bounds__(TUNED_BLOCK, 4) fused_tiles(Attention job) {
    __shared__ Tiles tiles;
    int warp = threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    int x = lane / 2;
    int y = lane % 2;
    // Under the mask the last queries have the most keys, so their blocks are numbered first.
    int top = (gridDim.x - 1 - blockIdx.x) / job.heads * TILE;
    int head_start = blockIdx.x % job.heads * job.tokens * DIMENSION;
    int first_query = top + 2 * ROWS * warp + y;
    bool warp_has_queries = top + 2 * ROWS * warp < job.tokens;

    // With log2(e) in the scale, exp2f gives the same weights as expf, in fewer instructions.
    float largest[ROWS];
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        float4 run = load_run(job.q + head_start, job.tokens, first_query + 2 * i, x);
        tiles.queries[warp][i][lane] = times(run, SCALE * 1.44269504f);
        largest[i] = -INFINITY;
    }
    float totals[ROWS] = {}; // Of this thread's keys only, until the end.
    float4 acc[ROWS] = {};

    int keys = job.causal ? min(top + TILE, job.tokens) : job.tokens;
    for (int start = 0; start < keys; start += TILE) {
#pragma unroll
        for (int load = 0; load < TILE * RUNS / TUNED_BLOCK; load++) {
            int key = load * (TUNED_BLOCK / RUNS) + threadIdx.x / RUNS;
            int run = threadIdx.x % RUNS;
            tiles.keys[key][swizzled(key, run)] =
                load_run(job.k + head_start, job.tokens, start + key, run);
            tiles.values[key][run] = load_run(job.v + head_start, job.tokens, start + key, run);
        }
        __syncthreads();
        float scores[ROWS][4] = {};
        if (warp_has_queries) find_scores(scores, tiles.queries[warp], tiles.keys, x, y);
        if (start + TILE >= keys) hide_scores(scores, job, first_query, start + x);
        __syncthreads(); // Every warp has finished with the keys.

#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            const float *score = scores[i];
            float own = fmaxf(fmaxf(score[0], score[1]), fmaxf(score[2], score[3]));
            float new_largest = fmaxf(largest[i], over_row<true>(own));
            float shrink = exp2f(largest[i] - new_largest);
            float4 weight = {exp2f(score[0] - new_largest), exp2f(score[1] - new_largest),
                             exp2f(score[2] - new_largest), exp2f(score[3] - new_largest)};
            largest[i] = new_largest;
            totals[i] = totals[i] * shrink + weight.x + weight.y + weight.z + weight.w;
            acc[i] = times(acc[i], shrink);
            tiles.weights[warp][i][lane] = weight;
        }
        __syncwarp();
        if (warp_has_queries) add_values(acc, tiles.weights[warp], tiles.values, x, y);
        __syncthreads();
    }
    float4 *out = (float4 *)(job.out + head_start);
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        float share = 1.0f / over_row<false>(totals[i]);
        int query = first_query + 2 * i;
        if (query < job.tokens) out[query * RUNS + x] = times(acc[i], share);
    }
}

void attention_tuned(Attention job, int block) {
    if (job.tokens == 0) return;
    fused_tiles<<<ceil_div(job.tokens, TILE) * job.heads, block>>>(job);
    CHECK_LAST_CUDA_ERROR();
}
