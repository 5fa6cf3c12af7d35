// The test driver of bfs: the problem, its reference and its steps.
#include "base/arguments.h"
#include "base/file.h"
#include "formats/edge_list.h"
#include "graphs.h"
#include "harness/harness.h"
#include "solution.h"
#include "utils.cuh"

#include <limits.h>
#include <stdlib.h>

typedef void Launcher(Graph graph, int source, int *level, int *scratch, int block);

enum { GRID, POWER_LAW };

static Buffer *out_start, *target, *origin, *in_start, *in_origin, *level, *scratch;
static EdgeList graph;
static const char *graph_file;
static size_t source;
static int32_t *queue; // The reference's.

static void load(Job *job, const char *path) {
    if (!graph_file) graph = edge_list_read(path);
    graph_file = path;
    job->size[0] = graph.vertices;
}

static void prepare(Job *job) {
    size_t n = job->size[0];
    bool grid = job->parameters[0] == GRID;
    out_start = job_input(job, "out_start", INT32, 1, n + 1);
    in_start = job_input(job, "in_start", INT32, 1, n + 1);
    level = job_output(job, "level", INT32, 1, n); // No tolerance: levels are whole numbers.
    scratch = job_scratch(job, "scratch", INT32, 2 * n + 1);
    if (!graph_file) {
        edge_list_free(&graph);
        size_t most = n * (grid ? GRID_DEGREE : POWER_LAW_DEGREE);
        graph = edge_list_with_room(text("SIZE=%zu", n).chars, n, most);
        source = grid ? make_grid(&graph, &job->random) : make_power_law(&graph, &job->random);
    }
    const char *name = graph_file ? graph_file : grid ? "a grid" : "a power-law graph";
    if (argument("SOURCE") && n > 0) source = edge_list_find(&graph, name, argument("SOURCE"));
    target = job_input(job, "target", INT32, 1, graph.edges);
    origin = job_input(job, "origin", INT32, 1, graph.edges);
    in_origin = job_input(job, "in_origin", INT32, 1, graph.edges);

    group_edges(&graph, graph.from, graph.to, out_start->host.i32, target->host.i32);
    group_edges(&graph, graph.to, graph.from, in_start->host.i32, in_origin->host.i32);
    const int32_t *start = out_start->host.i32;
    for (size_t v = 0; v < n; v++) {
        for (int32_t edge = start[v]; edge < start[v + 1]; edge++) origin->host.i32[edge] = (int)v;
    }
    queue = realloc(queue, (n + 1) * sizeof *queue);
    if (!queue) refuse("%s: there is no room to search it", name);
    job->title =
        text("%s, %s vertices and %s edges", name, grouped(n).chars, grouped(graph.edges).chars);
    if (graph.columns[0])
        append(&job->title, ", from column %d to column %d", graph.columns[0], graph.columns[1]);
    if (graph.undirected)
        append(&job->title, ", with %s undirected rows both ways", grouped(graph.undirected).chars);
}

// The work is known only after the search: it is the edges that leave the reached vertices.
static void reference(Job *job) {
    const int32_t *start = out_start->host.i32;
    int32_t *levels = level->expected.i32;
    size_t reached = 0;
    size_t followed = 0;
    for (size_t v = 0; v < graph.vertices; v++) levels[v] = v == source ? 0 : UNREACHED;
    if (graph.vertices > 0) queue[reached++] = (int32_t)source;
    for (size_t i = 0; i < reached; i++) {
        int32_t v = queue[i];
        for (int32_t edge = start[v]; edge < start[v + 1]; edge++, followed++) {
            int32_t neighbour = target->host.i32[edge];
            if (levels[neighbour] != UNREACHED) continue;
            levels[neighbour] = levels[v] + 1;
            queue[reached++] = neighbour;
        }
    }
    job->work = (double)followed;
    job->bytes = sizeof(int32_t) * (double)(graph.vertices + reached + followed);
    job->facts[0] = (Fact){"vertices", (double)graph.vertices};
    job->facts[1] = (Fact){"edges", (double)graph.edges};
    job->facts[2] = (Fact){"reached", (double)reached};
    job->facts[3] = (Fact){"depth", reached > 0 ? levels[queue[reached - 1]] : 0};
    if (reached == 0) return;
    append(&job->title, "; vertex %llu reaches %s, to depth %.0f",
           (unsigned long long)edge_list_id(&graph, source), grouped(reached).chars,
           job->facts[3].value);
}

static void launch(const Job *job, AnyLauncher launcher) {
    Graph on_device = {(int)graph.vertices, (int)graph.edges, out_start->device, target->device,
                       origin->device,      in_start->device, in_origin->device};
    ((Launcher *)launcher)(on_device, (int)source, level->device, scratch->device, job->block.x);
}

static void save(Job *job, const char *path) {
    (void)job;
    levels_write(path, &graph, level->got.i32);
}

static Text why_no_grid_barrier(const Job *job) {
    (void)job;
    bool can = device_attribute(cudaDevAttrCooperativeLaunch);
    return text("%s", can ? "" : "needs cooperative launches, which this GPU does not have");
}

static Text budget(const Job *job, const Usage *usage) {
    double items = (double)(job->size[0] + graph.edges);
    return at_most("bytes of global traffic", usage->global_bytes, 32 * items);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .unit = "Gedges/s",
    .size_form = "N",
    .gpu_size = "2^20",
    .emulator_size = "2^12",
    .large_sizes = {"70001"},
    .stretch = 256,
    .runs_whole = true,
    .counted_size = "2^12",
    .max_elements = INT_MAX,
    .max_tested_size = 1100,
    .block = "256",
    .parameters = {{"CASE", .choices = {"grid", "power-law"}}},
    .own_variable = "SOURCE",
    .steps =
        {
            {"vertex-push", .launcher = LAUNCHER(bfs_vertex_push)},
            {"vertex-pull", .launcher = LAUNCHER(bfs_vertex_pull)},
            {"edge-centric", LAUNCHER(bfs_edge_centric),
             .slower = "it reads every edge at each of the grid's 1,000 levels"},
            {"frontier", .launcher = LAUNCHER(bfs_frontier)},
            {"privatized", .launcher = LAUNCHER(bfs_privatized)},
            {"direction-optimizing", .launcher = LAUNCHER(bfs_direction_optimizing)},
            {"tuned", LAUNCHER(bfs_tuned), .needs = OWN_BLOCK, .cannot = why_no_grid_barrier,
             .tested_sizes = {"2500"}},
        },
    .mine = {MINE(bfs_mine, bfs_frontier)},
    .host_steers = true,
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .load = load,
    .vet_output = vet_output_file,
    .save = save,
};
