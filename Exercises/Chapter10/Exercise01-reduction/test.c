// The test driver of reduction: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

#include <limits.h>
#include <math.h>

typedef void Launcher(const float *in, float *total, float *partial, size_t n, int block);

static Buffer *in, *total, *partial;

// Random signs keep any partial sum below 16 sqrt(n), and the values are multiples of a quantum so
// coarse that such sums fit a float's 24 bits. Then no addition rounds, in whatever order.
static void fill_exactly_summable(Random *random) {
    uint32_t steps = 1u << 20;
    while (16.0 * sqrt((double)in->count) * steps > 1 << 24) steps /= 2;
    for (size_t i = 0; i < in->count; i++) {
        int value = (int)random_below(random, 2 * steps) - (int)steps;
        in->host.f32[i] = (float)(value + (value >= 0)) / (float)steps;
    }
}

static void prepare(Job *job) {
    size_t n = job->size[0];
    in = job_input(job, "in", FLOAT32, 1, n);
    total = job_output(job, "total", FLOAT32, 1, 1);
    partial =
        job_scratch(job, "partial", FLOAT32, 2 * ((n + job->block.x - 1) / job->block.x) + 64);

    // No tolerance: the sum is exact and no value is 0, so a single lost element fails.
    if (!job->is_hollow) fill_exactly_summable(&job->random);
    job->title = text("sum of %s floats", grouped(n).chars);
    job->bytes = sizeof(float) * (double)n;
    job->flops = (double)n;
}

static void reference(Job *job) {
    double sum = 0.0;
    for (size_t i = 0; i < job->size[0]; i++) sum += in->host.f32[i];
    total->expected.f32[0] = (float)sum;
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(in->device, total->device, partial->device, job->size[0], job->block.x);
}

// Atomics are set against threads, not elements: a loop and an atomic in each thread is no tree.
static Text budget(const Job *job, const Usage *usage) {
    Text why = at_least("busy threads", usage->threads, (double)job->size[0] / 64);
    if (why.chars[0]) return why;
    return at_most("global atomics", usage->global_atomics, usage->threads / 16);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "81920000",
    .emulator_size = "819200",
    .large_sizes = {"16842755"},
    .counted_size = "2^16",
    .max_elements = INT_MAX,
    .block = "512",
    .steps =
        {
            {"interleaved", LAUNCHER(reduce_interleaved), .needs = POWER_OF_TWO, .min_threads = 2},
            {"sequential", LAUNCHER(reduce_sequential), .needs = POWER_OF_TWO, .min_threads = 2},
            {"first-add", LAUNCHER(reduce_first_add), .needs = POWER_OF_TWO},
            {"last-warp", LAUNCHER(reduce_last_warp), .needs = POWER_OF_TWO | WHOLE_WARPS},
            {"unrolled", LAUNCHER(reduce_unrolled), .needs = POWER_OF_TWO | WHOLE_WARPS},
            {"shuffle", LAUNCHER(reduce_shuffle), .needs = WHOLE_WARPS},
            {"coarsened", LAUNCHER(reduce_coarsened), .needs = WHOLE_WARPS},
            {"tuned", LAUNCHER(reduce_tuned), .needs = WHOLE_WARPS},
            {"library", .launcher = GPU_LAUNCHER(reduce_library)},
        },
    .mine = {MINE(reduce_mine, reduce_sequential), .needs = POWER_OF_TWO | WHOLE_WARPS},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
