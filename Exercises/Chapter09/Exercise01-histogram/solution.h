// histogram: bins[v] = how many of the n bytes have the value v. The pointers are device pointers;
// `copies` is scratch for COPIES histograms.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BINS = 256, COPIES = 128 };

void histogram_global_atomics(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies,
                              int block);
void histogram_private_global(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies,
                              int block);
void histogram_private_shared(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies,
                              int block);
void histogram_contiguous(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies,
                          int block);
void histogram_interleaved(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies,
                           int block);
void histogram_aggregated(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies,
                          int block);
void histogram_tuned(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies, int block);
void histogram_library(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies, int block);
void histogram_mine(const uint8_t *bytes, size_t n, unsigned *bins, unsigned *copies, int block);

#ifdef __cplusplus
}
#endif
