// The same job by CUB, which chooses its own block size.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cub/device/device_reduce.cuh>

// Called without a workspace, a CUB function only says how large a one it needs.
void reduce_library(const float *in, float *total, float * /*partial*/, size_t n, int /*block*/) {
    size_t bytes = 0;
    CHECK_CUDA(cub::DeviceReduce::Sum(NULL, bytes, in, total, (int)n));
    CHECK_CUDA(cub::DeviceReduce::Sum(library_workspace(bytes), bytes, in, total, (int)n));
}
