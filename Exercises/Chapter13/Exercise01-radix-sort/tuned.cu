// Beyond the book: four passes of 8 bits, each of which reads and writes every key once.
// The method is Adinets and Merrill's Onesweep (2022).
#include "solution.h"
#include "utils.cuh"
#include "warp_scan.cuh"
#include "workspace.h"

enum { PASSES = 4, DIGITS = 256 };
enum {
    THREADS = DIGITS,
    SHARE = 28,
    BLOCKS_PER_SM = 3,
    WARPS = THREADS / 32,
    TILE = THREADS * SHARE
};
enum { COUNT_THREADS = 512, COPIES = 8 }; // Copies of a counter spare it most bank conflicts.

// Cleared before each sort, and followed in memory by a status for each tile and digit.
struct Board {
    unsigned totals[PASSES][DIGITS];
    unsigned tickets[32];
};

// A status is a count in 30 bits under a kind in 2. The kinds move on by 2 with each pass, so that
// the running totals which one pass leaves read as NOTHING_YET in the next.
enum { NOTHING_YET, OWN_TOTAL, RUNNING_TOTAL, COUNT_MASK = (1 << 30) - 1 };

static __device__ unsigned status_of(int pass, unsigned kind, unsigned count) {
    return (kind + 2 * pass) << 30 | (count & COUNT_MASK);
}

static __device__ unsigned digit_of(uint32_t key, int pass) {
    return __byte_perm(key, 0, 0x4440 + pass);
}

// How often a digit occurs does not depend on the order, so one read counts for all four passes.
__global__ void count_digits(const uint32_t *__restrict__ keys, size_t n, Board *board) {
    __shared__ unsigned counts[PASSES * DIGITS][COPIES];
    int t = threadIdx.x;
    for (int i = t; i < PASSES * DIGITS * COPIES; i += COUNT_THREADS) ((unsigned *)counts)[i] = 0;
    __syncthreads();
    auto count = [&](uint32_t key) {
#pragma unroll
        for (int pass = 0; pass < PASSES; pass++) {
            atomicAdd(&counts[pass * DIGITS + digit_of(key, pass)][t % COPIES], 1u);
        }
    };
    size_t first = (size_t)blockIdx.x * COUNT_THREADS + t;
    if (first < n % 4) count(keys[n - 1 - first]);
#pragma unroll 2
    for (size_t i = first; i < n / 4; i += (size_t)gridDim.x * COUNT_THREADS) {
        uint4 four = ((const uint4 *)keys)[i];
        count(four.x);
        count(four.y);
        count(four.z);
        count(four.w);
    }
    __syncthreads();
    for (int i = t; i < PASSES * DIGITS; i += COUNT_THREADS) {
        unsigned sum = 0;
        for (int copy = 0; copy < COPIES; copy++) sum += counts[i][copy];
        atomicAdd(&board->totals[i / DIGITS][i % DIGITS], sum);
    }
}

// The sum of the values of all lower threads. The whole block calls it.
static __device__ unsigned sum_below(unsigned value) {
    __shared__ unsigned warp_sums[WARPS];
    int t = threadIdx.x;
    unsigned sum = scan_warp(value);
    if (t % 32 == 31) warp_sums[t / 32] = sum;
    __syncthreads();
#pragma unroll
    for (int warp = 0; warp < WARPS - 1; warp++) sum += warp < t / 32 ? warp_sums[warp] : 0;
    return sum - value;
}

__global__ void __launch_bounds__(DIGITS) totals_to_starts(Board *board) {
    unsigned *total = &board->totals[blockIdx.x][threadIdx.x];
    *total = sum_below(*total);
}

// The lanes that hold the same digit: one vote for each bit strikes out those that differ in it.
static __device__ unsigned peers_of(unsigned digit) {
    unsigned peers = 0xffffffffu;
#pragma unroll
    for (int bit = 1; bit < DIGITS; bit *= 2) {
        // The lanes that agree on this bit, in fewer instructions than the compiler finds for
        // `votes = __ballot_sync(0xffffffffu, digit & bit), alike = digit & bit ? votes : ~votes`.
        unsigned alike = 0;
        asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                     "vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                     : "=r"(alike)
                     : "r"(digit & bit));
        peers &= alike;
    }
    return peers;
}

