// filter: copies the values >= 0 of in[0..n-1] to the front of `kept`, in any order, and writes
// how many there are to *count. All pointers are device pointers; `kept` has room for n values.
// filter_two_pass, filter_stable and filter_library keep the values in the order of the input.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void filter_per_element(const int *in, int *kept, int *count, int n, int block);
void filter_per_warp(const int *in, int *kept, int *count, int n, int block);
void filter_per_block(const int *in, int *kept, int *count, int n, int block);
void filter_two_pass(const int *in, int *kept, int *count, int n, int block);
void filter_stable(const int *in, int *kept, int *count, int n, int block);
void filter_tuned(const int *in, int *kept, int *count, int n, int block);
void filter_library(const int *in, int *kept, int *count, int n, int block);
void filter_mine(const int *in, int *kept, int *count, int n, int block);

#ifdef __cplusplus
}
#endif
