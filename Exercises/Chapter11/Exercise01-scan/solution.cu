// The scan ladder. A block scans one tile of the input. The first four steps make that cheaper,
// and the last two change how a tile learns the sum of everything before it.
#include "solution.h"
#include "utils.cuh"
#include "warp_scan.cuh"

// Scans each tile on its own, and leaves the tile's total in sums[blockIdx.x]. `in` may be `out`.
typedef void TileKernel(const unsigned *in, unsigned *out, unsigned *sums, size_t n);

// `sums` has been scanned, so sums[b] is all that tile b + 1 lacks. Tile 0 lacks nothing.
__global__ void add_offsets(unsigned *out, const unsigned *sums, size_t n, unsigned tile_size) {
    size_t start = (size_t)(blockIdx.x + 1) * tile_size;
    unsigned offset = sums[blockIdx.x];
    for (unsigned k = threadIdx.x; k < tile_size && start + k < n; k += blockDim.x) {
        out[start + k] += offset;
    }
}

// The tiles' totals are a shorter array that needs a scan too, until one tile holds them all.
static void scan_in_levels(TileKernel *kernel, unsigned tile_size, size_t shared_bytes,
                           const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block) {
    if (n == 0) return;
    size_t tiles = ceil_div(n, tile_size);
    kernel<<<tiles, block, shared_bytes>>>(in, out, sums, n);
    if (tiles > 1) {
        scan_in_levels(kernel, tile_size, shared_bytes, sums, sums, sums + tiles, tiles, block);
        add_offsets<<<tiles - 1, block>>>(out, sums, n, tile_size);
    }
    CHECK_LAST_CUDA_ERROR();
}

// After the round with stride s, each place holds the sum of the 2s inputs that end there.
// A place is read by one thread and written by another, so a round needs two barriers.
__global__ void kogge_stone(const unsigned *in, unsigned *out, unsigned *sums, size_t n) {
    extern __shared__ unsigned tile[];
    unsigned t = threadIdx.x;
    size_t i = (size_t)blockIdx.x * blockDim.x + t;

    tile[t] = i < n ? in[i] : 0;
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        unsigned left = t >= stride ? tile[t - stride] : 0;
        __syncthreads();
        tile[t] += left;
    }
    if (i < n) out[i] = tile[t];
    if (t == blockDim.x - 1) sums[blockIdx.x] = tile[t];
}

void scan_kogge_stone(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block) {
    scan_in_levels(kogge_stone, block, block * sizeof(unsigned), in, out, sums, n, block);
}

// A gap after every 32 words puts lanes that are 2, 4, ... or 32 words apart in different banks.
static __host__ __device__ unsigned padded(unsigned k) {
    return k + k / 32;
}

// A reduction tree, then a second tree that hands its partial sums to the places between them.
// No round writes a place that another thread reads, so one barrier a round is enough.
// The trees need a block size that is a power of two.
__global__ void brent_kung(const unsigned *in, unsigned *out, unsigned *sums, size_t n) {
    extern __shared__ unsigned tile[];
    unsigned t = threadIdx.x;
    unsigned size = 2 * blockDim.x;
    size_t i = (size_t)blockIdx.x * size + t;

    tile[padded(t)] = i < n ? in[i] : 0;
    tile[padded(t + blockDim.x)] = i + blockDim.x < n ? in[i + blockDim.x] : 0;
    for (unsigned stride = 1; stride < size; stride *= 2) {
        __syncthreads();
        unsigned k = (t + 1) * 2 * stride - 1;
        if (k < size) tile[padded(k)] += tile[padded(k - stride)];
    }
    for (unsigned stride = size / 4; stride > 0; stride /= 2) {
        __syncthreads();
        unsigned k = (t + 1) * 2 * stride - 1;
        if (k + stride < size) tile[padded(k + stride)] += tile[padded(k)];
    }
    __syncthreads();
    if (i < n) out[i] = tile[padded(t)];
    if (i + blockDim.x < n) out[i + blockDim.x] = tile[padded(t + blockDim.x)];
    if (t == 0) sums[blockIdx.x] = tile[padded(size - 1)];
}

