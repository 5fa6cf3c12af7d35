// Copies and launches that the runtime refuses, or that overrun the host's memory.
// Faulty on purpose: these cases are for the checker, and must never run on a GPU.
#include "cases.h"

#include <stdlib.h>
#include <vector>

constexpr cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;
static int host[64];
__constant__ int filter[4];

CASE(past_device_target) {
    cudaMemcpy(zeros(8), host, 36, UP); // past_device_target: bad-copy
}
CASE(past_device_source) {
    cudaMemcpy(host, zeros(8) + 1, 32, DOWN); // past_device_source: bad-copy
}
CASE(past_stack_target) {
    int small[4];
    cudaMemcpy(small, zeros(1024), 4096, DOWN); // past_stack_target: bad-copy
}
CASE(past_stack_scalar) {
    float total = 0;
    cudaMemcpy(&total, zeros(8), sizeof(double), DOWN); // past_stack_scalar: bad-copy
}
CASE(past_static_source) {
    cudaMemcpy(zeros(128), host, 260, UP); // past_static_source: bad-copy
}
CASE(past_heap_target) {
    cudaMemcpy(malloc(8), zeros(8), 32, DOWN); // past_heap_target: bad-copy
}
CASE(past_aligned_heap) {
    cudaMemcpy(aligned_alloc(64, 64), zeros(32), 128, DOWN); // past_aligned_heap: bad-copy
}
CASE(past_vector_source) {
    std::vector<int> values(8);
    cudaMemcpy(zeros(8), &values[1], 32, UP); // past_vector_source: bad-copy
}
CASE(past_pinned) {
    cudaMemcpyAsync(pinned_zeros(4), zeros(8), 32, DOWN, new_stream()); // past_pinned: bad-copy
}
CASE(address_of_pointer) {
    int *values = zeros(8);
    cudaMemcpy(&values, host, 32, UP); // address_of_pointer: bad-copy
}
CASE(negative_size) {
    cudaMemcpy(zeros(8), host, (size_t)-4, UP); // negative_size: bad-copy
}
CASE(null_target) {
    cudaMemcpy(nullptr, zeros(8), 32, DOWN); // null_target: bad-copy
}
CASE(up_for_down) {
    cudaMemcpy(host, zeros(8), 32, UP); // up_for_down: bad-copy
}
CASE(down_for_up) {
    cudaMemcpy(zeros(8), host, 32, DOWN); // down_for_up: bad-copy
}
CASE(up_for_across) {
    cudaMemcpy(zeros(8), zeros(8), 32, UP); // up_for_across: bad-copy
}
CASE(across_for_up) {
    cudaMemcpy(zeros(8), host, 32, cudaMemcpyDeviceToDevice); // across_for_up: bad-copy
}
CASE(overlap) {
    int *values = zeros(8);
    cudaMemcpy(values + 1, values, 16, cudaMemcpyDeviceToDevice); // overlap: bad-copy
}
CASE(narrow_pitch) {
    cudaMemcpy2D(zeros(64), 8, host, 16, 16, 4, UP); // narrow_pitch: bad-copy
}
CASE(too_many_rows) {
    cudaMemcpy2D(zeros(16), 16, host, 16, 16, 5, UP); // too_many_rows: bad-copy
}
CASE(device_pitch_on_host) {
    cudaMemcpy2D(host, 512, zeros(512), 512, 64, 4, DOWN); // device_pitch_on_host: bad-copy
}
CASE(past_symbol) {
    cudaMemcpyToSymbol(filter, host, 20); // past_symbol: bad-copy
}
CASE(symbol_offset) {
    cudaMemcpyFromSymbol(host, filter, 16, 4); // symbol_offset: bad-copy
}
CASE(not_a_symbol) {
    int *values = zeros(8);
    cudaMemcpyToSymbol(values, host, 4); // not_a_symbol: bad-copy
}
CASE(symbol_as_pointer) {
    cudaMemcpy(filter, host, 16, UP); // symbol_as_pointer: bad-copy
}
CASE(memset_past) {
    cudaMemset(zeros(8), 0, 33); // memset_past: bad-copy
}
CASE(memset_host) {
    cudaMemsetAsync(host, 0, 32); // memset_host: bad-copy
}
CASE(memset_rows) {
    cudaMemset2D(zeros(16), 16, 0, 8, 5); // memset_rows: bad-copy
}
CASE(copy_in_dead_stream) {
    cudaStream_t stream = new_stream();
    cudaStreamDestroy(stream);
    cudaMemcpyAsync(zeros(8), host, 32, UP, stream); // copy_in_dead_stream: bad-copy
}

__global__ void idle() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void with_tile(int *out) {
    __shared__ int tile[8192];
    tile[0] = 0;
    *out = tile[0];
}

CASE(block_x) {
    idle<<<1, 1025>>>(); // block_x: bad-launch
}
CASE(block_z) {
    idle<<<1, dim3(1, 1, 65)>>>(); // block_z: bad-launch
}
CASE(block_product) {
    idle<<<1, dim3(16, 16, 5)>>>(); // block_product: bad-launch
}
CASE(block_empty) {
    idle<<<1, dim3(4, 0)>>>(); // block_empty: bad-launch
}
CASE(grid_empty) {
    idle<<<100 / 256, 256>>>(); // grid_empty: bad-launch
}
CASE(grid_x) {
    idle<<<1u << 31, 1>>>(); // grid_x: bad-launch
}
CASE(grid_y) {
    idle<<<dim3(1, 65536), 1>>>(); // grid_y: bad-launch
}
CASE(grid_z) {
    idle<<<dim3(1, 1, 65536), 1>>>(); // grid_z: bad-launch
}
CASE(launch_bounds) {
    bounded<<<1, 65>>>(); // launch_bounds: bad-launch
}
CASE(dynamic_shared) {
    idle<<<1, 1, 48 * 1024 + 1>>>(); // dynamic_shared: bad-launch
}
CASE(both_shared) {
    with_tile<<<1, 1, 16 * 1024 + 4>>>(zeros(1)); // both_shared: bad-launch
}
CASE(raised_shared) {
    cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
    idle<<<1, 1, 65536>>>();
    idle<<<1, 1, 65537>>>(); // raised_shared: bad-launch
}
CASE(dead_stream) {
    cudaStream_t stream = new_stream();
    cudaStreamDestroy(stream);
    idle<<<1, 1, 0, stream>>>(); // dead_stream: bad-launch
}
CASE(by_address) {
    cudaLaunchKernel((void *)idle, 1, 2048, nullptr); // by_address: bad-launch
}
CASE(cooperative_grid) {
    cudaLaunchCooperativeKernel((void *)idle, 9999, 256, nullptr); // cooperative_grid: bad-launch
}
