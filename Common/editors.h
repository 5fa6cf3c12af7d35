// For .clangd only: lets any version of clang read CUDA's headers, which are written for nvcc.
// Every function is taken for one of the host's.
#define __CUDACC__
#include <crt/host_defines.h>
#undef __location__
#define __location__(space)
#define __syncthreads syncthreads // clang has its own, for the device alone.

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

// What clang turns <<<...>>> into when it knows of no toolkit.
int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);
