// Matrix Market files: coordinate or array; real, integer or pattern; general, symmetric or
// skew-symmetric. A wrong one is refused with its name, line and cause, which ends the program.
#pragma once

#include "lines.h"

// Compressed sparse rows, counted from 0: row r has the entries from row_start[r] up to
// row_start[r + 1], in rising columns. Every count fits an int.
typedef struct SparseMatrix {
    size_t rows, columns, nonzeros;
    int *row_start, *column;
    float *value;
} SparseMatrix;

// A graph needs only the places of the entries. Then every value is 1, and any number will do.
typedef enum MatrixUse { WITH_VALUES, PLACES_ONLY } MatrixUse;

// Whether the file has the banner, perhaps below comments. It leaves `lines` rewound.
bool is_matrix_market(Lines *lines);

// Mirrors a symmetric file's triangle and sums entries that share a place. Zeros are kept where a
// coordinate file lists them, and dropped from an array. It closes `lines`.
SparseMatrix matrix_market_parse(Lines *lines, MatrixUse use);
SparseMatrix matrix_market_read(const char *path, MatrixUse use);

void sparse_matrix_free(SparseMatrix *matrix);
