// The hardware's inverse square root, and nothing more.
#pragma once

// rsqrtf spends three more instructions on denormal arguments, which must not occur here.
static inline __device__ float inverse_root(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
