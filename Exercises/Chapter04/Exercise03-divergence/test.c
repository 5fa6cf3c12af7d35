// The test driver of divergence: the problem, its reference and its steps.
#include "harness/harness.h"
#include "paths.cuh"
#include "solution.h"

typedef void Launcher(const uint32_t *in, uint32_t *out, size_t n, int block);

static Buffer *in, *out;

static void prepare(Job *job) {
    size_t n = job->size[0];
    in = job_input(job, "in", UINT32, 1, n);
    out = job_output(job, "out", UINT32, 1, n);
    for (size_t i = 0; i < n; i++) in->host.u32[i] = (uint32_t)random_bits(&job->random);

    // No tolerance: integer arithmetic is exact.
    job->title = text("%s integers, each down one of two paths", grouped(n).chars);
    job->bytes = 2.0 * sizeof(uint32_t) * (double)n;
    job->work = job->flops = 4.0 * ROUNDS * (double)n; // Either path has four a round.
}

static void reference(Job *job) {
    for (size_t i = 0; i < job->size[0]; i++) {
        out->expected.u32[i] = i % 2 ? odd_path(in->host.u32[i]) : even_path(in->host.u32[i]);
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(in->device, out->device, job->size[0], job->block.x);
}

static Text budget(const Job *job, const Usage *usage) {
    (void)job;
    return at_least("percent of its lanes active", 100 * usage->lanes_active, 90);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .unit = "Gop/s",
    .size_form = "N",
    .gpu_size = "2^23",
    .emulator_size = "2^17",
    .large_sizes = {"2200003"},
    .counted_size = "2^13",
    .max_tested_size = 10007,
    .block = "256",
    .steps =
        {
            {.name = "by-thread", .launcher = LAUNCHER(scramble_by_thread)},
            {.name = "by-warp", .launcher = LAUNCHER(scramble_by_warp)},
            {.name = "no-branch", .launcher = LAUNCHER(scramble_no_branch)},
        },
    .mine = {MINE(scramble_mine, scramble_by_warp)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
