// Stands in for the CUDA runtime and for the kernels of Common/tests/harness/faulty, so that the
// harness's tests can run on Windows, which has no emulator. Device memory is the host's, and every
// time is one millisecond.
#include "harness/core/probes.h"
#include "tests/harness/faulty/solution.h"
#include "utils.cuh"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { MEMORY_BYTES = 8 << 20 };

static cudaError_t last_error, fault_in_kernel;

#define ANSWER(function, parameters, effect)                                                       \
    cudaError_t function parameters {                                                              \
        (void)(effect);                                                                            \
        return fault_in_kernel;                                                                    \
    }

// clang-format off
ANSWER(cudaGetDeviceCount, (int *count), *count = 1)
ANSWER(cudaGetDevice, (int *device), *device = 0)
ANSWER(cudaSetDevice, (int device), device)
ANSWER(cudaGetDeviceProperties, (struct cudaDeviceProp *gpu, int device),
       (*gpu = (struct cudaDeviceProp){.name = "Stand-in GPU", .major = 8}))
ANSWER(cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr name, int device), *value = 1024)
ANSWER(cudaDeviceSynchronize, (void), 0)
ANSWER(cudaMemGetInfo, (size_t *available, size_t *total), *available = *total = MEMORY_BYTES)
ANSWER(cudaMalloc, (void **memory, size_t bytes), *memory = malloc(bytes + 1))
ANSWER(cudaFree, (void *memory), free(memory))
ANSWER(cudaMemset, (void *to, int byte, size_t bytes), memset(to, byte, bytes))
ANSWER(cudaMemcpy, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind),
       memcpy(to, from, bytes))
ANSWER(cudaMemcpyAsync, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                         cudaStream_t stream), memcpy(to, from, bytes))
ANSWER(cudaEventCreate, (cudaEvent_t *event), *event = NULL)
ANSWER(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), 0)
ANSWER(cudaEventSynchronize, (cudaEvent_t event), 0)
ANSWER(cudaEventElapsedTime, (float *ms, cudaEvent_t start, cudaEvent_t stop), *ms = 1)
ANSWER(cudaEventDestroy, (cudaEvent_t event), 0)

void probe_read(void *zeros, size_t bytes) {}
void probe_scramble(void *memory, size_t bytes) {}
void probe_copy(void *to, const void *from, size_t bytes) {}
double probe_multiply_add(float *sink, int rounds) { return rounds; }
double probe_inverse_root(float *sink, int rounds) { return rounds; }
int compiled_architecture(void) { return 80; }
// clang-format on

cudaError_t cudaGetLastError(void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t error) {
    return error == fault_in_kernel ? "cudaErrorIllegalAddress" : "cudaErrorInvalidConfiguration";
}

const char *cudaGetErrorString(cudaError_t error) {
    return error == fault_in_kernel ? "an illegal memory access" : "invalid configuration";
}

#define IS(name) (strcmp(fault, name) == 0)

void double_with_fault(const char *fault, float *in, float *out, int n, int block) {
    static int calls;
    if (n == 0 || IS("nothing") || (IS("first-call") && calls++ > 0)) return;
    int covered = IS("tail") ? n / block * block : IS("past-end") ? n + 1 : n;
    float factor = IS("inexact") ? 2.000002f : 2.0f;
    bool accumulates = IS("accumulates");
    for (int i = 0; i < covered; i++) out[i] = factor * in[i] + (accumulates ? out[i] : 0.0f);
    if (IS("nan")) out[n / 2] = NAN;
    if (IS("before-start")) out[-1] = 0.0f;
    if (IS("changes-input")) in[n - 1] = 0.0f;
    if (IS("crashes")) fault_in_kernel = cudaErrorIllegalAddress;
    if (IS("bad-launch") || IS("exits")) last_error = cudaErrorInvalidConfiguration;
    if (IS("exits")) CHECK_LAST_CUDA_ERROR();
}
