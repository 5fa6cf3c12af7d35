// Beyond the book: all searches in global memory first, then one tile a block and no more waiting.
#include "solution.h"
#include "workspace.h"

// An odd share puts the lanes of a warp in different banks when they store their results.
enum { THREADS = 512, SHARE = 15, TILE = THREADS * SHARE };
enum { SEARCH_THREADS = 64 };

// key_of(from_a) <= key_of(from_b), in one operation fewer.
static __device__ bool goes_first(unsigned from_a, unsigned from_b) {
    return from_a <= (from_b | ((1u << TAG_BITS) - 1));
}

// How many of the first k outputs come from a.
static __device__ int co_rank(const unsigned *a, int m, const unsigned *b, int n, int k) {
    int low = max(0, k - n);
    int high = min(k, m);
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (goes_first(a[middle], b[k - 1 - middle])) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// A search is some 25 loads, each waiting for the last. Here all tiles wait at the same time.
__global__ void find_splits(const unsigned *a, int m, const unsigned *b, int n, int *splits,
                            int tiles) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile > tiles) return;
    splits[tile] = co_rank(a, m, b, n, tile < tiles ? tile * TILE : m + n);
}

// The tile holds exactly the values that this block merges: its part of a, then its part of b.
template <bool WHOLE>
static __device__ void merge_tile(unsigned *tile, const unsigned *a, int from_a, const unsigned *b,
                                  int count, unsigned *out) {
    int t = threadIdx.x;
    unsigned held[SHARE];
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        int i = t + k * THREADS;
        held[k] = WHOLE || i < count ? *(i < from_a ? &a[i] : &b[i - from_a]) : 0;
    }
#pragma unroll
    for (int k = 0; k < SHARE; k++) tile[t + k * THREADS] = held[k];
    if (t < SHARE + 1) tile[TILE + t] = 0; // A merge reads ahead of what it uses.
    __syncthreads();

    int first = min(t * SHARE, count);
    int i = co_rank(tile, from_a, tile + from_a, count - from_a, first);
    int j = from_a + first - i;
    unsigned next_a = tile[i];
    unsigned next_b = tile[j];
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        bool take_a = i < from_a && (j >= count || goes_first(next_a, next_b));
        held[k] = take_a ? next_a : next_b;
        unsigned refill = tile[take_a ? ++i : ++j];
        next_a = take_a ? refill : next_a;
        next_b = take_a ? next_b : refill;
    }
    __syncthreads();

    // A thread's results are consecutive. Going through the tile again coalesces their stores.
#pragma unroll
    for (int k = 0; k < SHARE; k++) tile[t * SHARE + k] = held[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        if (WHOLE || t + k * THREADS < count) out[t + k * THREADS] = tile[t + k * THREADS];
    }
}

__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, 4))
    merge_tiles(const unsigned *a, const unsigned *b, unsigned *out, int total, const int *splits) {
    __shared__ unsigned tile[TILE + SHARE + 1];
    int first = blockIdx.x * TILE;
    int a_first = splits[blockIdx.x];
    int from_a = splits[blockIdx.x + 1] - a_first;
    a += a_first;
    b += first - a_first;
    if (total - first >= TILE) {
        merge_tile<true>(tile, a, from_a, b, TILE, out + first);
    } else {
        merge_tile<false>(tile, a, from_a, b, total - first, out + first);
    }
}

void merge_tuned(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int /*block*/) {
    if (m + n == 0) return;
    int tiles = (int)ceil_div(m + n, TILE);
    int *splits = (int *)tuned_workspace((tiles + 1) * sizeof(int));
    find_splits<<<ceil_div(tiles + 1, SEARCH_THREADS), SEARCH_THREADS>>>(a, m, b, n, splits, tiles);
    merge_tiles<<<tiles, THREADS>>>(a, b, out, m + n, splits);
    CHECK_LAST_CUDA_ERROR();
}
