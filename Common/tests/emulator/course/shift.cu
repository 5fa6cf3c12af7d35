// A device variable and a device function that another file uses.
#include <cuda_runtime.h>

__device__ float offset = 1;

__device__ float shifted(float value) {
    return value + offset;
}
