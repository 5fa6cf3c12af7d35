// Directed graphs from a user's file, an edge list or Matrix Market, and a search's levels written
// back in that file's own ids. Whatever is wrong is refused in one line, which ends the program.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Vertices are numbered from 0 in the order of their ids, so vertex 0 has the smallest.
typedef struct EdgeList {
    size_t vertices, edges; // Both fit an int.
    int32_t *from, *to;
    uint64_t *ids;     // Of each vertex, rising. Null where each vertex's id is its number.
    int columns[2];    // Where an edge list has the sources and the targets, from 1; else 0.
    size_t undirected; // The rows that stand for an edge each way.
} EdgeList;

// The graph has at least one vertex.
EdgeList edge_list_read(const char *path);

// A graph with no edges yet. `name` is for the refusal, if so many would not fit.
EdgeList edge_list_with_room(const char *name, size_t vertices, size_t most_edges);
void edge_list_free(EdgeList *graph);

static inline uint64_t edge_list_id(const EdgeList *graph, size_t vertex) {
    return graph->ids ? graph->ids[vertex] : vertex;
}

// The vertex whose id was typed as SOURCE.
size_t edge_list_find(const EdgeList *graph, const char *name, const char *typed);

// One line of "id level" for each vertex whose level is not negative, in rising ids.
void levels_write(const char *path, const EdgeList *graph, const int32_t *levels);
