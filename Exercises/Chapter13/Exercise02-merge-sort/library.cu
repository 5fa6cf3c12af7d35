// The same job by CUB, which chooses its own block size and keeps its spare keys in the workspace.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

struct Ascending {
    __device__ bool operator()(uint32_t a, uint32_t b) const {
        return a < b;
    }
};

#if __has_include(<cub/device/device_merge_sort.cuh>)
#include <cub/device/device_merge_sort.cuh>

// Called without a workspace, a CUB function only says how large a one it needs.
void sort_library(const uint32_t *in, uint32_t *out, uint32_t * /*spare*/, uint32_t * /*table*/,
                  size_t n, int /*block*/) {
    if (n == 0) return;
    size_t bytes = 0;
    CHECK_CUDA(cub::DeviceMergeSort::SortKeysCopy(NULL, bytes, in, out, (int)n, Ascending()));
    CHECK_CUDA(cub::DeviceMergeSort::SortKeysCopy(library_workspace(bytes), bytes, in, out, (int)n,
                                                  Ascending()));
}

#else // Older toolkits have Thrust's sort, which merges if given a comparison.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

void sort_library(const uint32_t *in, uint32_t *out, uint32_t * /*spare*/, uint32_t * /*table*/,
                  size_t n, int /*block*/) {
    CHECK_CUDA(cudaMemcpyAsync(out, in, n * sizeof *in, cudaMemcpyDeviceToDevice));
    WorkspaceAllocator allocator;
    thrust::stable_sort(thrust::cuda::par(allocator), out, out + n, Ascending());
}
#endif