void scan_brent_kung(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block) {
    size_t shared_bytes = padded(2 * block) * sizeof(unsigned);
    scan_in_levels(brent_kung, 2 * block, shared_bytes, in, out, sums, n, block);
}

// The sum of `value` over this thread and those before it. The block must be of whole warps, and
// two calls need a barrier between them.
static __device__ unsigned block_scan(unsigned value) {
    __shared__ unsigned warp_sums[32];
    unsigned t = threadIdx.x;

    value = scan_warp(value);
    if (t % 32 == 31) warp_sums[t / 32] = value;
    __syncthreads();
    if (t < 32) warp_sums[t] = scan_warp(t < blockDim.x / 32 ? warp_sums[t] : 0);
    __syncthreads();
    return t < 32 ? value : value + warp_sums[t / 32 - 1];
}

__global__ void shuffle(const unsigned *in, unsigned *out, unsigned *sums, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = block_scan(i < n ? in[i] : 0);
    if (i < n) out[i] = sum;
    if (threadIdx.x == blockDim.x - 1) sums[blockIdx.x] = sum;
}

void scan_shuffle(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block) {
    scan_in_levels(shuffle, block, 0, in, out, sums, n, block);
}

enum { COARSENING = 8 };

static size_t coarse_tile_bytes(int block) {
    return padded(COARSENING * block) * sizeof(unsigned);
}

// Leaves the scan of tile `number` in `tile`, and returns its total. Loads are coalesced when a
// thread's elements lie a block apart, but a scan wants them adjacent: shared memory regroups them.
static __device__ unsigned scan_tile(unsigned *tile, const unsigned *in, size_t number, size_t n) {
    unsigned t = threadIdx.x;
    size_t i = number * COARSENING * blockDim.x + t;
    unsigned own[COARSENING];
#pragma unroll
    for (int k = 0; k < COARSENING; k++, i += blockDim.x) own[k] = i < n ? in[i] : 0;
#pragma unroll
    for (int k = 0; k < COARSENING; k++) tile[padded(k * blockDim.x + t)] = own[k];
    __syncthreads();

    unsigned sum = 0;
#pragma unroll
    for (int k = 0; k < COARSENING; k++) {
        sum += tile[padded(t * COARSENING + k)];
        own[k] = sum;
    }
    unsigned before = block_scan(sum) - sum;
#pragma unroll
    for (int k = 0; k < COARSENING; k++) tile[padded(t * COARSENING + k)] = before + own[k];
    __syncthreads();
    return tile[padded(COARSENING * blockDim.x - 1)];
}

static __device__ void store_tile(const unsigned *tile, unsigned offset, unsigned *out,
                                  size_t number, size_t n) {
    size_t i = number * COARSENING * blockDim.x + threadIdx.x;
#pragma unroll
    for (int k = 0; k < COARSENING; k++, i += blockDim.x) {
        if (i < n) out[i] = offset + tile[padded(k * blockDim.x + threadIdx.x)];
    }
}

