// Launches from a kernel: their streams, their errors and their memory.
#include "expect.h"

#if CUDART_VERSION >= 12000

// Appends a decimal digit, so the number shows the order of the calls.
__global__ void append(int *number, int digit) {
    *number = *number * 10 + digit;
}

__global__ void append_two(int *number, int first) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, first + 1);
    append<<<1, 1, 0, cudaStreamFireAndForget>>>(number, first);
}

__global__ void in_order(int *number) {
    append_two<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 6);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 8);
    *number = 1;
    append_two<<<1, 1>>>(number, 2);
    append_two<<<1, 1>>>(number, 4);
}

__global__ void across_streams(int *number) {
    cudaStream_t streams[3];
    cudaEvent_t done;
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    for (int i = 0; i < 3; i++) {
        cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
        if (i > 0) cudaStreamWaitEvent(streams[i], done, 0);
        if (i != 1) append<<<1, 1, 0, streams[i]>>>(number, i + 1);
        cudaEventRecord(done, streams[i]);
        cudaStreamDestroy(streams[i]);
    }
    cudaEventDestroy(done);
}

__global__ void count_nodes(int *count, int levels) {
    atomicAdd(count, 1);
    if (levels > 1) count_nodes<<<2, 1, 0, cudaStreamFireAndForget>>>(count, levels - 1);
}

__global__ void count_down(int *count, int left) {
    ++*count;
    if (left > 1) count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(count, left - 1);
}

__global__ void reverse(int *values) {
    extern __shared__ int tile[];
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void fill_and_reverse(int *values) {
    int *own = values + blockIdx.x * blockDim.x;
    own[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 5) reverse<<<1, blockDim.x, blockDim.x * sizeof(int)>>>(own);
}

__global__ void add(int *total, int amount) {
    atomicAdd(total, amount);
}

// The shuffle lets the other lanes run between a launch's configuration and its call.
__global__ void waits_in_argument(int *totals) {
    add<<<1, threadIdx.x + 1>>>(&totals[threadIdx.x], __shfl_sync(0xffffffff, 3, 0));
}

__global__ void own_errors(int *failed) {
    add<<<1, threadIdx.x == 1 ? 2000 : 1>>>(&failed[4], 1);
    __syncthreads();
    failed[threadIdx.x] = cudaGetLastError() != cudaSuccess;
    failed[2 + threadIdx.x] = cudaGetLastError() != cudaSuccess;
}

__global__ void release(int *memory) {
    cudaFree(memory);
}

__global__ void through_heap(int *out) {
    int *memory = NULL;
    if (cudaMalloc(&memory, sizeof(int)) != cudaSuccess) return;
    cudaMemsetAsync(memory, 0, sizeof(int));
    append<<<1, 1>>>(memory, 4);
    append<<<1, 1>>>(memory, 2);
    cudaMemcpyAsync(out, memory, sizeof(int), cudaMemcpyDeviceToDevice);
    release<<<1, 1, 0, cudaStreamTailLaunch>>>(memory);
}

__device__ int table[2];

__global__ void publish(int *out) {
    table[1] = 7;
    append<<<1, 1>>>(&table[1], 1);
    cudaMemcpyAsync(out, &table[1], sizeof(int), cudaMemcpyDeviceToDevice);
}

// The last block to finish launches, and its child sees what all of them wrote.
__global__ void last_block_launches(int *values, int *ticket) {
    values[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicAdd(ticket, 1) == gridDim.x - 1)
        reverse<<<1, gridDim.x, gridDim.x * sizeof(int)>>>(values);
}

__global__ void launch_many(int *counts) {
    add<<<1, 1, 0, cudaStreamFireAndForget>>>(&counts[0], 1);
    if (cudaGetLastError() == cudaErrorLaunchPendingCountExceeded) atomicAdd(&counts[1], 1);
}

static void test_order(void) {
    int *numbers = managed_zeros<int>(6);
    in_order<<<1, 1>>>(&numbers[0]);
    append<<<1, 1>>>(&numbers[0], 9);
    across_streams<<<1, 1>>>(&numbers[1]);
    count_nodes<<<1, 1>>>(&numbers[2], 7);
    count_down<<<1, 1>>>(&numbers[3], 20);
    through_heap<<<1, 1>>>(&numbers[4]);
    publish<<<1, 1>>>(&numbers[5]);
    finish_kernels();
    const int wanted[] = {123456789, 13, 127, 20, 42, 71};
    for (int i = 0; i < 6; i++) EXPECT(numbers[i], wanted[i]);
}

static void test_threads(void) {
    int *values = managed_zeros<int>(3 * 64);
    int *totals = managed_zeros<int>(32);
    int *failed = managed_zeros<int>(5);
    int *blocks = managed_zeros<int>(9);
    fill_and_reverse<<<3, 64>>>(values);
    waits_in_argument<<<1, 32>>>(totals);
    last_block_launches<<<8, 1>>>(blocks, &blocks[8]);
    finish_kernels();
    for (int i = 0; i < 3 * 64; i++) EXPECT(values[i], 63 - i % 64);
    for (int i = 0; i < 32; i++) EXPECT(totals[i], 3 * (i + 1));
    for (int i = 0; i < 8; i++) EXPECT(blocks[i], 7 - i);
#ifndef CUEMU_OBSERVED // The checker reports a refused launch.
    own_errors<<<1, 2>>>(failed);
    finish_kernels();
    const int wanted[] = {0, 1, 0, 0, 1};
    for (int i = 0; i < 5; i++) EXPECT(failed[i], wanted[i]);
#endif
    cudaFree(failed);
}

static void test_limit(void) {
    int *counts = managed_zeros<int>(4);
#if defined(__CUEMU__) && !defined(CUEMU_OBSERVED) // How many a GPU refuses depends on its timing.
    launch_many<<<30, 100>>>(&counts[2]);
    finish_kernels();
    EXPECT(counts[2], 2048);
    EXPECT(counts[3], 3000 - 2048);
#endif
    EXPECT(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096), cudaSuccess);
    launch_many<<<30, 100>>>(counts);
    finish_kernels();
    EXPECT(counts[0], 3000);
    EXPECT(counts[1], 0);
}

#endif

int main() {
#if CUDART_VERSION >= 12000
    test_order();
    test_threads();
    test_limit();
#endif
    return verdict();
}
