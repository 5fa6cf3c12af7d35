// What the files of this project share.
#ifndef SCALE_H
#define SCALE_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif
void scale_and_shift(float *values, int count, float factor);
int report(int wrong);
#ifdef __cplusplus
}
#endif

#endif
