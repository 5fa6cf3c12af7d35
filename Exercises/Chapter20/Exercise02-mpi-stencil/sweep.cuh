// The one kernel of mpi-stencil. The steps differ only in what happens between its launches.
#pragma once

#include "solution.h"
#include "utils.cuh"

// Points on a face of the whole grid are copied. `bottom` and `top` are the planes that are faces,
// or 0 where the grid goes on in another rank.
static __global__ void sweep(const float *in, float *out, int nx, int ny, int first, int bottom,
                             int top) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = first + blockIdx.z;
    if (x >= nx || y >= ny) return;
    int i = (z * ny + y) * nx + x;
    bool on_face = x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == bottom || z == top;
    out[i] = on_face ? in[i] : weighted_sum(&in[i], nx, nx * ny);
}

// Launches sweep number `s` on the planes from `first` to `last`, which may be none.
static inline void sweep_planes(Slab slab, int s, int first, int last, dim3 block,
                                cudaStream_t stream) {
    if (first > last) return;
    int bottom = slab.below.rank == MPI_PROC_NULL ? 1 : 0;
    int top = slab.above.rank == MPI_PROC_NULL ? slab.planes : 0;
    dim3 grid(ceil_div(slab.nx, block.x), ceil_div(slab.ny, block.y), last - first + 1);
    sweep<<<grid, block, 0, stream>>>(slab.grid[s % 2], slab.grid[(s + 1) % 2], slab.nx, slab.ny,
                                      first, bottom, top);
    CHECK_LAST_CUDA_ERROR();
}
