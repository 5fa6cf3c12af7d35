// Beyond the book: the whole search in one launch, with a barrier across the grid after each level.
// The frontier lists short pieces of edge lists, not vertices, so a hub is many threads' work.
#include "solution.h"
#include "utils.cuh"
#include "warp_scan.cuh"
#include "workspace.h"

#include <cooperative_groups.h>

enum { THREADS = 1024 };
enum { PIECE = 32 };      // The most edges in a piece. So many neighbouring threads push from it.
enum { BATCH = 2 };       // A thread that pulls tests so many edges at a time.
enum { OWN_EDGES = 16 };  // After so many, it leaves the rest of the list to its warp.
enum { PULL_FACTOR = 4 }; // A pull stops early, and is taken to read one edge in so many.

// The edges from `begin` up to, but not including, `end`.
struct __align__(8) Range {
    unsigned begin, end;
};

// A piece is the first PIECE edges of a Range, or all of them if it has fewer.
static __device__ unsigned pieces_in(Range edges) {
    return (edges.end - edges.begin + PIECE - 1) / PIECE;
}

// The frontier that a level is building. *count is in pieces.
struct Frontier {
    Range *pieces;
    unsigned *count;
};

static __device__ Range edges_of(const int *start, unsigned vertex) {
    return {(unsigned)start[vertex], (unsigned)start[vertex + 1]};
}

// Cuts each thread's range into pieces and lists them. A scan over the block finds their places, so
// the block needs only one global atomic. The whole block calls it.
static __device__ void append(Frontier next, Range found) {
    __shared__ unsigned before_warp[THREADS / 32];
    unsigned t = threadIdx.x;
    unsigned running = scan_warp(pieces_in(found));
    if (t % 32 == 31) before_warp[t / 32] = running;
    __syncthreads();
    if (t < 32) {
        unsigned of_warp = t < THREADS / 32 ? before_warp[t] : 0;
        unsigned of_warps = scan_warp(of_warp);
        unsigned first = t == 31 && of_warps > 0 ? atomicAdd(next.count, of_warps) : 0;
        first = __shfl_sync(~0u, first, 31);
        if (t < THREADS / 32) before_warp[t] = first + of_warps - of_warp;
    }
    __syncthreads();
    unsigned slot = before_warp[t / 32] + running - pieces_in(found);
    __syncwarp(); // The next call writes that word again.
    for (; found.begin < found.end; found.begin += PIECE) next.pieces[slot++] = found;
}

// A thread takes one edge of one piece, so no thread loops over a vertex's edges.
static __device__ void push(Graph graph, volatile int *level, const Range *pieces, unsigned count,
                            Frontier next, int depth) {
    const unsigned per_block = THREADS / PIECE;
    for (unsigned first = blockIdx.x * per_block; first < count; first += gridDim.x * per_block) {
        unsigned i = first + threadIdx.x / PIECE;
        Range piece = i < count ? pieces[i] : Range{0, 0};
        unsigned edge = piece.begin + threadIdx.x % PIECE;
        Range found = {0, 0};
        if (edge < piece.end) {
            int v = graph.target[edge];
            if (level[v] == UNREACHED) {
                found = edges_of(graph.out_start, v); // Loaded while the atomic is under way.
                if (atomicCAS((int *)&level[v], UNREACHED, depth) != UNREACHED)
                    found.end = found.begin;
            }
        }
        append(next, found);
    }
}

