// tensor-matmul: C = A B on tensor cores, with A and B in bfloat16 and C in float.
// C is m x n, A is m x k and B is k x n, all stored row by row in device memory, and each starting
// at a multiple of 32 bytes, as memory from cudaMalloc does. The C language has no bfloat16, so A
// and B are passed as their bits. The steps need sm_80 or later.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The block is a whole number of warps.
void matmul_wmma(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k, int block);
void matmul_mine(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k, int block);

// The block has this many threads.
enum { TILED_BLOCK = 256 };
void matmul_shared_tiles(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k,
                         int block);
void matmul_padded_tiles(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k,
                         int block);

void matmul_portable(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k,
                     int block);
void matmul_tuned(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k, int block);
void matmul_library(const uint16_t *a, const uint16_t *b, float *c, int m, int n, int k, int block);

#ifdef __cplusplus
}
#endif
