// Molecules from PQR files, in fixed columns or in words. Whatever is wrong is refused in one line,
// which ends the program.
#pragma once

#include <stddef.h>

typedef struct PqrAtom {
    double position[3]; // In ångströms.
    double charge;      // In elementary charges.
} PqrAtom;

typedef struct Molecule {
    PqrAtom *atoms;
    size_t count;
    size_t models; // In the file. The atoms are those of the first.
} Molecule;

// No coordinate or charge is further from 0.
enum { PQR_LARGEST = 100000 };

// The molecule has at least one atom. The caller frees `atoms`.
Molecule pqr_read(const char *path);