// How many keys of this thread's digit the earlier tiles hold.
static __device__ unsigned look_back(volatile unsigned *status, int pass, int tile) {
    unsigned before = 0;
    for (int back = 1; back <= tile; back++) {
        unsigned seen = 0;
        do {
            seen = status[-back * DIGITS] - status_of(pass, NOTHING_YET, 0);
        } while (seen >> 30 == NOTHING_YET);
        before += seen & COUNT_MASK;
        if (seen >> 30 == RUNNING_TOTAL) break;
    }
    return before;
}

// A warp owns SHARE consecutive runs of 32 keys. Thread d also keeps the books of digit d.
template <int PASS>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    sweep(const uint32_t *__restrict__ in, uint32_t *__restrict__ out, int n, Board *board) {
    __shared__ unsigned cursors[WARPS][DIGITS];
    __shared__ uint32_t sorted[TILE];
    __shared__ int shifts[DIGITS];
    __shared__ int tile;
    int t = threadIdx.x;
    int lane = t % 32;
    unsigned *cursor = cursors[t / 32];
    if (t == 0) tile = (int)atomicAdd(&board->tickets[PASS], 1u);
    for (int digit = lane; digit < DIGITS; digit += 32) cursor[digit] = 0;
    __syncthreads();

    // The last tile is filled up with the largest key, which sorts to its end.
    int count = min(n - tile * TILE, (int)TILE);
    int first = t / 32 * 32 * SHARE + lane;
    in += tile * TILE;
    uint32_t keys[SHARE];
#pragma unroll
    for (int k = 0; k < SHARE; k++) keys[k] = first + 32 * k < count ? in[first + 32 * k] : ~0u;
#pragma unroll
    for (int k = 0; k < SHARE; k++) atomicAdd(&cursor[digit_of(keys[k], PASS)], 1u);
    __syncthreads();

    // The counts are published before the long part, so that later tiles seldom wait for them.
    volatile unsigned *status = (unsigned *)(board + 1) + tile * DIGITS + t;
    unsigned total = 0;
    for (int warp = 0; warp < WARPS; warp++) total += cursors[warp][t];
    *status = status_of(PASS, OWN_TOTAL, total);
    unsigned start = sum_below(total);
    unsigned next = start;
    for (int warp = 0; warp < WARPS; warp++) {
        unsigned in_warp = cursors[warp][t];
        cursors[warp][t] = next;
        next += in_warp;
    }
    __syncthreads();

    // Keys with one digit keep their order: by warp, then by run, then by lane.
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        unsigned digit = digit_of(keys[k], PASS);
        unsigned peers = peers_of(digit);
        unsigned place = cursor[digit] + __popc(peers & ((1u << lane) - 1));
        __syncwarp();
        if (peers >> lane == 1) cursor[digit] = place + 1;
        __syncwarp();
        sorted[place] = keys[k];
    }

    unsigned before = look_back(status, PASS, tile);
    *status = status_of(PASS, RUNNING_TOTAL, before + total);
    shifts[t] = (int)(board->totals[PASS][t] + before - start);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        int i = t + k * THREADS;
        uint32_t key = sorted[i];
        if (i < count) out[shifts[digit_of(key, PASS)] + i] = key;
    }
}

void sort_tuned(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t * /*table*/, size_t n,
                int /*block*/) {
    if (n == 0) return;
    size_t tiles = ceil_div(n, TILE);
    size_t bytes = sizeof(Board) + tiles * DIGITS * sizeof(unsigned);
    Board *board = (Board *)tuned_workspace(bytes);
    CHECK_CUDA(cudaMemsetAsync(board, 0, bytes));
    count_digits<<<min(tiles, (size_t)resident_blocks(COUNT_THREADS)), COUNT_THREADS>>>(in, n,
                                                                                        board);
    totals_to_starts<<<PASSES, DIGITS>>>(board);
    sweep<0><<<tiles, THREADS>>>(in, spare, (int)n, board);
    sweep<1><<<tiles, THREADS>>>(spare, out, (int)n, board);
    sweep<2><<<tiles, THREADS>>>(out, spare, (int)n, board);
    sweep<3><<<tiles, THREADS>>>(spare, out, (int)n, board);
    CHECK_LAST_CUDA_ERROR();
}
