// bfs: level[v] is the fewest edges on a path from `source` to v, or UNREACHED if there is none.
// All pointers are device pointers. `scratch` holds 2 * vertices + 1 ints.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

enum { UNREACHED = -1 };

// One directed graph in three forms. It may have loops and repeated edges.
typedef struct Graph {
    int vertices, edges;
    // CSR: v's edges lead to target[out_start[v]] up to target[out_start[v + 1] - 1].
    const int *out_start, *target;
    // COO: edge e leads from origin[e] to target[e].
    const int *origin;
    // CSC: edges reach v from in_origin[in_start[v]] up to in_origin[in_start[v + 1] - 1].
    const int *in_start, *in_origin;
} Graph;

void bfs_vertex_push(Graph graph, int source, int *level, int *scratch, int block);
void bfs_vertex_pull(Graph graph, int source, int *level, int *scratch, int block);
void bfs_edge_centric(Graph graph, int source, int *level, int *scratch, int block);
void bfs_frontier(Graph graph, int source, int *level, int *scratch, int block);
void bfs_privatized(Graph graph, int source, int *level, int *scratch, int block);
void bfs_direction_optimizing(Graph graph, int source, int *level, int *scratch, int block);
void bfs_tuned(Graph graph, int source, int *level, int *scratch, int block);
void bfs_mine(Graph graph, int source, int *level, int *scratch, int block);

#ifdef __cplusplus
}
#endif
