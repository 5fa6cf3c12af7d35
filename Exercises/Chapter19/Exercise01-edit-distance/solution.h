// edit-distance: D[i][j] is the fewest insertions, deletions and replacements of one letter that
// turn the first i letters of a into the first j of b. A step delivers the table's last row, whose
// last value is the distance from a to b. All pointers are device pointers.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Strings {
    const unsigned char *a, *b;
    int m, n; // The lengths of a and of b.
} Strings;

// `row` gets D[m][0] to D[m][n], and `scratch` holds 3 * (m + 1) ints. `blocks` is the grid of the
// persistent step, or 0 for as many as the device holds; the other steps ignore it.
void distance_diagonals(Strings strings, int *row, int *scratch, int block, int blocks);
void distance_tiles(Strings strings, int *row, int *scratch, int block, int blocks);
void distance_persistent(Strings strings, int *row, int *scratch, int block, int blocks);
void distance_tuned(Strings strings, int *row, int *scratch, int block, int blocks);
void distance_mine(Strings strings, int *row, int *scratch, int block, int blocks);

#ifdef __cplusplus
}
#endif
