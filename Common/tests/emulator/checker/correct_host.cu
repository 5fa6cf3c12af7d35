// Correct host code whose copies and waits look too large, misdirected or missing.
#include "cases.h"

#include <algorithm>
#include <iostream>
#include <memory>
#include <numeric>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

constexpr cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;

__global__ void increment(int *values) {
    values[global_index()]++;
}
__global__ void set_one(int *values) {
    values[global_index()] = 1;
}
__global__ void reverse(int *values) {
    __shared__ int tile[32];
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[31 - threadIdx.x];
}

CASE(standard_library) {
    std::vector<int> values(32);
    std::iota(values.begin(), values.end(), 0);
    std::shared_ptr<int> device(unwritten(32), cudaFree);
    cudaMemcpy(device.get(), values.data(), 128, UP);
    reverse<<<1, 32>>>(device.get());
    cudaMemcpy(&values[16], device.get(), 64, DOWN);
    std::ostringstream text;
    text << std::string(40, '-') << values[16];
    std::cout << text.str() << '\n';
    EXPECT(text.str().substr(40) == "31", true);
}

CASE(host_threads) {
    int *values = ramp(4 * 32);
    reverse<<<1, 32>>>(values);
    finish_kernels();
    std::vector<std::thread> threads;
    for (int *part = values + 32; part < values + 4 * 32; part += 32) {
        threads.emplace_back([part] {
            reverse<<<1, 32, 0, cudaStreamPerThread>>>(part);
            cudaStreamSynchronize(cudaStreamPerThread);
        });
    }
    for (std::thread &thread : threads) thread.join();
    reverse<<<1, 32>>>(values);
    EXPECT(fetch(values) + fetch(values + 96), 127);
}

CASE(unwritten_cells_come_back) {
    int *values = unwritten(64);
    int *moved = unwritten(64);
    int host[64];
    set_one<<<1, 10>>>(values);
    cudaMemcpy(moved, values, sizeof host, cudaMemcpyDeviceToDevice);
    increment<<<1, 10>>>(moved);
    cudaMemcpy(host, moved, sizeof host, DOWN);
    EXPECT(host[9], 2);
}

CASE(parts_of_host_objects) {
    struct {
        int first, rest[7];
    } record = {};
    int grid[2][4] = {};
    int *values = ramp(8);
    cudaMemcpy(&record.first, values, sizeof record, DOWN);
    cudaMemcpy(grid[0], values, sizeof grid, DOWN);
    cudaMemcpy(&grid, values, sizeof grid, cudaMemcpyDefault);
    cudaMemcpy(nullptr, nullptr, 0, UP);
    EXPECT(record.rest[6] + grid[1][3], 14);
}

// An empty copy names a small object, whose place a larger one then takes.
CASE(reused_host_address) {
    int *values = ramp(8);
    int storage[8] = {};
    int(&first)[1] = (int(&)[1])storage;
    int *whole = storage;
    cudaMemcpy(first, values, 0, DOWN);
    cudaMemcpy(whole, values, sizeof storage, DOWN);
    EXPECT(storage[7], 7);
}

__global__ void increment_rows(char *rows, size_t pitch) {
    ((int *)(rows + blockIdx.x * pitch))[threadIdx.x]++;
}
CASE(pitched) {
    int host[3][5] = {{}, {}, {0, 0, 0, 0, 6}};
    char *rows = nullptr;
    size_t pitch = 0;
    cudaMallocPitch(&rows, &pitch, sizeof host[0], 3);
    cudaMemcpy2D(rows, pitch, host, sizeof host[0], sizeof host[0], 3, UP);
    increment_rows<<<3, 5>>>(rows, pitch);
    cudaMemcpy2D(host, sizeof host[0], rows, pitch, sizeof host[0], 3, DOWN);
    EXPECT(host[2][4], 7);
}

__device__ int counters[4];
__device__ int *target;
__global__ void add_to_target() {
    target[threadIdx.x] += counters[threadIdx.x];
}
CASE(symbols) {
    int *address = nullptr;
    int *values = ramp(4);
    int five = 5;
    cudaMemcpyToSymbol(counters, &five, sizeof five, 3 * sizeof(int));
    cudaMemcpyToSymbol(target, &values, sizeof values);
    cudaGetSymbolAddress((void **)&address, counters);
    increment<<<1, 4>>>(address);
    add_to_target<<<1, 4>>>();
    EXPECT(fetch(values + 3), 9);
}

