// The test driver of host-memory: the problem, its reference and its steps.
#include "harness/harness.h"
#include "kinds.h"
#include "solution.h"
#include "timer.h"

#include <string.h>

#ifdef __CUEMU__
#include <cuemu.h>
#else
enum { cuemu_bytes_prefetched };
#endif

typedef void Launcher(Arrays arrays, int passes, int block);

enum { PASSES, FLOATS_IN_A_PAGE = 1024 };

// Of the steps, in their order.
static const Kind KINDS[] = {PAGEABLE, PINNED, MAPPED, MANAGED, MANAGED};

static Buffer *x, *old_y, *y;
static double last_ms, last_prefetched;

static void prepare(Job *job) {
    size_t n = job->size[0];
    x = job_input(job, "x", FLOAT32, 1, n);
    old_y = job_input(job, "y before", FLOAT32, 1, n);
    y = job_output(job, "y", FLOAT32, 1, n);
    // A step's own two arrays come on top of the harness's copies.
    if ((double)n * sizeof(float) > job_room(job))
        refuse("size %zu: there is no room for the arrays that a step is given", n);
    fill_uniform(x, &job->random, 1.0f, 2.0f);
    fill_uniform(old_y, &job->random, -3.0f, 1.0f);

    // No tolerance: halving is exact, so a pass rounds once, whether or not it is fused.
    int passes = job->parameters[PASSES];
    job->title = text("%d pass%s over %s pairs of floats, from the host and back", passes,
                      passes == 1 ? "" : "es", grouped(n).chars);
    job->bytes = 3.0 * sizeof(float) * (double)n; // x and y go, and y returns.
    job->flops = 2.0 * (double)n * passes;
}

static void reference(Job *job) {
    for (int pass = 0; pass < job->parameters[PASSES]; pass++) {
        const float *from = pass == 0 ? old_y->host.f32 : y->expected.f32;
        for (size_t i = 0; i < y->count; i++) y->expected.f32[i] = from[i] + 0.5f * x->host.f32[i];
    }
}

// The clock stops when the host has read from every page of y, since managed pages return only
// then. Allocating and filling the arrays is not timed.
static void launch(const Job *job, AnyLauncher launcher) {
    size_t n = y->count;
    last_ms = 0;
    if (n == 0) return;
    Kind kind = practising() ? MANAGED : KINDS[job->step - all_steps()];
    memcpy(y->device, old_y->device, n * sizeof(float));
    CHECK_CUDA(cudaDeviceSynchronize()); // Older GPUs forbid managed memory while a kernel runs.
    float *own_x = copy_as(kind, x);
    Arrays arrays = {n, own_x, copy_as(kind, y), (float *)x->on_device, (float *)y->on_device};
    size_t prefetched = cuemu_bytes_prefetched;

    own_time_starts();
    double start = host_ms();
    ((Launcher *)launcher)(arrays, job->parameters[PASSES], job->block.x);
    volatile float sum = arrays.y[n - 1];
    for (size_t i = 0; i < n; i += FLOATS_IN_A_PAGE) sum += arrays.y[i];
    last_ms = host_ms() - start;

    (void)sum;
#ifdef __CUEMU__
    cuemu_host_reads(arrays.y, n * sizeof(float));
#endif
    own_time_ends();
    last_prefetched = (double)(cuemu_bytes_prefetched - prefetched);
    hand_back(kind, arrays.y, y);
    hand_back(kind, own_x, x);
}

static double own_time(void) {
    return last_ms;
}

static Text budget(const Job *job, const Usage *usage) {
    (void)usage;
    Text why = at_least("bytes prefetched", last_prefetched, job->bytes);
    return why.chars[0] ? why : at_most("bytes prefetched", last_prefetched, job->bytes);
}

#define STEP(title, function) .name = (title), .launcher = LAUNCHER(function), .on_host = true

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^23",
    .emulator_size = "2^19",
    .large_sizes = {"2200003"},
    .counted_size = "2^14",
    .max_elements = 2000000000, // A block of one thread must still give a legal grid.
    .max_tested_size = 10007,
    .block = "256",
    .parameters = {[PASSES] = {.name = "PASSES",
                               .usual = 1,
                               .least = 1,
                               .most = 1000,
                               .tested = {1, 2, 3, 1}}},
    .steps =
        {
            {STEP("pageable", add_copied)},
            {STEP("pinned", add_copied)},
            {STEP("zero-copy", add_zero_copy), .cannot = cannot_map},
            {STEP("managed", add_managed), .cannot = cannot_manage,
             .slower = "page faults stall its first pass, and then the host's reading of y"},
            {STEP("prefetched", add_prefetched), .cannot = cannot_prefetch},
        },
    .mine = {MINE(add_mine, add_prefetched), .on_host = true, .cannot = cannot_prefetch},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .own_time = own_time,
};
