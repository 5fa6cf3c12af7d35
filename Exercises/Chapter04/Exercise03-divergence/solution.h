// divergence: out[i] = even_path(in[i]) for even i and odd_path(in[i]) for odd i; see paths.cuh.
// The pointers are device pointers.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void scramble_by_thread(const uint32_t *in, uint32_t *out, size_t n, int block);
void scramble_by_warp(const uint32_t *in, uint32_t *out, size_t n, int block);
void scramble_no_branch(const uint32_t *in, uint32_t *out, size_t n, int block);
void scramble_mine(const uint32_t *in, uint32_t *out, size_t n, int block);

#ifdef __cplusplus
}
#endif
