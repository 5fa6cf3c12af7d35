// attention: out = softmax(Q K' / sqrt(DIMENSION)) V for each head, the softmax taken along a row.
// q, k, v and out are heads x tokens x DIMENSION floats in device memory, aligned as cudaMalloc
// gives them. With `causal`, a query sees only the keys up to and including its own position.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { DIMENSION = 64 };
#define SCALE 0.125f // 1 / sqrt(DIMENSION)

typedef struct Attention {
    const float *q, *k, *v;
    float *out;
    float *scores; // heads x tokens x tokens for attention_three_kernel, and NULL for the others.
    int heads, tokens;
    bool causal;
} Attention;

// The block, which is its softmax kernel's, is a whole number of warps.
void attention_three_kernel(Attention job, int block);
void attention_online(Attention job, int block);
void attention_mine(Attention job, int block);

// The block has this many threads.
enum { TUNED_BLOCK = 128 };
void attention_tuned(Attention job, int block);

#ifdef __cplusplus
}
#endif
