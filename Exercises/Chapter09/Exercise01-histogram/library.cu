// The same job by CUB, which chooses its own block size.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

#include <cub/device/device_histogram.cuh>

void histogram_library(const uint8_t *bytes, size_t n, unsigned *bins, unsigned * /*copies*/,
                       int /*block*/) {
    if (n == 0) {
        CHECK_CUDA(cudaMemsetAsync(bins, 0, BINS * sizeof(unsigned)));
        return;
    }
    size_t room = 0;
    auto count = [&](void *workspace) {
        return cub::DeviceHistogram::HistogramEven(workspace, room, bytes, bins, BINS + 1, 0,
                                                   (int)BINS, (int)n);
    };
    CHECK_CUDA(count(NULL));
    CHECK_CUDA(count(library_workspace(room)));
}
