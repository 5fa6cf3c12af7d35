// scale: out = factor * in. The pointers are device pointers.
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void scale_plain(const float *in, float *out, size_t n, int factor, int block);
void scale_library(const float *in, float *out, size_t n, int factor, int block);
void scale_mine(const float *in, float *out, size_t n, int factor, int block);

#ifdef __cplusplus
}
#endif
