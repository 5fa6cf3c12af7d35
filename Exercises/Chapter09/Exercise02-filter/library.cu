// CUB's selection, which also keeps the values in order and chooses its own block size.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cub/device/device_select.cuh>

struct NotNegative {
    __device__ bool operator()(int value) const {
        return value >= 0;
    }
};

void filter_library(const int *in, int *kept, int *count, int n, int /*block*/) {
    size_t bytes = 0;
    CHECK_CUDA(cub::DeviceSelect::If(NULL, bytes, in, kept, count, n, NotNegative()));
    CHECK_CUDA(
        cub::DeviceSelect::If(library_workspace(bytes), bytes, in, kept, count, n, NotNegative()));
}
