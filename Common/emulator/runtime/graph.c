#include "graph.h"
#include "capture.h"
#include "events.h"

#include <stdlib.h>
#include <string.h>

enum { LIVE_GRAPH = 0x6ea9f101, LIVE_EXECUTABLE = 0x6ea9f102, INSTANTIATION_FLAGS = 15 };

typedef struct CUgraphExec_st {
    unsigned tag;
    Graph *graph;
    cudaStream_t *lanes; // The first is the stream of the latest launch.
    cudaEvent_t done;    // Launches of one executable never overlap, whatever their streams.
} Executable;

static bool is_graph(const Graph *graph) {
    return graph && graph->tag == LIVE_GRAPH;
}

static bool is_executable(const Executable *executable) {
    return executable && executable->tag == LIVE_EXECUTABLE;
}

Graph *new_graph(void) {
    Graph *graph = new_array(1, sizeof *graph);
    *graph = (Graph){.tag = LIVE_GRAPH, .users = 1};
    return graph;
}

// The arguments follow the launch, in one allocation.
static Launch *frozen(const Launch *launch) {
    size_t bytes = launch->kernel->function->argument_bytes;
    Launch *copy = new_array(1, sizeof *launch + bytes);
    *copy = *launch;
    copy->arguments = memcpy(copy + 1, launch->arguments, bytes);
    return copy;
}

void add_node(Graph *graph, Node node) {
    if (node.kind == KERNEL_NODE) node.launch = frozen(node.launch);
    if (node.kind == EDGE_START) cudaEventCreate(&node.event);
    if (node.kind == EDGE_END) node.event = graph->nodes[node.start].event;
    if (node.kind == COPY_NODE) node.copy.origin = call_site();
    graph->nodes = grow_array(graph->nodes, graph->node_count, sizeof node);
    graph->nodes[graph->node_count++] = node;
}

// Walks backwards, marking the lanes and the edges that lead to the end.
bool is_joined(const Graph *graph) {
    bool *lanes = new_array(graph->lane_count + graph->node_count, sizeof *lanes);
    bool *edges = lanes + graph->lane_count;
    bool joined = lanes[0] = true;
    for (size_t i = graph->node_count; i-- > 0;) {
        const Node *node = &graph->nodes[i];
        if (node->kind == EDGE_END) edges[node->start] |= lanes[node->lane];
        if (node->kind == EDGE_START) lanes[node->lane] |= edges[i];
        if (node->kind < EDGE_START) joined &= lanes[node->lane];
    }
    free(lanes);
    return joined;
}

static void drop_user(Graph *graph) {
    if (--graph->users > 0) return;
    for (size_t i = 0; i < graph->node_count; i++) {
        const Node *node = &graph->nodes[i];
        Allocation *owned = node->kind == FREE_NODE ? allocation_at(node->data) : NULL;
        if (owned) release_allocation(owned);
        free(node->launch);
    }
    free(graph->nodes);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    API_CALL;
    if (!is_graph(graph)) return outcome(cudaErrorInvalidValue);
    graph->tag = 0;
    drop_user(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    API_CALL;
    if (!is_graph(graph) || !count) return outcome(cudaErrorInvalidValue);
    size_t found = 0;
    for (size_t i = 0; i < graph->node_count && (!nodes || found < *count); i++) {
        if (graph->nodes[i].kind >= EDGE_START) continue;
        if (nodes) nodes[found] = &graph->nodes[i];
        found++;
    }
    for (size_t i = found; nodes && i < *count; i++) nodes[i] = NULL;
    *count = found;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type) {
    static const enum cudaGraphNodeType TYPES_OF_NODES[] = {
        cudaGraphNodeTypeKernel,      cudaGraphNodeTypeMemcpy,    cudaGraphNodeTypeHost,
        cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeMemAlloc,
        cudaGraphNodeTypeMemFree};
    if (node && type)
        *type = node->copy.fills ? cudaGraphNodeTypeMemset : TYPES_OF_NODES[node->kind];
    return valid_if(node && type);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags) {
    API_CALL;
    if (!executable || !is_graph(graph) || flags > INSTANTIATION_FLAGS)
        return outcome(cudaErrorInvalidValue);
    Executable *made = *executable = new_array(1, sizeof *made);
    *made = (Executable){.tag = LIVE_EXECUTABLE, .graph = graph};
    made->lanes = new_array(graph->lane_count, sizeof(cudaStream_t));
    for (size_t i = 1; i < graph->lane_count; i++)
        cudaStreamCreateWithFlags(&made->lanes[i], cudaStreamNonBlocking);
    graph->users++;
    return cudaEventCreate(&made->done);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags) {
    return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    API_CALL;
    if (!is_executable(executable)) return outcome(cudaErrorInvalidValue);
    executable->tag = 0;
    free(executable->lanes);
    drop_user(executable->graph);
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    API_CALL;
    if (!is_executable(executable)) return outcome(cudaErrorInvalidValue);
    return outcome(resolve_stream(&stream) ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

static cudaError_t replay(Node node, cudaStream_t stream) {
    Launch launch;
    switch (node.kind) {
    case KERNEL_NODE:
        memcpy(&launch, node.launch, sizeof launch);
        launch.stream = stream;
        return run_launch(&launch);
    case COPY_NODE: node.copy.stream = stream; return perform_copy(node.copy);
    case HOST_NODE: return cudaLaunchHostFunc(stream, node.function, node.data);
    case RECORD_NODE:
    case EDGE_START: return cudaEventRecord(node.event, stream);
    case WAIT_NODE:
    case EDGE_END: return cudaStreamWaitEvent(stream, node.event, 0);
    default: return cudaSuccess;
    }
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    API_CALL;
    if (!is_executable(executable)) return outcome(cudaErrorInvalidValue);
    if (!resolve_stream(&stream)) return outcome(cudaErrorInvalidResourceHandle);
    cudaError_t error = vet_uncaptured(stream, "a graph is launched in a captured stream");
    if (error != cudaSuccess) return error;
    const Graph *graph = executable->graph;
    executable->lanes[0] = stream;
    cudaStreamWaitEvent(stream, executable->done, 0);
    for (size_t i = 0; i < graph->node_count && error == cudaSuccess; i++)
        error = replay(graph->nodes[i], executable->lanes[graph->nodes[i].lane]);
    cudaEventRecord(executable->done, stream);
    return error;
}
