// Holds the lab's occupancy against the toolkit's own calculator, which needs nvcc but no GPU.
#include <stdio.h>

extern "C" {
#include "base/gpus.h"
}

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>

static int toolkit_blocks(const Architecture *gpu, int threads, int registers, size_t shared) {
    cudaOccDeviceProp device;
    device.computeMajor = gpu->number / 10;
    device.computeMinor = gpu->number % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = gpu->threads;
    device.regsPerBlock = 65536;
    device.regsPerMultiprocessor = gpu->registers;
    device.warpSize = 32;
    device.numSms = 1;
    device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 48 << 10;
    device.sharedMemPerMultiprocessor = (size_t)gpu->shared_kib << 10;
    device.reservedSharedMemPerBlock = gpu->number >= 80 ? 1024 : 0;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = registers;
    cudaOccDeviceState state;
    cudaOccResult result;
    cudaOccError error =
        cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared);
    return error == CUDA_OCC_SUCCESS ? result.activeBlocksPerMultiprocessor : -1;
}

int main(void) {
    const char *names[] = {"sm_50", "sm_61", "sm_70", "sm_75",  "sm_80",
                           "sm_86", "sm_89", "sm_90", "sm_100", "sm_120"};
    int failures = 0;
    for (const char *name : names) {
        const Architecture *gpu = find_architecture(name);
        int wrong = 0;
        for (unsigned trial = 0; trial < 20000; trial++) {
            int threads = (int)(trial * 37 % 1024) + 1;
            int registers = (int)(trial * 11 % 251) / (trial % 3 + 1) + 1;
            size_t shared = trial % 2 ? trial * 7919 % 49153 / (trial % 7 + 1) : 0;
            wrong += occupancy_of(gpu, threads, registers, shared).blocks !=
                     toolkit_blocks(gpu, threads, registers, shared);
        }
        printf("%s: occupancy on %s\n", wrong ? "FAIL" : "ok", name);
        failures += wrong;
    }
    return failures != 0;
}
#endif
