// Beyond the book: a pass merges four runs, so there are half as many trips through global memory.
// A block does two levels of merging in shared memory between loading its tile and storing it.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cuda_pipeline.h>

// An odd share puts the lanes of a warp in different banks when they store their keys.
enum { THREADS = 256, SHARE = 33, BLOCKS_PER_SM = 5 };
enum { WAYS = 4, SEARCH_THREADS = 32 };

// A tile is a little smaller than its room in shared memory, so that each of its two pairs of runs
// can be padded to whole shares. The padding is the largest key, which sorts to the end.
enum { ROOM = THREADS * SHARE, TILE = (ROOM - SHARE + 1) / 32 * 32 };
static constexpr uint32_t PADDING = UINT32_MAX;

// Two runs that lie back to back in shared memory: the keys rise from `start` to `peak`, and fall
// from there to `end`. A merge takes keys from both ends, and needs no bounds checks: when one run
// is used up, what follows it is the other's largest key.
struct Pair {
    int start, peak, end;
};

// This thread's share of the merged pair. Equal keys may change places, which cannot be seen.
static __device__ void merge_share(const uint32_t *tile, Pair pair, uint32_t *keys) {
    // The earlier threads leave `unmerged` keys in the middle. A co-rank search finds the first.
    int unmerged = pair.end - (int)threadIdx.x * SHARE;
    int i = max(pair.start, pair.peak - unmerged);
    int high = min(pair.peak, pair.end - unmerged);
    while (i < high) {
        int middle = (i + high) >> 1;
        if (tile[middle] <= tile[middle + unmerged]) {
            i = middle + 1;
        } else {
            high = middle;
        }
    }

    const uint32_t *front = tile + i;
    uint32_t left = front[0];
    uint32_t right = front[unmerged - 1];
#pragma unroll
    for (int k = 0; k < SHARE - 1; k++) {
        bool take_left = left <= right;
        keys[k] = min(left, right);
        uint32_t next = *(take_left ? ++front : front + (unmerged - 2 - k));
        left = take_left ? next : left;
        right = take_left ? right : next;
    }
    keys[SHARE - 1] = min(left, right);
}

// Stores this thread's share of a merged run as the rising or the falling half of the next pair.
static __device__ void store_share(uint32_t *tile, Pair next, const uint32_t *keys) {
    int place = (int)threadIdx.x * SHARE;
    int direction = place < next.peak ? 1 : -1;
    if (direction < 0) place = next.end - 1 - (place - next.peak);
    __syncthreads(); // Nobody reads the old keys any more.
#pragma unroll
    for (int k = 0; k < SHARE; k++) tile[place + direction * k] = keys[k];
    __syncthreads();
}

// A thread's keys are consecutive. Going through shared memory once more coalesces their stores.
static __device__ void store_tile(uint32_t *tile, const uint32_t *keys, uint32_t *out, int count) {
    store_share(tile, Pair{0, ROOM, ROOM}, keys);
    int t = threadIdx.x;
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        if (k * THREADS < count - t) out[t + k * THREADS] = tile[t + k * THREADS];
    }
}

// Batcher's odd-even merge sort. Once the loops are unrolled, only the exchanges are left, and
// their indices are constants, so the keys stay in registers.
static __device__ void sort_registers(uint32_t *keys) {
#pragma unroll
    for (int level = 0; level < 6; level++) {
#pragma unroll
        for (int stage = 0; stage <= level; stage++) {
            int distance = 1 << (level - stage);
#pragma unroll
            for (int k = 0; k < SHARE; k++) {
                int other = k + distance;
                bool same_pair = k >> (level + 1) == other >> (level + 1);
                if (other >= SHARE || !same_pair || k / distance % 2 != (stage > 0)) continue;
                uint32_t smaller = min(keys[k], keys[other]);
                keys[other] = max(keys[k], keys[other]);
                keys[k] = smaller;
            }
        }
    }
}

__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, BLOCKS_PER_SM))
    sort_tiles(const uint32_t *in, uint32_t *out, int n) {
    __shared__ uint32_t tile[ROOM];
    int t = threadIdx.x;
    int first = blockIdx.x * TILE;
    int count = min(n - first, (int)TILE);
    in += first + t;
    uint32_t keys[SHARE];
#pragma unroll
    for (int k = 0; k < SHARE; k++) keys[k] = k * THREADS < count - t ? in[k * THREADS] : PADDING;
    sort_registers(keys);

#pragma unroll 1
    for (int team = 1; team < THREADS; team *= 2) { // So many threads hold one run.
        int start = (t & -2 * team) * SHARE;
        Pair pair = {start, start + team * SHARE, start + 2 * team * SHARE};
        store_share(tile, pair, keys);
        merge_share(tile, pair, keys);
    }
    store_tile(tile, keys, out + first, count);
}

// Places in the array, one in each of the four runs that a pass merges into one.
struct __align__(16) Cut {
    int at[WAYS];
};

