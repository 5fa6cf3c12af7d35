// Beyond the book: a first launch finds roughly where each tile's inputs begin, and a second merges
// one tile a block. The searches in shared memory, which every thread makes anyway, do the rest.
#include "early_launch.cuh"
#include "solution.h"
#include "workspace.h"

#include <cuda_pipeline.h>

// An odd share puts the lanes of a warp in different banks when they store their results.
enum { THREADS = 512, SHARE = 15, BLOCKS_PER_SM = 4, TILE = THREADS * SHARE };

// A split is a co-rank, rounded down to a multiple of GRAIN. A team of lanes searches for each.
enum { GRAIN = TILE / 8, TEAM = 8, SEARCH_THREADS = 128 };
static_assert(TILE % GRAIN == 0 && GRAIN % 4 == 0, "pieces must start at multiples of 16 bytes");

// key_of(from_a) <= key_of(from_b), in one operation fewer.
static __device__ bool goes_first(unsigned from_a, unsigned from_b) {
    return from_a <= (from_b | ((1u << TAG_BITS) - 1));
}

// The time of a search is that of its rounds, each of which waits for memory. So a round cuts the
// range into TEAM parts at once, and the search stops early. All tiles probe at multiples of the
// same steps, so most probes find their values in the cache.
__global__ void find_splits(const unsigned *a, int m, const unsigned *b, int n, int *splits,
                            int tiles, int first_step) {
    int tile = (blockIdx.x * blockDim.x + threadIdx.x) / TEAM;
    int member = threadIdx.x % TEAM;
    unsigned team_mask = ((1u << TEAM) - 1) << (threadIdx.x % 32 - member);
    int k = tile < tiles ? tile * TILE : m + n;
    int low = max(0, k - n);
    int high = min(k, m);

    int split = 0;
    for (int step = first_step; step >= GRAIN; step /= TEAM) {
        // Is the co-rank at least `guess`? The first member's guess is known to be.
        long long guess = split + (long long)member * step;
        bool reached =
            member > 0 && guess <= high && (guess <= low || goes_first(a[guess - 1], b[k - guess]));
        split += step * __popc(__ballot_sync(0xffffffffu, reached) & team_mask);
    }
    if (member == 0 && tile <= tiles) splits[tile] = split;
}

// How many of the first k outputs come from a.
static __device__ int co_rank(const unsigned *a, int m, const unsigned *b, int n, int k) {
    int low = max(0, k - n);
    int high = min(k, m);
    while (low < high) {
        int middle = (low + high) >> 1;
        if (goes_first(a[middle], b[k - 1 - middle])) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Starts to copy `count` values into shared memory, 16 bytes at a time and not through registers.
// The rest of `room` gets zeros, because a merge reads ahead of what it uses.
static __device__ void load_piece(unsigned *to, const unsigned *from, int count, int room) {
    int t = threadIdx.x;
#pragma unroll 1
    for (int i = 4 * t; i + 4 <= count; i += 4 * THREADS) {
        __pipeline_memcpy_async(&to[i], &from[i], sizeof(uint4));
    }
    int rest = count / 4 * 4 + t;
    if (rest < room) to[rest] = rest < count ? from[rest] : 0;
}

// A thread's results are consecutive. Going through shared memory again coalesces their stores.
static __device__ void store_tile(unsigned *tile, const unsigned *held, unsigned *out, int count) {
    int t = threadIdx.x;
    __syncthreads(); // Nobody reads the inputs any more.
#pragma unroll
    for (int k = 0; k < SHARE; k++) tile[t * SHARE + k] = held[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < (SHARE + 3) / 4; k++) {
        int i = t + k * THREADS;
        if (i < count / 4) ((uint4 *)out)[i] = ((const uint4 *)tile)[i];
    }
    if (t < count % 4) out[count - 1 - t] = tile[count - 1 - t];
}

__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, BLOCKS_PER_SM))
    merge_tiles(const unsigned *a, int m, const unsigned *b, int n, unsigned *out,
                const int *splits) {
    __shared__ __align__(16) unsigned tile[TILE + 2 * GRAIN + SHARE + 4];
    int first = blockIdx.x * TILE;
    int count = min(m + n - first, (int)TILE);

    wait_for_earlier_kernels(); // The GPU prepares this launch while find_splits still runs.
    // The true co-ranks are up to GRAIN above the splits. So the block may need that much more at
    // the end of its piece of a, and at the start of its piece of b.
    int a_first = splits[blockIdx.x];
    int next_split = splits[blockIdx.x + 1];
    int a_count = min(next_split - a_first + GRAIN, m - a_first);
    int b_first = max(first - a_first - GRAIN, 0);
    int b_count = min(first + count - next_split, n) - b_first;
    int b_start = (a_count + 3) / 4 * 4;
    load_piece(tile, a + a_first, a_count, b_start);
    load_piece(tile + b_start, b + b_first, b_count, b_count + SHARE + 1);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();

    // This thread's first output, counted from the start of the two pieces.
    int rank = first - a_first - b_first + min((int)threadIdx.x * SHARE, count);
    int i = co_rank(tile, a_count, tile + b_start, b_count, rank);
    int j = b_start + rank - i;
    unsigned next_a = tile[i];
    unsigned next_b = tile[j];
    unsigned held[SHARE];
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        bool take_a = i < a_count && (j >= b_start + b_count || goes_first(next_a, next_b));
        held[k] = take_a ? next_a : next_b;
        unsigned refill = tile[take_a ? ++i : ++j];
        next_a = take_a ? refill : next_a;
        next_b = take_a ? next_b : refill;
    }
    store_tile(tile, held, out + first, count);
}

void merge_tuned(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int /*block*/) {
    if (m + n == 0) return;
    int tiles = (int)ceil_div(m + n, TILE);
    int *splits = (int *)tuned_workspace((tiles + 1) * sizeof(int));
    int first_step = GRAIN;
    while (first_step <= m / TEAM) first_step *= TEAM;
    size_t search_blocks = ceil_div(tiles + 1, SEARCH_THREADS / TEAM);
    find_splits<<<search_blocks, SEARCH_THREADS>>>(a, m, b, n, splits, tiles, first_step);
    CHECK_LAST_CUDA_ERROR();
    launch_early(merge_tiles, tiles, THREADS, a, m, b, n, out, splits);
}
