// occupancy: reverses each run of `block` elements of `in`, the last and shorter one too, into
// `out`. The pointers are device pointers.
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void mirror_lean(const float *in, float *out, size_t n, int block);
void mirror_shared_32k(const float *in, float *out, size_t n, int block);
void mirror_shared_48k(const float *in, float *out, size_t n, int block);
void mirror_registers_some(const float *in, float *out, size_t n, int block);
void mirror_registers_many(const float *in, float *out, size_t n, int block);
void mirror_mine(const float *in, float *out, size_t n, int block);

// What the runtime says of the kernel that one of the book's steps launched last.
typedef struct Residence {
    int registers; // Per thread.
    size_t shared_bytes;
    int blocks_per_sm;
} Residence;

Residence last_residence(int block);

#ifdef __cplusplus
}
#endif
