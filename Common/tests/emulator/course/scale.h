// What the files of this project share.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif
void scale_and_shift(float *values, int count, float factor);
int report(int wrong);
#ifdef __cplusplus
}
#endif
