// The histogram ladder: ever fewer threads compete for each counter.
#include "solution.h"
#include "utils.cuh"

enum { COARSENING = 64 }; // Bytes per thread, in the coarsened steps.

// Every thread of the grid competes for the same 256 counters.
__global__ void global_atomics(const uint8_t *bytes, size_t n, unsigned *bins) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[bytes[i]], 1u);
}

void histogram_global_atomics(const uint8_t *bytes, size_t n, unsigned *bins, unsigned * /*copies*/,
                              int block) {
    CHECK_CUDA(cudaMemsetAsync(bins, 0, BINS * sizeof(unsigned)));
    if (n == 0) return;
    global_atomics<<<ceil_div(n, block), block>>>(bytes, n, bins);
    CHECK_LAST_CUDA_ERROR();
}

// The blocks are dealt out over many copies of the histogram, which a second kernel adds up.
__global__ void private_global(const uint8_t *bytes, size_t n, unsigned *copies) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&copies[blockIdx.x % COPIES * BINS + bytes[i]], 1u);
}

__global__ void add_copies(const unsigned *copies, unsigned *bins) {
    unsigned sum = 0;
    for (int copy = 0; copy < COPIES; copy++) sum += copies[copy * BINS + threadIdx.x];
    bins[threadIdx.x] = sum;
}

void histogram_private_global(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies,
                              int block) {
    CHECK_CUDA(cudaMemsetAsync(copies, 0, COPIES * BINS * sizeof(unsigned)));
    if (n > 0) private_global<<<ceil_div(n, block), block>>>(bytes, n, copies);
    add_copies<<<1, BINS>>>(copies, bins);
    CHECK_LAST_CUDA_ERROR();
}

// The loops let a block of any size look after all of the bins.
static __device__ void clear(unsigned *own) {
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) own[bin] = 0;
    __syncthreads();
}

static __device__ void merge(const unsigned *own, unsigned *bins) {
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
        if (own[bin] > 0) atomicAdd(&bins[bin], own[bin]);
    }
}

// Each block counts into a copy of its own, in shared memory. A block that counts only 256 bytes
// has nearly as many bins to merge, so the merges are still spread over the copies in global
// memory.
__global__ void private_shared(const uint8_t *bytes, size_t n, unsigned *copies) {
    __shared__ unsigned own[BINS];
    clear(own);
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&own[bytes[i]], 1u);
    merge(own, &copies[blockIdx.x % COPIES * BINS]);
}

void histogram_private_shared(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies,
                              int block) {
    CHECK_CUDA(cudaMemsetAsync(copies, 0, COPIES * BINS * sizeof(unsigned)));
    if (n > 0) private_shared<<<ceil_div(n, block), block>>>(bytes, n, copies);
    add_copies<<<1, BINS>>>(copies, bins);
    CHECK_LAST_CUDA_ERROR();
}

// A thread counts a run of bytes, as a CPU thread would, so there are 64 times fewer merges, and
// they can go straight to `bins`. At any moment, though, a warp's lanes are 64 bytes apart.
__global__ void contiguous(const uint8_t *bytes, size_t n, unsigned *bins) {
    __shared__ unsigned own[BINS];
    clear(own);
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * COARSENING;
    for (size_t i = first; i < first + COARSENING && i < n; i++) atomicAdd(&own[bytes[i]], 1u);
    merge(own, bins);
}

void histogram_contiguous(const uint8_t *bytes, size_t n, unsigned *bins, unsigned * /*copies*/,
                          int block) {
    CHECK_CUDA(cudaMemsetAsync(bins, 0, BINS * sizeof(unsigned)));
    if (n == 0) return;
    contiguous<<<ceil_div(n, (size_t)COARSENING * block), block>>>(bytes, n, bins);
    CHECK_LAST_CUDA_ERROR();
}

// The same work with neighbouring lanes on neighbouring bytes: one sector a request.
__global__ void interleaved(const uint8_t *bytes, size_t n, unsigned *bins) {
    __shared__ unsigned own[BINS];
    clear(own);
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        atomicAdd(&own[bytes[i]], 1u);
    }
    merge(own, bins);
}

void histogram_interleaved(const uint8_t *bytes, size_t n, unsigned *bins, unsigned * /*copies*/,
                           int block) {
    CHECK_CUDA(cudaMemsetAsync(bins, 0, BINS * sizeof(unsigned)));
    if (n == 0) return;
    interleaved<<<ceil_div(n, (size_t)COARSENING * block), block>>>(bytes, n, bins);
    CHECK_LAST_CUDA_ERROR();
}

// A thread counts repeats of one value in a register, and adds them all at once.
__global__ void aggregated(const uint8_t *bytes, size_t n, unsigned *bins) {
    __shared__ unsigned own[BINS];
    clear(own);
    unsigned value = 0;
    unsigned repeats = 0;
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        unsigned next = bytes[i];
        if (next != value && repeats > 0) {
            atomicAdd(&own[value], repeats);
            repeats = 0;
        }
        value = next;
        repeats++;
    }
    if (repeats > 0) atomicAdd(&own[value], repeats);
    merge(own, bins);
}

void histogram_aggregated(const uint8_t *bytes, size_t n, unsigned *bins, unsigned * /*copies*/,
                          int block) {
    CHECK_CUDA(cudaMemsetAsync(bins, 0, BINS * sizeof(unsigned)));
    if (n == 0) return;
    aggregated<<<ceil_div(n, (size_t)COARSENING * block), block>>>(bytes, n, bins);
    CHECK_LAST_CUDA_ERROR();
}
