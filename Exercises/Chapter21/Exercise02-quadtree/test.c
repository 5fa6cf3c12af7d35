// The test driver of quadtree: the problem, its reference and its steps.
#include "device_launches.cuh"
#include "drawing.h"
#include "formats/svg.h"
#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(Tree tree, int block);

enum { CASE, CAPACITY, DEPTH };
enum { UNIFORM, CLUSTERED };

// One block takes the whole root, so this bounds the time of the steps that work by blocks.
enum { MOST_POINTS_A_THREAD = 1 << 13 };

static Buffer *points, *launch_error, *leaves, *lists, *scratch;

// A sum of three, which thins out away from the centre.
static uint32_t near(Random *random, uint32_t centre, uint32_t spread) {
    uint32_t sum = 0;
    for (int i = 0; i < 3; i++) sum += random_below(random, spread);
    return centre + sum - 3 * spread / 2;
}

static void prepare(Job *job) {
    static const uint32_t clusters[][3] = {
        {18000, 44000, 11000}, {47000, 21000, 5000}, {52000, 55000, 1500}};
    size_t n = job->size[0];
    points = job_input(job, "points", UINT32, 1, n);
    launch_error = job_output(job, "launch_error", INT32, 1, 1);
    leaves = job_output(job, "leaves", UINT32, 1, n);
    lists = job_scratch(job, "lists", INT32, 2 * n);
    scratch = job_scratch(job, "scratch", INT32, tree_scratch((int)n, job->parameters[DEPTH]));

    for (size_t i = 0; i < n; i++) {
        points->host.u32[i] = (uint32_t)random_bits(&job->random);
        if (job->parameters[CASE] == UNIFORM || i % 16 == 15) continue;
        const uint32_t *cluster = clusters[random_below(&job->random, 3)];
        uint32_t x = near(&job->random, cluster[0], cluster[2]);
        points->host.u32[i] = x << 16 | near(&job->random, cluster[1], cluster[2]);
    }

    // No tolerance: codes are whole numbers.
    job->title =
        text("%s %s points, at most %d a leaf", grouped(n).chars,
             job->parameters[CASE] == UNIFORM ? "uniform" : "clustered", job->parameters[CAPACITY]);
    job->bytes = 8.0 * (double)n;
}

// A depth at a time: counts the points of each square, and moves those of the full ones down.
static void reference(Job *job) {
    size_t n = job->size[0];
    uint32_t *codes = leaves->expected.u32;
    int *counts = calloc((size_t)1 << 2 * job->parameters[DEPTH], sizeof *counts);
    if (!counts) refuse("the host has no room for the reference's counts");
    launch_error->expected.i32[0] = cudaSuccess;
    for (size_t i = 0; i < n; i++) codes[i] = 1;
    for (int depth = 0; depth < job->parameters[DEPTH]; depth++) {
        uint32_t half = 32768u >> depth;
        for (size_t i = 0; i < n; i++) counts[codes[i]] += codes[i] >> 2 * depth != 0;
        for (size_t i = 0; i < n; i++) {
            if (counts[codes[i]] <= job->parameters[CAPACITY]) continue;
            uint32_t point = points->host.u32[i];
            codes[i] = 4 * codes[i] + (point & half ? 2 : 0) + (point >> 16 & half ? 1 : 0);
        }
    }
    free(counts);
}

static void launch(const Job *job, AnyLauncher launcher) {
    Tree tree = {points->device,         (int)job->size[0],   job->parameters[CAPACITY],
                 job->parameters[DEPTH], leaves->device,      lists->device,
                 scratch->device,        launch_error->device};
    CHECK_CUDA(cudaMemsetAsync(tree.launch_error, 0, sizeof(int), 0));
    ((Launcher *)launcher)(tree, job->block.x);
}

static Text root_too_large(const Job *job) {
    if (job->size[0] <= (size_t)job->block.x * MOST_POINTS_A_THREAD) return text("%s", "");
    return text("one block cuts the root, and takes at most %s points a thread",
                grouped(MOST_POINTS_A_THREAD).chars);
}

static Text too_many_children(const Job *job) {
    size_t cuts = most_cuts((int)job->size[0], job->parameters[CAPACITY], job->parameters[DEPTH]);
    if (cuts <= MOST_PENDING_LAUNCHES) return root_too_large(job);
    return text("could launch %s children, and takes at most %s; raise CAPACITY",
                grouped(cuts).chars, grouped(MOST_PENDING_LAUNCHES).chars);
}

static void save(Job *job, const char *path) {
    draw_tree(path, points->host.u32, leaves->got.u32, job->size[0]);
}

static Text budget(const Job *job, const Usage *usage) {
    // A launch serves four leaves, which hold at most CAPACITY points each.
    return at_least("launches", usage->launches,
                    (double)job->size[0] / 4 / job->parameters[CAPACITY]);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "262144",
    .emulator_size = "4000",
    .large_sizes = {"70001"},
    .counted_size = "2048",
    .max_elements = 1 << 28,
    .max_tested_size = 131,
    .block = "128",
    .parameters = {{"CASE", .choices = {"uniform", "clustered"}},
                   {"CAPACITY", 64, 1, 1 << 20, .tested = {8, 1, 3, 32}, .on_emulator = 16},
                   {"DEPTH", DEEPEST, 0, DEEPEST, .tested = {5, 2, 0, 7}, .on_emulator = 7}},
    .steps =
        {
            {"recursive", DYNAMIC_STEP(quadtree_recursive), .cannot = too_many_children},
            {"tail-levels", DYNAMIC_STEP(quadtree_tail_levels), .cannot = root_too_large},
            {"host-levels", .launcher = LAUNCHER(quadtree_host_levels), .cannot = root_too_large},
            {"pyramid", .launcher = LAUNCHER(quadtree_pyramid),
             .note = "finds the leaves without grouping their points, and counts every square"},
        },
    .mine = {DYNAMIC_MINE(quadtree_mine, quadtree_recursive), .cannot = too_many_children},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .picture = "svg",
    .vet_output = vet_svg_file,
    .save = save,
};