// Where the four runs around place `i` end. At the end of the array they may be short, or empty.
static __device__ Cut run_ends(int i, int width, int n) {
    Cut ends;
    size_t first_run = i / width / WAYS * WAYS;
#pragma unroll
    for (int way = 0; way < WAYS; way++) {
        ends.at[way] = (int)min((first_run + way + 1) * width, (size_t)n);
    }
    return ends;
}

// The co-rank for four runs: where in each a tile of the output begins. Look `step` keys ahead in
// every run. At most 4 * (step - 1) keys go before the smallest of the four, so as long as more
// than that remain to be skipped, its run can skip `step`. Ties go to the earlier run.
__global__ void find_cuts(const uint32_t *in, Cut *cuts, int tiles, int width, int n) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile >= tiles) return;
    Cut ends = run_ends(tile * TILE, width, n);
    int start = tile * TILE / width / WAYS * WAYS * width;
    Cut cut = {{start, ends.at[0], ends.at[1], ends.at[2]}};
    for (int remaining = tile * TILE - start; remaining > 0;) {
        // With a power of two, neighbouring tiles probe the same keys, and find them in the cache.
        int step = 1 << (31 - __clz((remaining + WAYS - 1) / WAYS));
        uint64_t smallest = UINT64_MAX;
#pragma unroll
        for (int way = 0; way < WAYS; way++) {
            int probe = cut.at[way] + step - 1;
            uint64_t ahead = probe < ends.at[way] ? (uint64_t)in[probe] * WAYS + way : UINT64_MAX;
            smallest = min(smallest, ahead);
        }
#pragma unroll
        for (int way = 0; way < WAYS; way++)
            cut.at[way] += (int)(smallest % WAYS) == way ? step : 0;
        remaining -= step;
    }
    cuts[tile] = cut;
}

// Starts to copy two pieces of runs into a pair, and pads the gap between them. The copies do not
// pass through registers, so all of a tile's can be under way at once.
static __device__ Pair load_pair(uint32_t *tile, int start, int end, const uint32_t *rising,
                                 int rising_count, const uint32_t *falling, int falling_count) {
    int t = threadIdx.x;
    for (int i = t; i < rising_count; i += THREADS) {
        __pipeline_memcpy_async(&tile[start + i], &rising[i], sizeof(uint32_t));
    }
    for (int i = t; i < falling_count; i += THREADS) {
        __pipeline_memcpy_async(&tile[end - 1 - i], &falling[i], sizeof(uint32_t));
    }
    int peak = end - falling_count;
    for (int i = start + rising_count + t; i < peak; i += THREADS) tile[i] = PADDING;
    return Pair{start, peak, end};
}

__global__ void __launch_bounds__(THREADS, blocks_that_fit(THREADS, BLOCKS_PER_SM))
    merge_four(const uint32_t *in, uint32_t *out, const Cut *cuts, int width, int n) {
    __shared__ uint32_t tile[ROOM];
    int first = blockIdx.x * TILE;
    Cut from = cuts[blockIdx.x];
    Cut to = run_ends(first, width, n);
    if (first + TILE < to.at[WAYS - 1]) to = cuts[blockIdx.x + 1];
    int counts[WAYS];
#pragma unroll
    for (int way = 0; way < WAYS; way++) counts[way] = to.at[way] - from.at[way];

    int border = (counts[0] + counts[1] + SHARE - 1) / SHARE * SHARE;
    Pair lower = load_pair(tile, 0, border, in + from.at[0], counts[0], in + from.at[1], counts[1]);
    Pair upper =
        load_pair(tile, border, ROOM, in + from.at[2], counts[2], in + from.at[3], counts[3]);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();

    uint32_t keys[SHARE];
    merge_share(tile, (int)threadIdx.x * SHARE < border ? lower : upper, keys);
    Pair both = {0, border, ROOM};
    store_share(tile, both, keys);
    merge_share(tile, both, keys);
    store_tile(tile, keys, out + first, min(n - first, (int)TILE));
}

void sort_tuned(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t * /*table*/, size_t n,
                int /*block*/) {
    if (n == 0) return;
    int tiles = (int)ceil_div(n, TILE);
    Cut *cuts = (Cut *)tuned_workspace(tiles * sizeof(Cut));

    // Passes go to and fro between two arrays, and the last must write to `out`.
    uint32_t *runs = out;
    for (size_t width = TILE; width < n; width *= WAYS) runs = runs == out ? spare : out;
    sort_tiles<<<tiles, THREADS>>>(in, runs, (int)n);
    for (size_t width = TILE; width < n; width *= WAYS) {
        uint32_t *to = runs == out ? spare : out;
        find_cuts<<<ceil_div(tiles, SEARCH_THREADS), SEARCH_THREADS>>>(runs, cuts, tiles, width, n);
        merge_four<<<tiles, THREADS>>>(runs, to, cuts, width, n);
        runs = to;
    }
    CHECK_LAST_CUDA_ERROR();
}
