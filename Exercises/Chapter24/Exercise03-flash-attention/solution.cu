// Attention on tensor cores. A block has 64 queries, 16 for each warp, and takes them through the
// keys 64 at a time. Scores, weights and accumulators never leave the warp's registers.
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
        bool is_hidden = key >= job.tokens || (job.causal && key > query);
        scores[i] = is_hidden ? -INFINITY : scores[i] * (1.0f / sqrtf(DIM));
        largest[half_of(i)] = fmaxf(largest[half_of(i)], scores[i]);
    }
    float shrink[2];
#pragma unroll
    for (int half = 0; half < 2; half++) {
        // Four lanes share a row, and must agree on its largest score.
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

// Load a tile of keys and of values, wait, use them, wait. PADDING is the unused elements after
// each row in shared memory.
template <int DIM, int PADDING>
__global__ void __launch_bounds__(THREADS, 3) tiled(Attention job) {
    __shared__ __align__(16) bf16 k_tile[TILE][DIM + PADDING];
    __shared__ __align__(16) bf16 v_tile[TILE][DIM + PADDING];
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
        __syncthreads(); // Every warp is done with what the tiles held.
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

static void launch(Attention job, void (*for_64)(Attention), void (*for_128)(Attention)) {
    if (job.tokens == 0) return;
    auto kernel = job.dim == 64 ? for_64 : for_128;
    kernel<<<dim3(ceil_div(job.tokens, TILE), job.heads), THREADS>>>(job);
    CHECK_LAST_CUDA_ERROR();
}

void flash_mma(Attention job) {
    launch(job, tiled<64, 0>, tiled<128, 0>);
}

// ldmatrix reads 16 bytes from each of 8 rows at a time, and rows of 128 or 256 bytes all start in
// the same bank. With 16 bytes more, the 8 cover all 32 banks.
void flash_padded(Attention job) {
    launch(job, tiled<64, 8>, tiled<128, 8>);
}

// The two tiles are never in use together, so each is filled while the other is read: the values
// arrive during the first product, and the next keys during the softmax and the second.
template <int DIM>
__global__ void __launch_bounds__(THREADS, 3) copying_ahead(Attention job) {
    __shared__ __align__(16) bf16 k_tile[TILE][DIM + 8];
    __shared__ __align__(16) bf16 v_tile[TILE][DIM + 8];
    int head_start = blockIdx.y * job.tokens;
    int top = blockIdx.x * TILE;
    int warp_top = threadIdx.x / WARP * SIDE;
    int keys = job.causal ? min(top + TILE, job.tokens) : job.tokens;

    uint32_t q[DIM / 4];
    start_copy<TILE, DIM, THREADS>(v_tile, &job.q[(head_start + top) * DIM], job.tokens - top);
    finish_copies();
    start_copy<TILE, DIM, THREADS>(k_tile, &job.k[head_start * DIM], keys);
#pragma unroll
    for (int d = 0; d < DIM; d += SIDE) load_a(&q[d / 4], v_tile, warp_top, d);

    Running<DIM> running;
    for (int start = 0; start < keys; start += TILE) {
        finish_copies(); // The keys are here, and every warp is done with the values' tile.
        start_copy<TILE, DIM, THREADS>(v_tile, &job.v[(head_start + start) * DIM], keys - start);
        float scores[TILE / 2] = {};
        find_scores<DIM>(scores, q, k_tile);

        finish_copies(); // The values are here, and every warp is done with the keys' tile.
        int next = start + TILE;
        if (next < keys) {
            start_copy<TILE, DIM, THREADS>(k_tile, &job.k[(head_start + next) * DIM], keys - next);
        }
        weigh(scores, &running, job, top + warp_top, start);
        add_values<DIM>(running.accumulators, scores, v_tile);
    }
    normalize(&running);
    int first = top + warp_top;
    if (first >= job.tokens) return;
    store_rows<DIM>(&job.out[(head_start + first) * DIM], running.accumulators, job.tokens - first);
}

void flash_cp_async(Attention job) {
    launch(job, copying_ahead<64>, copying_ahead<128>);
}