CASE(managed_after_each_wait) {
    int *value = managed_zeros<int>(1);
    int *other = zeros(1);
    cudaStream_t stream = new_stream();
    increment<<<1, 1>>>(value);
    EXPECT(fetch(other), 0);
    EXPECT(*value, 1);
    increment<<<1, 1, 0, stream>>>(value);
    while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
    EXPECT(*value, 2);
    increment<<<1, 1, 0, stream>>>(value);
    cudaEventSynchronize(recorded_event(nullptr));
    EXPECT(*value, 3);
    increment<<<1, 1>>>(value);
    cudaFree(other);
    EXPECT(*value, 4);
}

CASE(host_works_alongside) {
    int *values = pinned_zeros(64);
    set_one<<<1, 32>>>(values);
    std::fill(values + 32, values + 64, 2);
    finish_kernels();
    EXPECT(std::accumulate(values, values + 64, 0), 96);
}

CASE(library_fills_managed) {
    int *value = nullptr;
    cudaMallocManaged(&value, sizeof(int));
    std::istringstream("41") >> *value;
    increment<<<1, 1>>>(value);
    finish_kernels();
    EXPECT(*value, 42);
}

CASE(registered) {
    std::vector<int> values(32, 1);
    int *mapped = nullptr;
    for (int round = 0; round < 2; round++) {
        cudaHostRegister(values.data(), 128, cudaHostRegisterMapped);
        cudaHostGetDevicePointer(&mapped, values.data(), 0);
        increment<<<1, 32>>>(mapped);
        finish_kernels();
        cudaHostUnregister(values.data());
    }
    EXPECT(values[31], 3);
}

// Three streams for the three stages, and two device buffers that are used in turn.
CASE(pipeline) {
    cudaStream_t upload = new_stream(cudaStreamNonBlocking);
    cudaStream_t compute = new_stream(cudaStreamNonBlocking);
    cudaStream_t download = new_stream(cudaStreamNonBlocking);
    int *host = pinned_zeros(6 * 32);
    int *buffers[] = {unwritten(32), unwritten(32)};
    cudaEvent_t emptied[] = {recorded_event(download), recorded_event(download)};
    for (int chunk = 0; chunk < 6; chunk++) {
        int *buffer = buffers[chunk % 2];
        host[32 * chunk] = chunk;
        cudaStreamWaitEvent(upload, emptied[chunk % 2]);
        cudaMemcpyAsync(buffer, host + 32 * chunk, 128, UP, upload);
        cudaStreamWaitEvent(compute, recorded_event(upload));
        reverse<<<1, 32, 0, compute>>>(buffer);
        cudaStreamWaitEvent(download, recorded_event(compute));
        cudaMemcpyAsync(host + 32 * chunk, buffer, 128, DOWN, download);
        cudaEventRecord(emptied[chunk % 2], download);
    }
    cudaStreamSynchronize(download);
    EXPECT(host[6 * 32 - 1], 5);
}

__global__ void add_into(const int *in, int *total) {
    atomicAdd(total, in[threadIdx.x]);
}
CASE(streams_share_input_and_total) {
    int *in = ramp(8);
    int *total = unwritten(1);
    cudaMemset(total, 0, sizeof(int));
    for (int i = 0; i < 3; i++) add_into<<<1, 8, 0, new_stream()>>>(in, total);
    EXPECT(fetch(total), 3 * 28);
}

CASE(host_function) {
    cudaStream_t stream = new_stream();
    int *value = pinned_zeros(1);
    cudaHostFn_t triple = [](void *data) { *(int *)data *= 3; };
    increment<<<1, 1, 0, stream>>>(value);
    cudaLaunchHostFunc(stream, triple, value);
    increment<<<1, 1, 0, stream>>>(value);
    cudaStreamSynchronize(stream);
    EXPECT(*value, 4);
}

CASE(stream_ordered_allocation) {
    cudaStream_t stream = new_stream();
    int *values = nullptr;
    int result = 0;
    cudaMallocAsync(&values, 32, stream);
    set_one<<<1, 8, 0, stream>>>(values);
    cudaMemcpyAsync(&result, values + 7, sizeof result, DOWN, stream);
    cudaFreeAsync(values, stream);
    cudaStreamSynchronize(stream);
    EXPECT(result, 1);
}

CASE(launches_at_the_limits) {
    int *values = zeros(1024);
    cudaFuncSetAttribute(increment, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
    increment<<<1, 1024, 65536>>>(values);
    set_one<<<dim3(1, 65535), 1, 48 * 1024>>>(values);
    set_one<<<1, dim3(1, 16, 64)>>>(values);
    EXPECT(fetch(values + 1023), 1);
}

static struct Owner {
    int *values = nullptr;
    ~Owner() {
        if (values) cudaFree(values);
    }
} owner;
CASE(freed_by_static_destructor) {
    cudaMalloc(&owner.values, 32);
    puts("OK");
    exit(0);
}
