// A graph is the list of calls that its capture saw, each in a lane that stands for its stream. A
// launch makes the calls again, so an observer finds the graph's edges as ordinary events.
#pragma once

#include "copy.h"
#include "launch.h"

typedef enum NodeKind {
    KERNEL_NODE,
    COPY_NODE,
    HOST_NODE,
    RECORD_NODE, // This and the next are of an event of the program's own.
    WAIT_NODE,
    ALLOCATION_NODE, // Its memory is allocated at the capture.
    FREE_NODE,  // The memory is kept for further launches, until the graph's last user has gone.
    EDGE_START, // This and the next are no work. They have an event of the graph's own.
    EDGE_END
} NodeKind;

typedef struct CUgraphNode_st {
    NodeKind kind;
    size_t lane; // 0 is the stream in which the capture began.
    Launch *launch;
    Copy copy;
    cudaHostFn_t function;
    void *data; // The host function's, or the memory to free.
    cudaEvent_t event;
    size_t start; // Of an EDGE_END: the index of its EDGE_START.
} Node;

// Never freed, so a destroyed handle is refused instead of dangling.
typedef struct CUgraph_st {
    unsigned tag;
    int users; // Its handle, and the executables that were made from it.
    Node *nodes;
    size_t node_count, lane_count;
} Graph;

Graph *new_graph(void);
// Keeps a copy of a launch and of its parameters, as they are now.
void add_node(Graph *graph, Node node);
// Whether all work in other lanes comes before the end of lane 0.
bool is_joined(const Graph *graph);
