// The test driver of nbody: the problem, its reference and its steps.
#include "formats/image.h"
#include "galaxy.h"
#include "harness/harness.h"
#include "solution.h"

#include <math.h>

typedef void Launcher(const Body *bodies, float2 *acceleration, int n, int block);

static Buffer *bodies, *acceleration;

// A term is off by at most 16 roundings, and n additions by about sqrt(n), of the terms' total
// size.
static double tolerance(const Job *job, size_t index) {
    const Body *all = bodies->host.any;
    const Body *mine = &all[index / 2];
    double total = 0.0;
    for (size_t j = 0; j < job->size[0]; j++) {
        double dx = all[j].x - mine->x;
        double dy = all[j].y - mine->y;
        total += all[j].mass / (dx * dx + dy * dy + SOFTENING * SOFTENING);
    }
    return (16.0 + 2.0 * sqrt((double)job->size[0])) * ROUNDOFF * total;
}

static void prepare(Job *job) {
    size_t n = job->size[0];
    bodies = job_input(job, "bodies", FLOAT32, n, 3);
    acceleration = job_output(job, "acceleration", FLOAT32, n, 2);
    scatter_galaxy(bodies->host.any, n, &job->random);
    sample_rows(acceleration, 50.0 * (double)n);
    acceleration->tolerance = (Tolerance){.relative = 16 * ROUNDOFF, .at = tolerance};

    job->title = text("gravity among %s bodies", grouped(n).chars);
    job->work = (double)n * (double)n;
    job->flops = 14.0 * job->work; // As add_pull is written, with the inverse root as one.
    job->bytes = (double)n * (sizeof(Body) + sizeof(float2));
}

static void reference(Job *job) {
    const Body *all = bodies->host.any;
    float2 *expected = acceleration->expected.any;
    for (size_t i = 0; i < job->size[0]; i = next_row(acceleration, i)) {
        double x = 0.0;
        double y = 0.0;
        for (size_t j = 0; j < job->size[0]; j++) {
            double dx = (double)all[j].x - all[i].x;
            double dy = (double)all[j].y - all[i].y;
            double squared = dx * dx + dy * dy + (double)SOFTENING * SOFTENING;
            double strength = all[j].mass / (squared * sqrt(squared));
            x += strength * dx;
            y += strength * dy;
        }
        expected[i] = make_float2((float)x, (float)y);
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(bodies->device, acceleration->device, (int)job->size[0], job->block.x);
}

static void save(Job *job, const char *path) {
    evolve_galaxy(job, bodies, acceleration);
    draw_galaxy(bodies->host.any, job->size[0], path);
}

// The naive kernel loads a body for every pair. Tiles as small as a warp keep to this.
static Text budget(const Job *job, const Usage *usage) {
    return at_most("bytes of global loads and stores", usage->global_bytes,
                   job->work * sizeof(Body) / 16);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .unit = "Gpairs/s",
    .size_form = "N",
    .gpu_size = "131072",
    .emulator_size = "2048",
    .counted_size = "512",
    .max_elements = 3 << 24, // The tuned step's tiles must fit the grid's y dimension.
    .max_tested_size = 1100,
    .block = "256",
    .steps =
        {
            {.name = "naive", .launcher = LAUNCHER(nbody_naive)},
            {.name = "tiled", .launcher = LAUNCHER(nbody_tiled)},
            {.name = "tuned", .launcher = LAUNCHER(nbody_tuned)},
        },
    .mine = {MINE(nbody_mine, nbody_tiled)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .picture = "png",
    .vet_output = image_vet_output,
    .save = save,
};
