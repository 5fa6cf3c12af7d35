// cudaMemPrefetchAsync, whose parameters changed in CUDA 13.
#pragma once

#include "utils.cuh"

// Queues a move of managed pages in the default stream. `device` may be cudaCpuDeviceId.
static inline void prefetch(const void *start, size_t bytes, int device) {
#if CUDART_VERSION >= 13000
    cudaMemLocation location = {};
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    CHECK_CUDA(cudaMemPrefetchAsync(start, bytes, location, 0, 0));
#else
    CHECK_CUDA(cudaMemPrefetchAsync(start, bytes, device, 0));
#endif
}
