// The breadth-first search ladder. Each launch finds the vertices of one level, `depth`.
// Its blocks do not wait for each other, so the host starts each level and decides when to stop.
#include "solution.h"
#include "utils.cuh"

static __device__ size_t thread_index() {
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

// Level 0 is the source alone.
__global__ void start_search(int *level, int *deepest, int vertices, int source) {
    size_t v = thread_index();
    if (v < (size_t)vertices) level[v] = (int)v == source ? 0 : UNREACHED;
    if (v == 0) *deepest = 0;
}

// The copy waits for the kernel, so every level costs a round trip between host and device.
static int read_int(const int *on_device) {
    int value = 0;
    CHECK_LAST_CUDA_ERROR();
    CHECK_CUDA(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

// In the first three kernels, threads read levels that others are writing. That is harmless: all
// writers store `depth`, and neither it nor UNREACHED can be mistaken for `depth - 1`. `volatile`
// tells the compiler, and the checker, that other threads may change these words at any time.
typedef void LevelKernel(Graph graph, volatile int *level, volatile int *deepest, int depth);

// A kernel that finds a vertex stores `depth` in *deepest, so that flag never needs clearing.
static void search_by_levels(LevelKernel *kernel, int threads, Graph graph, int source, int *level,
                             int *deepest, int block) {
    if (graph.vertices == 0) return;
    start_search<<<ceil_div(graph.vertices, block), block>>>(level, deepest, graph.vertices,
                                                             source);
    CHECK_LAST_CUDA_ERROR();
    if (graph.edges == 0) return;
    int depth = 0;
    do {
        depth++;
        kernel<<<ceil_div(threads, block), block>>>(graph, level, deepest, depth);
    } while (read_int(deepest) == depth);
}

// A thread for each vertex. Those of the last level mark their unreached neighbours.
__global__ void vertex_push(Graph graph, volatile int *level, volatile int *deepest, int depth) {
    size_t v = thread_index();
    if (v >= (size_t)graph.vertices || level[v] != depth - 1) return;
    int end = graph.out_start[v + 1];
    for (int edge = graph.out_start[v]; edge < end; edge++) {
        int neighbour = graph.target[edge];
        if (level[neighbour] == UNREACHED) {
            level[neighbour] = depth;
            *deepest = depth;
        }
    }
}

void bfs_vertex_push(Graph graph, int source, int *level, int *scratch, int block) {
    search_by_levels(vertex_push, graph.vertices, graph, source, level, scratch, block);
}

enum { BATCH = 4 };

// One edge from the last level is enough, so the rest of a long list is never read. Edges are
// tested a batch at a time, so that their loads overlap. A short batch repeats the last edge.
static __device__ bool has_parent(Graph graph, const volatile int *level, size_t v, int depth) {
    unsigned end = graph.in_start[v + 1];
    bool found = false;
    for (unsigned edge = graph.in_start[v]; edge < end && !found; edge += BATCH) {
        int origins[BATCH];
        for (int k = 0; k < BATCH; k++) origins[k] = graph.in_origin[min(edge + k, end - 1)];
        for (int k = 0; k < BATCH; k++) found |= level[origins[k]] == depth - 1;
    }
    return found;
}

// A thread for each vertex. Those not yet reached look backwards along their incoming edges.
__global__ void vertex_pull(Graph graph, volatile int *level, volatile int *deepest, int depth) {
    size_t v = thread_index();
    if (v >= (size_t)graph.vertices || level[v] != UNREACHED) return;
    if (has_parent(graph, level, v, depth)) {
        level[v] = depth;
        *deepest = depth;
    }
}

void bfs_vertex_pull(Graph graph, int source, int *level, int *scratch, int block) {
    search_by_levels(vertex_pull, graph.vertices, graph, source, level, scratch, block);
}

// A thread for each edge. No thread has a loop, so a hub's edges are shared among many.
__global__ void edge_centric(Graph graph, volatile int *level, volatile int *deepest, int depth) {
    size_t edge = thread_index();
    if (edge >= (size_t)graph.edges || level[graph.origin[edge]] != depth - 1) return;
    int neighbour = graph.target[edge];
    if (level[neighbour] == UNREACHED) {
        level[neighbour] = depth;
        *deepest = depth;
    }
}

void bfs_edge_centric(Graph graph, int source, int *level, int *scratch, int block) {
    search_by_levels(edge_centric, graph.edges, graph, source, level, scratch, block);
}

__global__ void start_queue(int *level, int *queue, int *tail, int vertices, int source) {
    size_t v = thread_index();
    if (v < (size_t)vertices) level[v] = (int)v == source ? 0 : UNREACHED;
    if (v == 0) queue[0] = source;
    if (v == 0) *tail = 1;
}

// So many threads share a vertex's edges. A vertex with more than HUB_EDGES is a hub.
enum { TEAM = 4, HUB_EDGES = 64 };

static size_t blocks_for(int count, int block) {
    return ceil_div((size_t)count * TEAM, block);
}

// A frontier lists the vertices of one level. The frontiers lie one behind the other in `queue`,
// which holds *tail vertices. A kernel reads one frontier, and appends the next.
typedef void FrontierKernel(Graph graph, int *level, const int *frontier, int count, int *queue,
                            int *tail, int depth);

static void search_by_frontiers(FrontierKernel *kernel, Graph graph, int source, int *level,
                                int *scratch, int block) {
    if (graph.vertices == 0) return;
    int *tail = scratch;
    int *queue = scratch + 1;
    start_queue<<<ceil_div(graph.vertices, block), block>>>(level, queue, tail, graph.vertices,
                                                            source);
    for (int depth = 1, head = 0, count = 1; count > 0; depth++) {
        kernel<<<blocks_for(count, block), block>>>(graph, level, queue + head, count, queue, tail,
                                                    depth);
        head += count;
        count = read_int(tail) - head;
    }
}

// True for exactly one of the threads that reach a vertex, so that it is listed only once.
static __device__ bool claim(int *level, int vertex, int depth) {
    return atomicCAS(&level[vertex], UNREACHED, depth) == UNREACHED;
}

// Calls visit(neighbour) for each edge out of this block's part of the frontier. A team walks its
// own vertex's edges, but leaves a hub's to the whole block. Every thread must make the call.
template <typename Visit>
static __device__ void for_each_neighbour(Graph graph, const int *frontier, int count,
                                          Visit visit) {
    __shared__ uint2 hubs[1024 / TEAM]; // Where their edges begin and end.
    __shared__ int hub_count;
    if (threadIdx.x == 0) hub_count = 0;
    __syncthreads();

    size_t i = thread_index() / TEAM;
    unsigned member = thread_index() % TEAM;
    if (i < (size_t)count) {
        unsigned begin = graph.out_start[frontier[i]];
        unsigned end = graph.out_start[frontier[i] + 1];
        if (end - begin <= HUB_EDGES) {
            for (unsigned edge = begin + member; edge < end; edge += TEAM)
                visit(graph.target[edge]);
        } else if (member == 0) {
            hubs[atomicAdd(&hub_count, 1)] = make_uint2(begin, end);
        }
    }
    __syncthreads();

    for (int k = 0; k < hub_count; k++) {
        unsigned end = hubs[k].y;
        for (unsigned edge = hubs[k].x + threadIdx.x; edge < end; edge += blockDim.x) {
            visit(graph.target[edge]);
        }
    }
}

// Only the frontier gets threads, so the whole search looks at each vertex and edge at most once.
__global__ void frontier_push(Graph graph, int *level, const int *frontier, int count, int *queue,
                              int *tail, int depth) {
    for_each_neighbour(graph, frontier, count, [&](int neighbour) {
        if (claim(level, neighbour, depth)) queue[atomicAdd(tail, 1)] = neighbour;
    });
}

void bfs_frontier(Graph graph, int source, int *level, int *scratch, int block) {
    search_by_frontiers(frontier_push, graph, source, level, scratch, block);
}

enum { CAPACITY = 4096 };

// Each block gathers its finds in shared memory, then reserves room for them all with one global
// atomic and copies them out side by side. What does not fit goes straight to the queue.
__global__ void privatized_push(Graph graph, int *level, const int *frontier, int count, int *queue,
                                int *tail, int depth) {
    __shared__ int found[CAPACITY];
    __shared__ int found_count;
    __shared__ int first_slot;
    if (threadIdx.x == 0) found_count = 0; // for_each_neighbour starts with a barrier.

    for_each_neighbour(graph, frontier, count, [&](int neighbour) {
        if (!claim(level, neighbour, depth)) return;
        int slot = atomicAdd(&found_count, 1);
        if (slot < CAPACITY) {
            found[slot] = neighbour;
        } else {
            queue[atomicAdd(tail, 1)] = neighbour;
        }
    });
    __syncthreads();

    int kept = min(found_count, CAPACITY);
    if (threadIdx.x == 0) first_slot = atomicAdd(tail, kept);
    __syncthreads();
    for (int k = (int)threadIdx.x; k < kept; k += (int)blockDim.x) queue[first_slot + k] = found[k];
}

void bfs_privatized(Graph graph, int source, int *level, int *scratch, int block) {
    search_by_frontiers(privatized_push, graph, source, level, scratch, block);
}

// Pulls as vertex_pull does, and lists what it finds so that the next level is free to push.
// A thread finds at most its own vertex, so it needs no claim and keeps its find in a register.
__global__ void listing_pull(Graph graph, volatile int *level, int *queue, int *tail, int depth) {
    __shared__ int found_count;
    __shared__ int first_slot;
    if (threadIdx.x == 0) found_count = 0;
    __syncthreads();

    size_t v = thread_index();
    int slot = -1;
    if (v < (size_t)graph.vertices && level[v] == UNREACHED && has_parent(graph, level, v, depth)) {
        level[v] = depth;
        slot = atomicAdd(&found_count, 1);
    }
    __syncthreads();

    if (threadIdx.x == 0) first_slot = atomicAdd(tail, found_count);
    __syncthreads();
    if (slot >= 0) queue[first_slot + slot] = (int)v;
}

// A frontier that is large and has just multiplied is about to reach most of the graph, and pulling
// pays until it is small again. One that grows slowly, as on a map, is far from most vertices.
static bool should_pull(bool pulling, int count, int count_before, int vertices) {
    return count > vertices / 256 && (pulling || count / 4 > count_before);
}

// Pushing costs the frontier's edges, and pulling the unreached vertices' edges up to their first
// parent. The host chooses between them at each level.
void bfs_direction_optimizing(Graph graph, int source, int *level, int *scratch, int block) {
    if (graph.vertices == 0) return;
    int *tail = scratch;
    int *queue = scratch + 1;
    size_t all_blocks = ceil_div(graph.vertices, block);
    start_queue<<<all_blocks, block>>>(level, queue, tail, graph.vertices, source);
    bool pulling = false;
    int count_before = 1;
    for (int depth = 1, head = 0, count = 1; count > 0; depth++) {
        pulling = should_pull(pulling, count, count_before, graph.vertices);
        if (pulling) {
            listing_pull<<<all_blocks, block>>>(graph, level, queue, tail, depth);
        } else {
            privatized_push<<<blocks_for(count, block), block>>>(graph, level, queue + head, count,
                                                                 queue, tail, depth);
        }
        count_before = count;
        head += count;
        count = read_int(tail) - head;
    }
}
