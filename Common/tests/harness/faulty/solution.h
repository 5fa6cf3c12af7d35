// Steps that should double n floats, each wrong in a way that the harness must notice.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// `fault` is the step's name.
void double_with_fault(const char *fault, float *in, float *out, int n, int block);

#ifdef __cplusplus
}
#endif
