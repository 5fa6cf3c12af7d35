// The path for every GPU with bfloat16, and the choice between it and Hopper's.
//
// In `cp-async`, a fragment of K or V is loaded from shared memory for a single product, and those
// loads set the pace. Here a warp has two strips of 16 queries, so that each serves two.
#include "softmax.cuh"
#include "utils.cuh"

constexpr int WARPS = 4;
constexpr int STRIPS = 2;
constexpr int BAND = 8;
constexpr int THREADS = WARPS * WARP;
constexpr int QUERIES = WARPS * STRIPS * SIDE;

// The keys of a tile. The accumulators of 128 columns leave too few registers for the scores of 64.
template <int DIM>
constexpr int KEYS = DIM == 128 ? 48 : 64;

// No registers are left for the queries, so they stay here too.
template <int DIM>
struct Tiles {
    bf16 q[QUERIES][DIM + 8];
    bf16 k[KEYS<DIM>][DIM + 8];
    bf16 v[KEYS<DIM>][DIM + 8];
};

template <int DIM>
static __device__ void find_scores(float (&scores)[STRIPS][KEYS<DIM> / 2], const Tiles<DIM> *tiles,
                                   int warp_top) {
#pragma unroll
    for (int d = 0; d < DIM; d += SIDE) {
        uint32_t q[STRIPS][4];
#pragma unroll
        for (int s = 0; s < STRIPS; s++) load_a(q[s], tiles->q, warp_top + s * SIDE, d);
#pragma unroll
        for (int key = 0; key < KEYS<DIM>; key += SIDE) {
            uint32_t k[4];
            load_b_transposed(k, tiles->k, key, d);
#pragma unroll
            for (int s = 0; s < STRIPS; s++) multiply_add(&scores[s][key / 2], q[s], k);
        }
    }
}

template <int DIM>
static __device__ void add_values(float (&accumulators)[STRIPS][DIM / 2],
                                  const float (&weights)[STRIPS][KEYS<DIM> / 2],
                                  const Tiles<DIM> *tiles) {
#pragma unroll
    for (int key = 0; key < KEYS<DIM>; key += SIDE) {
        uint32_t a[STRIPS][4];
#pragma unroll
        for (int s = 0; s < STRIPS; s++) round_to_operands<8>(a[s], &weights[s][key / 2]);
#pragma unroll
        for (int d = 0; d < DIM; d += SIDE) {
            uint32_t v[4];
            load_b(v, tiles->v, key, d);
#pragma unroll
            for (int s = 0; s < STRIPS; s++) multiply_add(&accumulators[s][d / 2], a[s], v);
        }
    }
}

// Under the mask the last queries have the most keys, so their blocks start first, and short ones
// fill the gaps at the end. That order holds within a band of heads, whose keys stay in L2.
static __device__ void find_queries(const Attention &job, int *head, int *top) {
    int down = (job.tokens + QUERIES - 1) / QUERIES;
    int first_head = blockIdx.x / (BAND * down) * BAND;
    int heads = min(job.heads - first_head, BAND);
    int number = blockIdx.x % (BAND * down);
    *head = first_head + number % heads;
    *top = (down - 1 - number / heads) * QUERIES;
}

// An SM holds two blocks, so one can multiply while the other is in its softmax.
template <int DIM>
__global__ void __launch_bounds__(THREADS, 2) two_strips(Attention job) {
    extern __shared__ __align__(16) char memory[];
    Tiles<DIM> *tiles = (Tiles<DIM> *)memory;
    int head = 0;
    int top = 0;
    find_queries(job, &head, &top);
    int head_start = head * job.tokens;
    int warp_top = threadIdx.x / WARP * STRIPS * SIDE;
    int keys = job.causal ? min(top + QUERIES, job.tokens) : job.tokens;
    int seen_by_all = job.causal ? top : job.tokens;
    start_copy<QUERIES, DIM, THREADS>(tiles->q, &job.q[(head_start + top) * DIM], job.tokens - top);
    start_copy<KEYS<DIM>, DIM, THREADS>(tiles->k, &job.k[head_start * DIM], keys);

    Softmax<DIM> softmax[STRIPS];
    float accumulators[STRIPS][DIM / 2] = {};
    for (int start = 0; start < keys; start += KEYS<DIM>) {
        finish_copies();
        start_copy<KEYS<DIM>, DIM, THREADS>(tiles->v, &job.v[(head_start + start) * DIM],
                                            keys - start);
        float scores[STRIPS][KEYS<DIM> / 2] = {};
        find_scores(scores, tiles, warp_top);

        finish_copies();
        int next = start + KEYS<DIM>;
        if (next < keys) {
            start_copy<KEYS<DIM>, DIM, THREADS>(tiles->k, &job.k[(head_start + next) * DIM],
                                                keys - next);
        }
        if (next > seen_by_all) { // Only the last few tiles pay for the mask.
#pragma unroll
            for (int s = 0; s < STRIPS; s++)
                hide_keys(scores[s], job, top + warp_top + s * SIDE, start);
        }
#pragma unroll
        for (int s = 0; s < STRIPS; s++) {
            softmax[s].weigh(scores[s]);
            softmax[s].rescale(accumulators[s]);
        }
        add_values(accumulators, scores, tiles);
    }
#pragma unroll
    for (int s = 0; s < STRIPS; s++) {
        int first = top + warp_top + s * SIDE;
        if (first >= job.tokens) return;
        softmax[s].normalize(accumulators[s]);
        store_rows<DIM>(&job.out[(head_start + first) * DIM], accumulators[s], job.tokens - first);
    }
}

// A kernel has to ask for more than 48 KiB of shared memory.
template <int DIM>
static void launch(Attention job) {
    CHECK_CUDA(cudaFuncSetAttribute(two_strips<DIM>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(Tiles<DIM>)));
    size_t blocks = ceil_div(job.tokens, QUERIES) * job.heads;
    two_strips<DIM><<<blocks, THREADS, sizeof(Tiles<DIM>)>>>(job);
    CHECK_LAST_CUDA_ERROR();
}

void flash_portable(Attention job) {
    if (job.tokens == 0) return;
    if (job.dim == 64) launch<64>(job);
    if (job.dim == 128) launch<128>(job);
}

// The build defines WITH_HOPPER where nvcc is new enough to compile hopper.cu.
void flash_tuned(Attention job) {
#ifdef WITH_HOPPER
    if (job.tokens > 0 && device_attribute(cudaDevAttrComputeCapabilityMajor) == 9) {
        flash_on_hopper(job);
        return;
    }
#endif
    flash_portable(job);
}
