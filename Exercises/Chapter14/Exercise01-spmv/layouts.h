// The host's side of the formats in solution.h: a matrix laid out in each, as the job's inputs.
// Converting is not timed, since a solver multiplies by one matrix many times.
#pragma once

#include "formats/matrix_market.h"
#include "harness/harness.h"
#include "solution.h"

// Call it after declaring the job's other buffers, so that it knows whether ELL fits.
void lay_out(Job *job, const SparseMatrix *matrix);

// These describe the last matrix that was laid out.
Matrix matrix_on_device(void);
int longest_row(void);
Text why_no_ell(const Job *job);
