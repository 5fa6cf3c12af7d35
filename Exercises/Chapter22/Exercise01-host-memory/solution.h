// host-memory: y += x / 2, `passes` times over, on arrays that start and end with the host.
#pragma once

#include <stddef.h>

typedef struct Arrays {
    size_t n; // At least 1.
    // The host has just written these, and reads y as soon as the step returns.
    const float *x;
    float *y;
    float *device_x, *device_y; // Room on the device, for the step that copies.
} Arrays;

#ifdef __cplusplus
extern "C" {
#endif

// x and y are from malloc or from cudaMallocHost.
void add_copied(Arrays arrays, int passes, int block);
// x and y are from cudaHostAlloc with cudaHostAllocMapped.
void add_zero_copy(Arrays arrays, int passes, int block);
// x and y are from cudaMallocManaged.
void add_managed(Arrays arrays, int passes, int block);
void add_prefetched(Arrays arrays, int passes, int block);
void add_mine(Arrays arrays, int passes, int block);

#ifdef __cplusplus
}
#endif
