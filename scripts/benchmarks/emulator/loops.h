// The plain C loops that the emulator is compared with.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void add_loop(const float *a, const float *b, float *sum, int n);
void multiply_loop(const float *a, const float *b, float *product, int n);
float sum_loop(const float *in, int n);

#ifdef __cplusplus
}
#endif
