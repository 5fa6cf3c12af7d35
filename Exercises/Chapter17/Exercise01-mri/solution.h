// mri: F^H D, the step of a reconstruction that turns a scanner's samples into voxels:
//
//     image[v] = sum over samples s of mu[s] * exp(2 pi i * dot(k[s], position[v]))
//     mu[s] = conjugate(phi[s]) * d[s]
//
// A complex number is a float2, with the real part in x. The voxels are those of one slice.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TWO_PI 6.283185307f

typedef struct Scan {
    int samples;
    const float2 *k;   // Where each was taken, in cycles across the picture.
    const float2 *phi; // Its weight.
    const float2 *d;   // What was measured.
} Scan;

// Device pointers, and `block` threads per block. `scratch` has a float4 for each sample.
void mri_scatter(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
                 int block);
void mri_gather(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
                int block);
void mri_registers(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
                   int block);
void mri_constant(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
                  int block);
void mri_hardware_trig(Scan scan, const float2 *position, float2 *image, int voxels,
                       float4 *scratch, int block);
void mri_mine(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
              int block);

#ifdef __cplusplus
}
#endif