// A plain loop scans with one addition an element, so only the threads' totals go through a tree.
__global__ void coarsened(const unsigned *in, unsigned *out, unsigned *sums, size_t n) {
    extern __shared__ unsigned tile[];
    unsigned total = scan_tile(tile, in, blockIdx.x, n);
    store_tile(tile, 0, out, blockIdx.x, n);
    if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

void scan_coarsened(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block) {
    scan_in_levels(coarsened, COARSENING * block, coarse_tile_bytes(block), in, out, sums, n,
                   block);
}

// The steps above write the output, read it back and write it again: 16 bytes an element.
// Finding the totals first takes only a read, which makes 12.
__global__ void sum_tiles(const unsigned *in, unsigned *sums, size_t n) {
    size_t i = (size_t)blockIdx.x * COARSENING * blockDim.x + threadIdx.x;
    unsigned sum = 0;
#pragma unroll
    for (int k = 0; k < COARSENING; k++, i += blockDim.x) sum += i < n ? in[i] : 0;
    sum = block_scan(sum);
    if (threadIdx.x == blockDim.x - 1) sums[blockIdx.x] = sum;
}

// One block walks through the totals, however many there are, and carries the sum along.
__global__ void scan_sums(unsigned *sums, size_t count) {
    extern __shared__ unsigned tile[];
    unsigned carry = 0;
    for (size_t number = 0; number * COARSENING * blockDim.x < count; number++) {
        unsigned total = scan_tile(tile, sums, number, count);
        store_tile(tile, carry, sums, number, count);
        carry += total;
        __syncthreads(); // Everyone has read the total before the tile is refilled.
    }
}

__global__ void scan_from_offsets(const unsigned *in, unsigned *out, const unsigned *sums,
                                  size_t n) {
    extern __shared__ unsigned tile[];
    unsigned offset = blockIdx.x > 0 ? sums[blockIdx.x - 1] : 0;
    scan_tile(tile, in, blockIdx.x, n);
    store_tile(tile, offset, out, blockIdx.x, n);
}

void scan_three_kernel(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block) {
    if (n == 0) return;
    size_t tiles = ceil_div(n, (size_t)COARSENING * block);
    sum_tiles<<<tiles, block>>>(in, sums, n);
    scan_sums<<<1, block, coarse_tile_bytes(block)>>>(sums, tiles);
    scan_from_offsets<<<tiles, block, coarse_tile_bytes(block)>>>(in, out, sums, n);
    CHECK_LAST_CUDA_ERROR();
}

// What a tile tells the later ones: a kind in the upper half, and a sum in the lower. One aligned
// word is stored whole, so no reader sees the kind without its sum, and no fence is needed.
typedef unsigned long long Status;
enum { NOTHING_YET, OWN_TOTAL, RUNNING_TOTAL };

// Statuses lie 64 bytes apart. Packed, the newest would share a few cache lines, and a tile's store
// would queue behind all the loads that poll its neighbours.
enum { SPACING = 8 };

static __device__ Status status_of(unsigned kind, unsigned sum) {
    return (Status)kind << 32 | sum;
}

// Returns the sum of all tiles before `number`; called by the first warp. It reads 32 statuses at a
// time, nearest first, and stops at a running total. `volatile` makes each poll a fresh load.
static __device__ unsigned sum_before(volatile Status *statuses, int number, unsigned total) {
    int lane = (int)threadIdx.x;
    if (lane == 0) statuses[number * SPACING] = status_of(OWN_TOTAL, total);

    unsigned before = 0;
    unsigned finished = 0;
    for (int other = number - 1 - lane; finished == 0; other -= 32) {
        Status status = other >= 0 ? statuses[other * SPACING] : status_of(RUNNING_TOTAL, 0);
        while (status >> 32 == NOTHING_YET) status = statuses[other * SPACING];
        finished = __ballot_sync(0xffffffffu, status >> 32 == RUNNING_TOTAL);
        int last_lane = finished != 0 ? __ffs((int)finished) - 1 : 31;
        before += __shfl_sync(0xffffffffu, scan_warp((unsigned)status), last_lane);
    }
    if (lane == 0) statuses[number * SPACING] = status_of(RUNNING_TOTAL, before + total);
    return before;
}

// One pass, 8 bytes an element. Blocks may start in any order, so one that went by blockIdx could
// wait for a block that has no room to start. With a ticket, every lower number is held by a block
// that has started, and that block publishes its own total before it waits for anything.
__global__ void look_back(const unsigned *in, unsigned *out, Status *tickets, Status *statuses,
                          size_t n) {
    extern __shared__ unsigned tile[];
    __shared__ int number;
    __shared__ unsigned offset;

    if (threadIdx.x == 0) number = (int)atomicAdd(tickets, 1ull);
    __syncthreads();
    unsigned total = scan_tile(tile, in, number, n);
    if (threadIdx.x < 32) {
        unsigned before = sum_before(statuses, number, total);
        if (threadIdx.x == 0) offset = before;
    }
    __syncthreads();
    store_tile(tile, offset, out, number, n);
}

void scan_look_back(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block) {
    if (n == 0) return;
    size_t tiles = ceil_div(n, (size_t)COARSENING * block);
    Status *words = (Status *)sums; // The ticket counter, then a status for each tile.
    CHECK_CUDA(cudaMemsetAsync(words, 0, (1 + tiles) * SPACING * sizeof(Status)));
    look_back<<<tiles, block, coarse_tile_bytes(block)>>>(in, out, words, words + SPACING, n);
    CHECK_LAST_CUDA_ERROR();
}
