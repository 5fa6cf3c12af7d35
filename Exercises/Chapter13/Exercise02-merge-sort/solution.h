// merge-sort: out = the n keys of `in` in ascending order, with `block` threads per block.
// All pointers are device pointers. `spare` is scratch for n keys, and `table` for
// 32 * ceil(n / block) + 64 numbers. n is at most 2^30.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void sort_by_rank(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t *table, size_t n,
                  int block);
void sort_in_blocks(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t *table, size_t n,
                    int block);
void sort_tiled(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t *table, size_t n,
                int block);
void sort_coarsened(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t *table, size_t n,
                    int block);
void sort_tuned(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t *table, size_t n,
                int block);
void sort_library(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t *table, size_t n,
                  int block);
void sort_mine(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t *table, size_t n,
               int block);

#ifdef __cplusplus
}
#endif
