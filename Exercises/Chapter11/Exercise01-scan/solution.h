// scan: out[i] = in[0] + ... + in[i], modulo 2^32, with `block` threads per block.
// All pointers are device pointers, aligned as cudaMalloc gives them.
// `sums` is scratch for 2 * ceil(n / block) + 64 values.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void scan_kogge_stone(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);
void scan_brent_kung(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);
void scan_shuffle(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);
void scan_coarsened(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);
void scan_three_kernel(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);
void scan_look_back(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);
void scan_tuned(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);
void scan_library(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);
void scan_mine(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);

#ifdef __cplusplus
}
#endif
