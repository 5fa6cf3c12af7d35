#include "examples.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// An entry takes 12 bytes as COO, 8 more as JDS, and about 8 in the hybrid.
enum { STENCIL_POINTS = 27, BYTES_PER_ENTRY = 28 };

static void vet_entries(const Job *job, size_t rows, double entries) {
    if (entries > INT_MAX) {
        refuse("size %zu: the matrix would have %.4g entries, and spmv's kernels can index %s",
               rows, entries, grouped(INT_MAX).chars);
    }
    if (BYTES_PER_ENTRY * entries > job_room(job)) {
        refuse("size %zu needs about %s of memory, and there is room for %s", rows,
               in_bytes(BYTES_PER_ENTRY * entries).chars, in_bytes(job_room(job)).chars);
    }
}

static SparseMatrix empty_rows(const Job *job, size_t rows) {
    vet_entries(job, rows, STENCIL_POINTS * (double)rows);
    return (SparseMatrix){rows, rows, .row_start = room_for("the matrix", rows, sizeof(int))};
}

static void make_room(SparseMatrix *matrix, size_t entries) {
    matrix->column = room_for("the matrix", entries, sizeof(int));
    matrix->value = room_for("the matrix", entries, sizeof(float));
}

// From -4 to 4, without 0.
static void add_entry(SparseMatrix *matrix, size_t column, Random *random) {
    int value = (int)random_below(random, 8) - 4;
    matrix->column[matrix->nonzeros] = (int)column;
    matrix->value[matrix->nonzeros++] = (float)(value + (value >= 0));
}

SparseMatrix stencil_matrix(Job *job, size_t rows) {
    SparseMatrix matrix = empty_rows(job, rows);
    make_room(&matrix, STENCIL_POINTS * rows);
    int side = 1;
    while ((size_t)side * side * side < rows) side++;
    for (int row = 0; row < (int)rows; row++) {
        for (int point = 0; point < STENCIL_POINTS; point++) {
            int x = row % side + point % 3 - 1;
            int y = row / side % side + point / 3 % 3 - 1;
            int z = row / side / side + point / 9 - 1;
            int column = (z * side + y) * side + x;
            if (x < 0 || x >= side || y < 0 || y >= side || z < 0 || column >= (int)rows) continue;
            add_entry(&matrix, (size_t)column, &job->random);
        }
        matrix.row_start[row + 1] = (int)matrix.nonzeros;
    }
    return matrix;
}

// The share of the rows with k entries or more is (1 + k / 4) ^ -1.25, up to a limit that keeps
// the steps with one thread per row from taking seconds.
static size_t power_law_length(size_t rows, Random *random) {
    double length = 4 * pow(1.0 - random_between(random, 0.0f, 1.0f), -0.8) - 4;
    size_t limit = 70 + rows / 64;
    return (size_t)fmin(length, (double)(limit < rows ? limit : rows));
}

SparseMatrix power_law_matrix(Job *job, size_t rows) {
    SparseMatrix matrix = empty_rows(job, rows);
    size_t entries = 0;
    for (size_t row = 0; row < rows; row++) {
        entries += power_law_length(rows, &job->random);
        matrix.row_start[row + 1] = (int)entries;
    }
    vet_entries(job, rows, (double)entries);
    make_room(&matrix, entries);
    // A row takes one column from each of `length` equal spans, so they rise and never repeat.
    for (size_t row = 0; row < rows; row++) {
        size_t length = (size_t)(matrix.row_start[row + 1] - matrix.row_start[row]);
        for (size_t k = 0; k < length; k++) {
            size_t first = k * rows / length;
            size_t span = (k + 1) * rows / length - first;
            add_entry(&matrix, first + random_below(&job->random, (uint32_t)span), &job->random);
        }
    }
    return matrix;
}
