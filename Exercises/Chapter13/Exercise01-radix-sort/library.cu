// The same job by CUB, which chooses its own block size and keeps its spare keys in the workspace.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cub/device/device_radix_sort.cuh>

// Called without a workspace, a CUB function only says how large a one it needs.
void sort_library(const uint32_t *in, uint32_t *out, uint32_t * /*spare*/, uint32_t * /*table*/,
                  size_t n, int /*block*/) {
    if (n == 0) return;
    size_t bytes = 0;
    CHECK_CUDA(cub::DeviceRadixSort::SortKeys(NULL, bytes, in, out, (int)n));
    CHECK_CUDA(cub::DeviceRadixSort::SortKeys(library_workspace(bytes), bytes, in, out, (int)n));
}
