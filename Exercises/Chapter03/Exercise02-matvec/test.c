// The test driver of matvec: the problem, its reference and its steps.
#include "problems/matrix_product.h"
#include "solution.h"

typedef void Launcher(const float *a, const float *x, float *y, int m, int n, int block);

static Buffer *a, *x, *y;

static void prepare(Job *job) {
    size_t m = job->size[0];
    size_t n = job->size[1];
    a = job_input(job, "A", FLOAT32, m, n);
    x = job_input(job, "x", FLOAT32, 1, n);
    y = job_output(job, "y", FLOAT32, 1, m);
    fill_uniform(a, &job->random, -1.0f, 1.0f);
    fill_uniform(x, &job->random, -1.0f, 1.0f);

    y->tolerance.absolute = dot_product_tolerance(n);
    job->title = text("a %zux%zu matrix times a vector", m, n);
    job->bytes = sizeof(float) * ((double)a->count + (double)n + (double)m);
    job->flops = 2.0 * (double)a->count;
}

static void reference(Job *job) {
    size_t n = job->size[1];
    for (size_t row = 0; row < job->size[0]; row++) {
        double sum = 0.0;
        for (size_t column = 0; column < n; column++) {
            sum += (double)a->host.f32[row * n + column] * x->host.f32[column];
        }
        y->expected.f32[row] = (float)sum;
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(a->device, x->device, y->device, (int)job->size[0], (int)job->size[1],
                           job->block.x);
}

static Text budget(const Job *job, const Usage *usage) {
    return at_least("busy threads", usage->threads, (double)job->size[0] / 2);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "MxN",
    .gpu_size = "8192x8192",
    .emulator_size = "1000x700",
    .large_sizes = {"2200003x3", "3x70001"},
    .counted_size = "1024x256",
    .max_elements = MAX_MATRIX_ELEMENTS,
    .block = "256",
    .steps =
        {
            {.name = "per-row", .launcher = LAUNCHER(matvec_per_row)},
            {"tuned", LAUNCHER(matvec_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"3x9000", "5x9001"}},
            {.name = "library", .launcher = GPU_LAUNCHER(matvec_library)},
        },
    .mine = {MINE(matvec_mine, matvec_per_row)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