// Each lane of the warp brings one vertex's incoming edges, and learns whether any of them starts
// in the last level.
static __device__ bool has_parent(Graph graph, const volatile int *level, Range in, int depth) {
    bool found = false;
    for (int tried = 0; tried < OWN_EDGES && !found && in.begin < in.end; tried += BATCH) {
        int origins[BATCH];
        for (int k = 0; k < BATCH; k++) origins[k] = graph.in_origin[min(in.begin + k, in.end - 1)];
        for (int k = 0; k < BATCH; k++) found |= level[origins[k]] == depth - 1;
        in.begin += BATCH;
    }
    unsigned lane = threadIdx.x % 32;
    for (unsigned owners = __ballot_sync(~0u, !found && in.begin < in.end); owners != 0;
         owners &= owners - 1) {
        int owner = __ffs((int)owners) - 1;
        unsigned end = __shfl_sync(~0u, in.end, owner);
        bool any = false;
        for (unsigned edge = __shfl_sync(~0u, in.begin, owner); edge < end && !any; edge += 32) {
            bool is_parent = edge + lane < end && level[graph.in_origin[edge + lane]] == depth - 1;
            any = __any_sync(~0u, is_parent);
        }
        if ((int)lane == owner) found = any;
    }
    return found;
}

// A thread takes one vertex. What it finds is listed, so that the next level is free to push.
static __device__ void pull(Graph graph, volatile int *level, Frontier next, int depth) {
    const unsigned vertices = graph.vertices;
    for (unsigned first = blockIdx.x * THREADS; first < vertices; first += gridDim.x * THREADS) {
        unsigned v = first + threadIdx.x;
        bool is_unreached = v < vertices && level[v] == UNREACHED;
        Range in = is_unreached ? edges_of(graph.in_start, v) : Range{0, 0};
        bool is_found = has_parent(graph, level, in, depth);
        if (is_found) level[v] = depth;
        append(next, is_found ? edges_of(graph.out_start, v) : Range{0, 0});
    }
}

// The frontiers lie one behind the other in `pieces`. Three counters serve in rotation: while one
// is read and the second counts, the third can be cleared with no further barrier.
__global__ void __launch_bounds__(THREADS)
    search(Graph graph, int source, volatile int *level, Range *pieces, unsigned *counts) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const unsigned thread = blockIdx.x * THREADS + threadIdx.x;
    const unsigned threads = gridDim.x * THREADS;
    for (unsigned v = thread; v < (unsigned)graph.vertices; v += threads) {
        level[v] = (int)v == source ? 0 : UNREACHED;
    }
    Range out = edges_of(graph.out_start, source);
    unsigned count = pieces_in(out);
    for (unsigned i = thread; i < count; i += threads) pieces[i] = {out.begin + i * PIECE, out.end};
    if (thread == 0) counts[1] = 0;
    grid.sync();

    // Every thread reads the same counts, so all choose alike and all reach every barrier.
    long long edges_left = graph.edges;
    for (int depth = 1; count > 0; depth++) {
        Frontier next = {pieces + count, &counts[depth % 3]};
        if (thread == 0) counts[(depth + 1) % 3] = 0;
        long long to_push = (long long)count * PIECE;
        edges_left = max(edges_left - to_push, 0ll);
        if (to_push * PULL_FACTOR > graph.vertices + edges_left) {
            pull(graph, level, next, depth);
        } else {
            push(graph, level, pieces, count, next, depth);
        }
        grid.sync();
        pieces = next.pieces;
        count = *next.count;
    }
}

// A cooperative launch runs all its blocks at once or fails, so the barrier cannot deadlock.
void bfs_tuned(Graph graph, int source, int *level, int * /*scratch*/, int /*block*/) {
    if (graph.vertices == 0) return;
    size_t most_pieces = (size_t)graph.vertices + graph.edges / PIECE;
    Range *pieces = (Range *)tuned_workspace(most_pieces * sizeof(Range) + 3 * sizeof(unsigned));
    unsigned *counts = (unsigned *)(pieces + most_pieces);
    int useful = (int)ceil_div(most_pieces, THREADS);
    int blocks = min(useful, blocks_at_once(search, THREADS, 0));
    void *arguments[] = {&graph, &source, &level, &pieces, &counts};
    CHECK_CUDA(cudaLaunchCooperativeKernel((void *)search, blocks, THREADS, arguments));
}
