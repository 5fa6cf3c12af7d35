// nbody: the acceleration of each of n bodies in a plane, under the gravity of all of them:
//
//     acceleration[i] = sum over j of mass[j] * d / (|d|^2 + SOFTENING^2)^1.5,  d = body j - body i
//
// The softening bounds the force in a close encounter, and makes the term j = i a harmless 0.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SOFTENING 0.02f

typedef struct Body {
    float x, y, mass;
} Body;

// Device pointers, and `block` threads per block.
void nbody_naive(const Body *bodies, float2 *acceleration, int n, int block);
void nbody_tiled(const Body *bodies, float2 *acceleration, int n, int block);
void nbody_tuned(const Body *bodies, float2 *acceleration, int n, int block);
void nbody_mine(const Body *bodies, float2 *acceleration, int n, int block);

#ifdef __cplusplus
}
#endif
