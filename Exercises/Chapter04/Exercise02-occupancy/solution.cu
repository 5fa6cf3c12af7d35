// One kernel, made to take more and more of an SM. Its work stays the same.
#include "solution.h"
#include "utils.cuh"

// A block reverses its run through shared memory; every thread must reach the barrier.
// The ballast stands for the state of a more complicated kernel. The branch is never taken, but
// registers are given out for the worst that a thread could do, so every thread holds them.
template <int BALLAST>
__global__ void mirror(const float *in, float *out, size_t n, bool use_ballast) {
    extern __shared__ float tile[];
    size_t first = (size_t)blockIdx.x * blockDim.x;
    size_t count = min((size_t)blockDim.x, n - first);
    unsigned t = threadIdx.x;
    if (t < count) tile[t] = in[first + t];
    __syncthreads();
    if (t < count) out[first + t] = tile[count - 1 - t];

    if (!use_ballast) return;
    float ballast[BALLAST];
#pragma unroll
    for (int k = 0; k < BALLAST; k++) ballast[k] = tile[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < BALLAST; k++) tile[k] = ballast[BALLAST - 1 - k];
}

typedef void Kernel(const float *in, float *out, size_t n, bool use_ballast);

// For last_residence, which the test driver calls after each step.
static Kernel *last_kernel;
static size_t last_shared_bytes;

// A launch may ask for more shared memory than the kernel uses.
static void launch(Kernel *kernel, size_t shared_bytes, const float *in, float *out, size_t n,
                   int block) {
    last_kernel = kernel;
    last_shared_bytes = shared_bytes;
    if (n == 0) return;
    kernel<<<ceil_div(n, block), block, shared_bytes>>>(in, out, n, false);
    CHECK_LAST_CUDA_ERROR();
}

void mirror_lean(const float *in, float *out, size_t n, int block) {
    launch(mirror<1>, block * sizeof(float), in, out, n, block);
}

void mirror_shared_32k(const float *in, float *out, size_t n, int block) {
    launch(mirror<1>, 32 << 10, in, out, n, block);
}

void mirror_shared_48k(const float *in, float *out, size_t n, int block) {
    launch(mirror<1>, 48 << 10, in, out, n, block);
}

void mirror_registers_some(const float *in, float *out, size_t n, int block) {
    launch(mirror<44>, block * sizeof(float), in, out, n, block);
}

void mirror_registers_many(const float *in, float *out, size_t n, int block) {
    launch(mirror<112>, block * sizeof(float), in, out, n, block);
}

Residence last_residence(int block) {
    cudaFuncAttributes attributes;
    CHECK_CUDA(cudaFuncGetAttributes(&attributes, last_kernel));
    Residence residence = {attributes.numRegs, attributes.sharedSizeBytes + last_shared_bytes, 0};
    CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&residence.blocks_per_sm, last_kernel,
                                                             block, last_shared_bytes));
    return residence;
}
