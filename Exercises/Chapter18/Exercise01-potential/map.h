// A molecule and the map of its potential: the made-up molecule, the grid around it, and its files.
#pragma once

#include "formats/opendx.h"
#include "formats/pqr.h"
#include "harness/harness.h"

#include <stdbool.h>

// An egg of n atoms, as dense as a protein, in pairs whose charges nearly cancel.
Molecule make_molecule(size_t n, Random *random);

// With a margin, and `points` along the longest side. Each point's offset is exact as a float.
Volume grid_around(const Molecule *molecule, int points);
// As many as keep a run to seconds.
int usual_points(const Molecule *molecule, bool emulated);

void map_vet_output(const char *path);
// The whole map as OpenDX, or its middle plane as a picture, by the extension.
void map_write(const char *path, const Volume *map);
