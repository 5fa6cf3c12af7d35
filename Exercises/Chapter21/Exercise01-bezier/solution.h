// bezier: turns quadratic curves into points. Curve c has the control points controls[3c] to
// controls[3c + 2], and gets points[starts[c]] to points[starts[c + 1] - 1]: at least two, at equal
// steps of t from 0 to 1. All pointers are device pointers, so the host knows no curve's count.
#pragma once

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Curves {
    const float2 *controls;
    const int *starts;
    int count;
    float2 *points;
    int *launch_error; // 0 at the start. It gets the error of any launch from a kernel that fails.
} Curves;

void bezier_block_per_curve(Curves curves, int block);
void bezier_child_per_curve(Curves curves, int block);
void bezier_fire_and_forget(Curves curves, int block);
void bezier_large_only(Curves curves, int block);
void bezier_even_shares(Curves curves, int block);
void bezier_mine(Curves curves, int block);

#ifdef __cplusplus
}
#endif
