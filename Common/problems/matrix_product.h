// The problem that the matrix multiplications share: C = A B at size MxNxK, where C is M x N, A is
// M x K and B is K x N, all stored row by row. A driver adds only its steps.
#pragma once

#include "harness/harness.h"

#include <cuda_runtime.h>
#include <limits.h>

// For kernels that index with int. A thread of the last block may be up to a block past the end.
#define MAX_MATRIX_ELEMENTS (INT_MAX - 1024)

typedef void ProductLauncher(const float *a, const float *b, float *c, int m, int n, int k,
                             dim3 block);

// An exercise's `prepare`, `reference` and `launch`. With 2-D blocks, C's rows lie along y.
void product_prepare(Job *job);
void product_reference(Job *job);
void product_launch(const Job *job, AnyLauncher launcher);

// The same with A and B in bfloat16, given as their bits, and blocks of one dimension.
typedef void Bfloat16ProductLauncher(const uint16_t *a, const uint16_t *b, float *c, int m, int n,
                                     int k, int block);
void product_prepare_bfloat16(Job *job);
void product_launch_bfloat16(const Job *job, AnyLauncher launcher);

// The absolute error allowed in a sum of this many products of random numbers from [-1, 1].
double dot_product_tolerance(size_t terms);
