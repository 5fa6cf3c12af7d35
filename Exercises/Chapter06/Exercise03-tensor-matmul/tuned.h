// What the two paths of the tuned step share.
#pragma once

#include <stdint.h>

// A product of at least one term. Each row of A and B starts at a multiple of 16 bytes, `pitch`
// elements after the one before, and is filled up with zeros.
typedef struct Product {
    const uint16_t *a, *b;
    float *c;
    int m, n, k;
    int a_pitch, b_pitch;
} Product;

// In hopper.cu. It runs on compute capability 9.0 and on no other.
void multiply_on_hopper(Product product);
