// mpi-stencil: repeated seven-point sweeps of a grid that is cut along z into slabs, one for each
// rank. Every rank that has a plane calls the same step, on its own slab.
#pragma once

#include <cuda_runtime.h>

#ifdef HAVE_MPI
// Without these, mpi.h would bring in C++ classes that need another library.
#define OMPI_SKIP_MPICXX 1
#define MPICH_SKIP_MPICXX 1
#include <mpi.h>
#endif

// A product with a power of two is exact, so fusing it with an addition changes no bit, and every
// machine gets the same sums. No two weights are equal, so a swapped neighbour fails.
static inline __host__ __device__ float weighted_sum(const float *point, int row, int plane) {
    return 0.5f * point[0] + 0.25f * point[-plane] + 0.125f * point[plane] + 0.0625f * point[-row] +
           0.03125f * point[row] + 0.015625f * point[-1] + 0.0078125f * point[1];
}

// What a rank has for one of its two neighbours.
typedef struct Side {
    int rank;                   // In MPI_COMM_WORLD, or MPI_PROC_NULL at the end of the grid.
    int edge, halo;             // The plane that the neighbour needs, and the one that it provides.
    float *outgoing, *incoming; // Pinned host memory, a plane each.
} Side;

typedef struct Slab {
    int nx, ny;
    int planes; // At least 1. The rank's own planes are 1 to `planes`, between the two halos.
    Side below, above;
    // Device memory of planes + 2 planes each. Sweep s, from 0, reads grid[s % 2] and writes the
    // other. At the start grid[0] is filled, its halos too.
    float *grid[2];
    cudaStream_t edge_stream, inner_stream; // The first has the higher priority.
} Slab;

#ifdef __cplusplus
extern "C" {
#endif

// These leave the result in the own planes of grid[sweeps % 2]. The block is 2-D.
void sweeps_blocking(Slab slab, int sweeps, dim3 block);
void sweeps_overlapped(Slab slab, int sweeps, dim3 block);
void sweeps_mine(Slab slab, int sweeps, dim3 block);

// Every rank needs a GPU of its own, and calls nccl_join first, even if it has no plane.
void nccl_join(void);
void sweeps_nccl(Slab slab, int sweeps, dim3 block);
void nccl_leave(void);

#ifdef __cplusplus
}
#endif
