// What a step needs whose kernels launch kernels. Usable from C and from CUDA.
#pragma once

#include "utils.cuh"

// Every architecture that CUDA 12 builds for has them. DYNAMIC_STEP gives a driver's step its
// launcher, or the reason why it has none.
#if CUDART_VERSION >= 12000 && !defined(CUDA_FORCE_CDP1_IF_SUPPORTED)
#define HAVE_DEVICE_LAUNCHES 1
#define DYNAMIC_STEP(function) .launcher = LAUNCHER(function)
#define DYNAMIC_MINE(function, answer) MINE(function, answer)
#else
#define HAVE_DEVICE_LAUNCHES 0
#define DYNAMIC_STEP(function) .missing = "needs launches from a kernel, as CUDA 12 has them"
#define DYNAMIC_MINE(function, answer) MINE(function, answer), DYNAMIC_STEP(function)
#endif

// Each pending launch reserves device memory and takes microseconds, so no step asks for more.
enum { MOST_PENDING_LAUNCHES = 1 << 15 };

// Call it before the parent, with the most launches that could be unfinished at once. Raising the
// limit is slow, and only a step's first, untimed call does it.
static inline void allow_pending_launches(size_t count) {
    size_t limit = 0;
    CHECK_CUDA(cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount));
    if (limit >= count) return;
    CHECK_CUDA(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, count));
}

#if defined(__cplusplus) && HAVE_DEVICE_LAUNCHES
// Only the thread that made a launch learns that it was refused: the host sees nothing unless the
// thread leaves the error in memory.
inline __device__ void record_launch_error(int *launch_error) {
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) atomicMax(launch_error, (int)error);
}
#endif
