// As much of the CUDA runtime as Common/make/probe.c uses. It answers from the environment.
#include <stdlib.h>
#include <string.h>

typedef int cudaError_t;
enum { cudaSuccess };

struct cudaDeviceProp {
    const char *name;
    int major, minor;
    size_t totalGlobalMem;
};

static inline const char *word(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static inline int number(const char *name) {
    return (int)strtol(word(name), NULL, 10);
}

#define CUDART_VERSION number("TOOLKIT")

static inline cudaError_t cudaGetDeviceCount(int *count) {
    *count = strcmp(word("ERROR"), "cudaSuccess") == 0;
    return !*count;
}

static inline cudaError_t cudaDriverGetVersion(int *version) {
    *version = number("DRIVER");
    return cudaSuccess;
}

static inline cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *gpu, int device) {
    gpu->name = "Stand-in GPU";
    gpu->major = number("GPU") / 10;
    gpu->minor = number("GPU") % 10;
    gpu->totalGlobalMem = (size_t)8 << 30;
    return device;
}

static inline const char *cudaGetErrorName(cudaError_t error) {
    return error ? word("ERROR") : "cudaSuccess";
}

static inline const char *cudaGetErrorString(cudaError_t error) {
    return error ? "the runtime's own words" : "no error";
}
