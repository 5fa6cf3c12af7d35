// The test driver of stencil: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(const float *in, float *out, Weights w, int nx, int ny, int nz, dim3 block);

enum { MAX_GRID_SIDE = 65535 };

// No two are equal, so a swapped neighbour or axis fails. They add up to 1.
static const Weights w = {0.31f, 0.05f, 0.07f, 0.11f, 0.13f, 0.14f, 0.19f};

static Buffer *in, *out;
static int nx, ny, nz;

static void prepare(Job *job) {
    const size_t *size = job->size;
    if (size[1] > MAX_GRID_SIDE || size[2] > MAX_GRID_SIDE) {
        refuse("size %zux%zux%zu: Y and Z may be at most 65,535, like a grid's blocks along them",
               size[0], size[1], size[2]);
    }
    in = job_input(job, "in", FLOAT32, size[2] * size[1], size[0]);
    out = job_output(job, "out", FLOAT32, in->rows, in->columns);
    nx = (int)size[0];
    ny = (int)size[1];
    nz = (int)size[2];
    fill_uniform(in, &job->random, -1.0f, 2.0f);

    // A term is rounded at most 7 times, the reference once, and no sum is above 2.
    out->tolerance.absolute = 8 * ROUNDOFF * 2;
    job->title = text("seven-point sweep of %dx%dx%d floats", nx, ny, nz);
    job->bytes = 2.0 * sizeof(float) * (double)out->count;
    job->flops = nx > 2 && ny > 2 && nz > 2 ? 13.0 * (nx - 2) * (ny - 2) * (nz - 2) : 0.0;
}

static float swept(const float *point) {
    double sum = (double)w.center * point[0];
    sum += (double)w.west * point[-1] + (double)w.east * point[1];
    sum += (double)w.north * point[-nx] + (double)w.south * point[nx];
    sum += (double)w.below * point[-nx * ny] + (double)w.above * point[nx * ny];
    return (float)sum;
}

static void reference(Job *job) {
    (void)job;
    if (out->count == 0) return;
    for (int row = 0; row < nz * ny; row++) {
        int y = row % ny;
        int z = row / ny;
        bool inner_row = y > 0 && y < ny - 1 && z > 0 && z < nz - 1;
        for (int x = 0; x < nx; x++) {
            const float *point = &in->host.f32[row * nx + x];
            bool inner = inner_row && x > 0 && x < nx - 1;
            out->expected.f32[row * nx + x] = inner ? swept(point) : *point;
        }
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    dim3 block = {job->block.x, job->block.y, 1};
    ((Launcher *)launcher)(in->device, out->device, w, nx, ny, nz, block);
}

static Text all_halo(const Job *job) {
    bool has_inside = job->block.x >= 3 && job->block.y >= 3;
    return text("%s", has_inside ? "" : "needs a block of at least 3x3; a smaller one is all halo");
}

static Text budget(const Job *job, const Usage *usage) {
    return at_most("bytes of global loads and stores", usage->global_bytes, 11 * job->bytes / 8);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "XxYxZ",
    .gpu_size = "512x512x512",
    .emulator_size = "70x50x40",
    .large_sizes = {"70001x3x3"},
    .counted_size = "64x32x32",
    .max_elements = 2000000000, // Below INT_MAX by more than a tile that overhangs the grid.
    .max_tested_size = 40,
    .block = "32x16",
    .steps =
        {
            {.name = "basic", .launcher = LAUNCHER(stencil_basic)},
            {.name = "tiled",
             .launcher = LAUNCHER(stencil_tiled),
             .min_threads = 64, // Any fewer form a cube in which one thread computes.
             .note = "its block is the largest cube that BLOCK's threads can form",
             .slower =
                 "it executes 3 times the instructions of basic, since 58% of a cube is halo"},
            {.name = "coarsened", .launcher = LAUNCHER(stencil_coarsened), .cannot = all_halo},
            {.name = "registers", .launcher = LAUNCHER(stencil_registers), .cannot = all_halo},
            {"tuned", LAUNCHER(stencil_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"132x9x10", "128x17x5"}},
        },
    .mine = {MINE(stencil_mine, stencil_registers), .cannot = all_halo},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
