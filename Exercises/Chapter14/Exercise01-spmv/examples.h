// The square matrices that spmv uses when it is given no file. Their values are small whole
// numbers other than 0. The caller frees them with sparse_matrix_free.
#pragma once

#include "formats/matrix_market.h"
#include "harness/harness.h"

// Even rows: each point of a cubic grid, with itself and its 26 neighbours. Where `rows` is not a
// cube, the grid is the first points of the next larger one.
SparseMatrix stencil_matrix(Job *job, size_t rows);

// Very uneven rows: a quarter are empty, half have 2 entries or fewer, and a few have thousands.
SparseMatrix power_law_matrix(Job *job, size_t rows);
