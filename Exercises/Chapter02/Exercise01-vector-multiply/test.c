// The test driver of vector-multiply: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(const float *a, const float *b, float *product, size_t n, int block);

static Buffer *a, *b, *product;

static void prepare(Job *job) {
    size_t n = job->size[0];
    a = job_input(job, "a", FLOAT32, 1, n);
    b = job_input(job, "b", FLOAT32, 1, n);
    product = job_output(job, "product", FLOAT32, 1, n);
    fill_uniform(a, &job->random, -1.0f, 2.0f);
    fill_uniform(b, &job->random, -3.0f, 1.0f);

    // No tolerance: one multiplication rounds the same way on every IEEE 754 machine.
    job->title = text("products of %s pairs of floats", grouped(n).chars);
    job->bytes = 3.0 * sizeof(float) * (double)n;
    job->flops = (double)n;
}

static void reference(Job *job) {
    for (size_t i = 0; i < job->size[0]; i++) {
        product->expected.f32[i] = a->host.f32[i] * b->host.f32[i];
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(a->device, b->device, product->device, job->size[0], job->block.x);
}

static Text budget(const Job *job, const Usage *usage) {
    return at_least("busy threads", usage->threads, (double)job->size[0] / 8);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^26",
    .emulator_size = "2^20",
    .large_sizes = {"16842755"},
    .counted_size = "2^16",
    .block = "256",
    .steps =
        {
            {.name = "host-flow",
             .launcher = LAUNCHER(multiply_host_flow),
             .on_host = true,
             .note = "its time includes allocating, copying and freeing"},
            {.name = "per-element", .launcher = LAUNCHER(multiply_per_element)},
            {.name = "tuned", .launcher = LAUNCHER(multiply_tuned)},
            {.name = "library", .launcher = GPU_LAUNCHER(multiply_library)},
        },
    .mine = {MINE(multiply_mine, multiply_per_element)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
