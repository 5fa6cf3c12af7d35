// merge: a[0..m-1] and b[0..n-1] are sorted by key; out gets all m + n values, sorted by key.
// The merge is stable: among equal keys, those of a come first, and each array keeps its order.
// All pointers are device pointers, aligned as cudaMalloc gives them, and `block` is the number of
// threads per block.
#pragma once

#include "utils.cuh"

// A value's low bits are a tag that is carried along but never compared. It tells equal keys apart.
enum { TAG_BITS = 8 };

static inline __host__ __device__ unsigned key_of(unsigned value) {
    return value >> TAG_BITS;
}

#ifdef __cplusplus
extern "C" {
#endif

void merge_co_rank(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block);
void merge_tiled(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block);
void merge_circular(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block);
void merge_tuned(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block);
void merge_library(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block);
void merge_mine(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block);

#ifdef __cplusplus
}
#endif
