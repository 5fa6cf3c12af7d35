// The runtime's errors: which call returns which, and which of them stick.
#include "expect.h"

// CUDA 13's runtime gives a more general error than the documented one.
#if CUDART_VERSION >= 13000
#define BAD_SHAPE cudaErrorInvalidValue
#else
#define BAD_SHAPE cudaErrorInvalidConfiguration
#endif

__constant__ int symbol[4];

__global__ void nothing(void) {}

__global__ void __launch_bounds__(64) bounded(void) {}

__global__ void with_static(int *out) {
    __shared__ int tile[10000];
    tile[threadIdx.x] = 1;
    __syncthreads();
    if (out) *out = tile[*out];
}

__global__ void store(int *out) {
    *out = 1;
}

// The error that the last call left behind, which reading it clears.
static cudaError_t left(void) {
    cudaError_t error = cudaGetLastError();
    EXPECT(cudaGetLastError(), cudaSuccess);
    return error;
}

static void test_launches(void) {
    const dim3 grids[] = {0, 1, 1, 1, 1, dim3(1, 65536), dim3(1, 1, 65536), 1u << 31};
    const dim3 blocks[] = {1, 0, 1025, dim3(36, 30), dim3(1, 1, 65), 1, 1, 1};
    for (int i = 0; i < 8; i++) {
        nothing<<<grids[i], blocks[i]>>>();
        EXPECT(left(), BAD_SHAPE);
    }
    nothing<<<1, 1, 49153>>>();
    EXPECT(left(), cudaErrorInvalidValue);
    with_static<<<1, 1, 10000>>>(NULL);
    EXPECT(left(), cudaErrorInvalidValue);
    with_static<<<1, 1, 9000>>>(NULL);
    EXPECT(left(), cudaSuccess);
    bounded<<<1, 65>>>();
    EXPECT(left(), cudaErrorInvalidValue);
    EXPECT(cudaLaunchCooperativeKernel((const void *)nothing, 1 << 20, 1024, NULL),
           cudaErrorCooperativeLaunchTooLarge);
    EXPECT(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20),
           cudaErrorInvalidValue);
    EXPECT(cudaDeviceSynchronize(), cudaSuccess);
    EXPECT(cudaPeekAtLastError(), cudaErrorInvalidValue);
    EXPECT(left(), cudaErrorInvalidValue);
}

static void test_memory(void) {
    int host[8] = {0};
    int *device = NULL;
    EXPECT(cudaMalloc(&device, (size_t)1 << 50), cudaErrorMemoryAllocation);
    EXPECT(cudaMalloc(&device, 16), cudaSuccess);
    EXPECT(cudaMemcpy(device, host, 20, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EXPECT(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EXPECT(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
    EXPECT(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
    EXPECT(cudaMemcpy(device, device + 2, 8, cudaMemcpyHostToDevice), cudaSuccess);
    EXPECT(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice), cudaSuccess);
    EXPECT(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice),
           cudaErrorInvalidPitchValue);
    EXPECT(cudaMemset(device, 0, 17), cudaErrorInvalidValue);
    EXPECT(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
    EXPECT(cudaMemcpyToSymbol(symbol, host, 20), cudaErrorInvalidValue);
    EXPECT(cudaMemcpyToSymbol(host, host, 4), cudaErrorInvalidSymbol);
    EXPECT(cudaMemcpyToSymbol(symbol, host, 4, 0, cudaMemcpyDeviceToHost),
           cudaErrorInvalidMemcpyDirection);
    EXPECT(cudaFree(host), cudaErrorInvalidValue);
    EXPECT(cudaFree(device + 1), cudaErrorInvalidValue);
    EXPECT(cudaFreeHost(device), cudaErrorInvalidValue);
    EXPECT(cudaFree(device), cudaSuccess);
    EXPECT(cudaFree(device), cudaErrorInvalidValue);
    EXPECT(cudaSetDevice(99), cudaErrorInvalidDevice);
    cudaEvent_t never;
    float ms = 0.0f;
    cudaEventCreate(&never);
    EXPECT(cudaEventElapsedTime(&ms, never, never), cudaErrorInvalidResourceHandle);
    EXPECT(left(), cudaErrorInvalidResourceHandle);
}

int main(void) {
    test_launches();
    test_memory();

    store<<<1, 1>>>(NULL);
    EXPECT(cudaGetLastError(), cudaSuccess);
    EXPECT(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    int *device = NULL;
    EXPECT(cudaMalloc(&device, 4), cudaErrorIllegalAddress);
    EXPECT(cudaGetLastError(), cudaErrorIllegalAddress);
    EXPECT(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    EXPECT(strcmp(cudaGetErrorName(cudaErrorIllegalAddress), "cudaErrorIllegalAddress"), 0);
    return verdict();
}
