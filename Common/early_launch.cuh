// Programmatic dependent launch: a kernel starts while the one before it still runs, and waits for
// it only where it must. Before sm_90 the same kernels run one after another.
#pragma once

#include "utils.cuh"

// The next kernel may start once every block of this one has called this, or has ended.
static inline __device__ void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Before this, a thread must not touch what a kernel that may still run writes, nor write what it
// reads. Some thread of an early kernel must call it, so that the kernels end in order.
static inline __device__ void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Only a kernel that was compiled with its wait may start early, whatever the GPU.
template <typename Kernel>
static bool can_start_early(Kernel kernel) {
    cudaFuncAttributes compiled;
    CHECK_CUDA(cudaFuncGetAttributes(&compiled, kernel));
    return compiled.ptxVersion >= 90;
}

// As kernel<<<grid, block>>>(arguments...), but early where that can be.
template <typename Kernel, typename... Arguments>
static void launch_early(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {grid, block, 0, nullptr, &early, can_start_early(kernel)};
    CHECK_CUDA(cudaLaunchKernelEx(&config, kernel, arguments...));
}
