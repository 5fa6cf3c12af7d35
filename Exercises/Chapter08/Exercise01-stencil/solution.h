// stencil: one sweep over a grid of nx * ny * nz floats, where the point (x, y, z) is at the index
// (z * ny + y) * nx + x. An inner point becomes a weighted sum of itself and its six neighbours.
// A point on a face of the grid keeps its value, so it is copied to `out`.
#pragma once

#include <cuda_runtime.h>

typedef struct Weights {
    float center;
    float west, east;   // Of x - 1 and x + 1.
    float north, south; // Of y - 1 and y + 1.
    float below, above; // Of z - 1 and z + 1.
} Weights;

#ifdef __cplusplus
extern "C" {
#endif

// These take device pointers and a 2-D block. The points must be few enough for an int to count,
// and ny and nz at most 65,535.
void stencil_basic(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block);
// This rearranges the block into a cube, and needs at least 27 threads.
void stencil_tiled(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block);
// These need a block of at least 3x3.
void stencil_coarsened(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block);
void stencil_registers(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block);
void stencil_tuned(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block);
void stencil_mine(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block);

#ifdef __cplusplus
}
#endif
