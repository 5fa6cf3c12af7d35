// The problem that the sorts share: n unsigned keys of 32 bits into ascending order, from four
// kinds of input. A driver adds only its steps.
#pragma once

#include "harness/harness.h"

// For kernels that index with unsigned, and may double an index.
#define MAX_SORTED_KEYS ((size_t)1 << 30)

// The choices of CASE, the exercise's first parameter, in the order of the enum.
enum { RANDOM_KEYS, DUPLICATE_KEYS, SORTED_KEYS, REVERSED_KEYS };
#define SORT_CASES "random", "duplicates", "sorted", "reversed"

// `spare` is scratch for n keys, and `table` for 32 * ceil(n / block) + 64 numbers.
typedef void SortLauncher(const uint32_t *in, uint32_t *out, uint32_t *spare, uint32_t *table,
                          size_t n, int block);

// An exercise's `prepare`, `reference` and `launch`.
void sort_prepare(Job *job);
void sort_reference(Job *job);
void sort_launch(const Job *job, AnyLauncher launcher);
