// The potential in double, on the rows of the output that are compared.
#pragma once

#include "harness/harness.h"
#include "solution.h"

// Each sets the expected values. The second, and the two functions below, come after the first.
void sum_directly(const Buffer *atoms, Grid grid, Buffer *potential);
void sum_within_cutoff(const Buffer *atoms, Grid grid, Buffer *potential);

// The sum of |charge| / r at a point.
double size_of_terms(size_t point);
// The root mean square of what a step got less the direct sum, as a share of the direct sum's.
double distance_from_direct(const Buffer *potential);
