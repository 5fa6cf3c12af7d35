// Arithmetic on a run: four neighbouring floats of a row, which one vectorized load brings.
#pragma once

#include "solution.h"

constexpr int RUNS = DIMENSION / 4; // In a row.

static __device__ __forceinline__ float4 times(float4 run, float scale) {
    return make_float4(run.x * scale, run.y * scale, run.z * scale, run.w * scale);
}

static __device__ __forceinline__ void add_scaled(float4 &acc, float scale, float4 run) {
    acc.x += scale * run.x;
    acc.y += scale * run.y;
    acc.z += scale * run.z;
    acc.w += scale * run.w;
}

static __device__ __forceinline__ float add_dot(float sum, float4 a, float4 b) {
    return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
