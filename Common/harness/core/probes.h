// The harness's own kernels. Sizes are multiples of 16 bytes.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Reads memory that holds zeros.
void probe_read(void *zeros, size_t bytes);
// Fills memory with irregular bits, which cost more power to move than zeros do.
void probe_scramble(void *memory, size_t bytes);
void probe_copy(void *to, const void *from, size_t bytes);
// Each returns the floating-point operations that it has queued.
double probe_multiply_add(float *sink, int rounds);
double probe_inverse_root(float *sink, int rounds);
// The architecture that this build's kernels were written for, such as 80. The GPU may be newer.
int compiled_architecture(void);

#ifdef __cplusplus
}
#endif
