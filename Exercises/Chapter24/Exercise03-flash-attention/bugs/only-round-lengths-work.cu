// This should compute attention as solution.h defines it. Find the one mistake.
#include "fragments.cuh"
#include "utils.cuh"

#include <math.h>

constexpr int TILE = 64;
constexpr int THREADS = TILE / SIDE * WARP;

// What a lane keeps of its two queries from tile to tile.
template <int DIM>
struct Running {
    float largest[2] = {-INFINITY, -INFINITY};
    float total[2] = {}; // Of this lane's weights alone.
    float accumulators[DIM / 2] = {};
};

// scores = Q K', for 16 queries and a tile of keys.
template <int DIM, int PITCH>
static __device__ void find_scores(float *scores, const uint32_t *q, const bf16 (*k_tile)[PITCH]) {
#pragma unroll
    for (int d = 0; d < DIM; d += SIDE) {
#pragma unroll
        for (int key = 0; key < TILE; key += SIDE) {
            uint32_t k[4];
            load_b_transposed(k, k_tile, key, d);
            multiply_add(&scores[key / 2], &q[d / 4], k);
        }
    }
}

// The online softmax: turns the scores into weights, and shrinks what was added up before.
template <int DIM>
static __device__ void weigh(float *scores, Running<DIM> *running, const Attention &job,
                             int first_query, int first_key) {
    float largest[2] = {running->largest[0], running->largest[1]};
#pragma unroll
    for (int i = 0; i < TILE / 2; i++) {
        int query = first_query + row_of(half_of(i));
        int key = first_key + column_of(i);
        bool is_hidden = job.causal && key > query;
        scores[i] = is_hidden ? -INFINITY : scores[i] * (1.0f / sqrtf(DIM));
        largest[half_of(i)] = fmaxf(largest[half_of(i)], scores[i]);
    }
    float shrink[2];
#pragma unroll
    for (int half = 0; half < 2; half++) {
        largest[half] = fmaxf(largest[half], __shfl_xor_sync(ALL_LANES, largest[half], 1));
        largest[half] = fmaxf(largest[half], __shfl_xor_sync(ALL_LANES, largest[half], 2));
        shrink[half] = expf(running->largest[half] - largest[half]);
        running->largest[half] = largest[half];
        running->total[half] *= shrink[half];
    }
#pragma unroll
    for (int i = 0; i < TILE / 2; i++) {
        scores[i] = expf(scores[i] - largest[half_of(i)]);
        running->total[half_of(i)] += scores[i];
    }
#pragma unroll
    for (int i = 0; i < DIM / 2; i++) running->accumulators[i] *= shrink[half_of(i)];
}

// accumulators += weights V. The first product's accumulators are laid out as the second wants its
// first operand.
template <int DIM, int PITCH>
static __device__ void add_values(float *accumulators, const float *weights,
                                  const bf16 (*v_tile)[PITCH]) {
#pragma unroll
    for (int key = 0; key < TILE; key += SIDE) {
        const float *w = &weights[key / 2];
        uint32_t a[4] = {pack(w[0], w[1]), pack(w[2], w[3]), pack(w[4], w[5]), pack(w[6], w[7])};
#pragma unroll
        for (int d = 0; d < DIM; d += SIDE) {
            uint32_t v[4];
            load_b(v, v_tile, key, d);
            multiply_add(&accumulators[d / 2], a, v);
        }
    }
}

// Divides the accumulators by the weights of all four lanes.
template <int DIM>
static __device__ void normalize(Running<DIM> *running) {
    float share[2];
#pragma unroll
    for (int half = 0; half < 2; half++) {
        float total = running->total[half];
        total += __shfl_xor_sync(ALL_LANES, total, 1);
        total += __shfl_xor_sync(ALL_LANES, total, 2);
        share[half] = 1.0f / total;
    }
#pragma unroll
    for (int i = 0; i < DIM / 2; i++) running->accumulators[i] *= share[half_of(i)];
}

// A block has 64 queries, 16 for each warp, and takes them through the keys 64 at a time.
template <int DIM>
__global__ void __launch_bounds__(THREADS) tiled(Attention job) {
    __shared__ __align__(16) bf16 k_tile[TILE][DIM + 8];
    __shared__ __align__(16) bf16 v_tile[TILE][DIM + 8];
    int head_start = blockIdx.y * job.tokens;
    int top = blockIdx.x * TILE;
    int warp_top = threadIdx.x / WARP * SIDE;
    int keys = job.causal ? min(top + TILE, job.tokens) : job.tokens;

    // The queries pass through the keys' tile, and then stay in registers.
    uint32_t q[DIM / 4];
    copy_tile<TILE, DIM, THREADS>(k_tile, &job.q[(head_start + top) * DIM], job.tokens - top);
    __syncthreads();
#pragma unroll
    for (int d = 0; d < DIM; d += SIDE) load_a(&q[d / 4], k_tile, warp_top, d);

    Running<DIM> running;
    for (int start = 0; start < keys; start += TILE) {
        __syncthreads();
        copy_tile<TILE, DIM, THREADS>(k_tile, &job.k[(head_start + start) * DIM], keys - start);
        copy_tile<TILE, DIM, THREADS>(v_tile, &job.v[(head_start + start) * DIM], keys - start);
        __syncthreads();
        float scores[TILE / 2] = {};
        find_scores<DIM>(scores, q, k_tile);
        weigh(scores, &running, job, top + warp_top, start);
        add_values<DIM>(running.accumulators, scores, v_tile);
    }
    normalize(&running);
    int first = top + warp_top;
    if (first >= job.tokens) return;
    store_rows<DIM>(&job.out[(head_start + first) * DIM], running.accumulators, job.tokens - first);
}

void flash_mine(Attention job) {
    if (job.tokens == 0) return; // A grid of no blocks is an error.
    dim3 grid(ceil_div(job.tokens, TILE), job.heads);
    if (job.dim == 64) tiled<64><<<grid, THREADS>>>(job);
    if (job.dim == 128) tiled<128><<<grid, THREADS>>>(job);
    CHECK_LAST_CUDA_ERROR();
}
