// The same job by CUB, which also looks back in a single pass, and chooses its own block size.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cub/device/device_scan.cuh>

void scan_library(const unsigned *in, unsigned *out, unsigned * /*sums*/, size_t n, int /*block*/) {
    if (n == 0) return;
    size_t bytes = 0;
    CHECK_CUDA(cub::DeviceScan::InclusiveSum(NULL, bytes, in, out, (int)n));
    CHECK_CUDA(cub::DeviceScan::InclusiveSum(library_workspace(bytes), bytes, in, out, (int)n));
}
