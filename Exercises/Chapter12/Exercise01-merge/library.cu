// The same job by CUB, which chooses its own block size. Its manual does not promise a stable
// merge, but its code gives ties to the first array, and it is checked like every other step.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

struct ByKey {
    __host__ __device__ bool operator()(unsigned left, unsigned right) const {
        return key_of(left) < key_of(right);
    }
};

#if __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>

void merge_library(const unsigned *a, int m, const unsigned *b, int n, unsigned *out,
                   int /*block*/) {
    if (m + n == 0) return;
    size_t bytes = 0;
    CHECK_CUDA(cub::DeviceMerge::MergeKeys(NULL, bytes, a, m, b, n, out, ByKey()));
    void *workspace = library_workspace(bytes);
    CHECK_CUDA(cub::DeviceMerge::MergeKeys(workspace, bytes, a, m, b, n, out, ByKey()));
}

#else // Toolkits older than DeviceMerge have Thrust's merge.
#include <thrust/execution_policy.h>
#include <thrust/merge.h>

void merge_library(const unsigned *a, int m, const unsigned *b, int n, unsigned *out,
                   int /*block*/) {
    WorkspaceAllocator allocator;
    thrust::merge(thrust::cuda::par(allocator), a, a + m, b, b + n, out, ByKey());
}
#endif
