// potential: the electrostatic potential of n atoms at each point of a grid, in e/Å:
//
//     potential[(z * ny + y) * nx + x] = sum over atoms of charge / r
//     r = sqrt(|atom - (x, y, z) * spacing|^2 + SOFTENING^2)
//
// The softening keeps a point that falls on an atom finite.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SOFTENING 0.001f
// The cutoff step multiplies each term by (1 - r^2 / CUTOFF^2)^2, and leaves out those beyond.
#define CUTOFF 12.0f

// It has at least one point, and the atoms lie inside it.
typedef struct Grid {
    int nx, ny, nz;
    float spacing;
} Grid;

enum { BINS_A_SIDE = 32, MOST_BINS = BINS_A_SIDE * BINS_A_SIDE * BINS_A_SIDE };

// Device pointers, and `block` threads per block. An atom's w is its charge.
// `scratch` has room for n atoms and then MOST_BINS + 1 ints.
void potential_scatter(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                       int block);
void potential_gather(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                      int block);
void potential_cached(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                      int block);
void potential_coarsened(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                         int block);
void potential_coalesced(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                         int block);
void potential_cutoff(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                      int block);
void potential_mine(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                    int block);

#ifdef __cplusplus
}
#endif
