// The graphs that bfs searches when there is no INPUT, and the conversion of edges to CSR.
#pragma once

#include "formats/edge_list.h"
#include "harness/harness.h"

enum { GRID_DEGREE = 4, POWER_LAW_DEGREE = 16 };

// Both append to `graph`, whose `vertices` is set and which has room for their degree in edges a
// vertex. They return a source from which most of the graph can be reached.

// Streets: a square of crossings joined to their four neighbours, with one direction in 8 closed.
size_t make_grid(EdgeList *graph, Random *random);
// Followers: most vertices have a few edges, and a few hubs have thousands.
size_t make_power_law(EdgeList *graph, Random *random);

// A counting sort of the edges by `key`. Afterwards, the `other` ends of those whose key is v lie
// in grouped[start[v]] up to grouped[start[v + 1] - 1].
void group_edges(const EdgeList *graph, const int32_t *key, const int32_t *other, int32_t *start,
                 int32_t *grouped);
