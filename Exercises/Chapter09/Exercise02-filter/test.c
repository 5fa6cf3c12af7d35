// The test driver of filter: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

#include <limits.h>
#include <string.h>

typedef void Launcher(const int *in, int *kept, int *count, int n, int block);

static Buffer *in, *count, *kept;

static void prepare(Job *job) {
    size_t n = job->size[0];
    in = job_input(job, "in", INT32, 1, n);
    count = job_output(job, "count", INT32, 1, 1);
    kept = job_output(job, "kept", INT32, 1, n);

    // One value in eight lies at the boundary, 0 or -1; the others are nearly all distinct.
    kept->compared = 0;
    for (size_t i = 0; i < n; i++) {
        bool keep = (int)random_below(&job->random, 100) < job->parameters[0];
        int size = random_below(&job->random, 8) ? (int)random_below(&job->random, INT_MAX) : 0;
        in->host.i32[i] = keep ? size : -1 - size;
        kept->compared += keep;
    }

    // No tolerance: every value must occur exactly as often as in the reference.
    job->title =
        text("the %s values >= 0 among %s ints", grouped(kept->compared).chars, grouped(n).chars);
    job->bytes = sizeof(int) * (double)(n + kept->compared);
    job->flops = (double)n; // A comparison each, which gives the job a place on a roofline.
}

static void reference(Job *job) {
    int found = 0;
    for (size_t i = 0; i < job->size[0]; i++) {
        if (in->host.i32[i] >= 0) kept->expected.i32[found++] = in->host.i32[i];
    }
    count->expected.i32[0] = found;
}

static void launch(const Job *job, AnyLauncher launcher) {
    // The steps that promise the order of the input are held to it.
    const char *step = job->step->name;
    kept->any_order = strcmp(step, "two-pass") != 0 && strcmp(step, "stable") != 0 &&
                      job->step->kind != LIBRARY_STEP;
    ((Launcher *)launcher)(in->device, kept->device, count->device, (int)job->size[0],
                           job->block.x);
}

// An atomic for each warp keeps to this. One thread that loops needs none, hence the first test.
static Text budget(const Job *job, const Usage *usage) {
    double n = (double)job->size[0];
    Text why = at_least("busy threads", usage->threads, n / 64);
    return why.chars[0] ? why : at_most("global atomics", usage->global_atomics, n / 16);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^24",
    .emulator_size = "2^20",
    .large_sizes = {"16842755"},
    .counted_size = "2^16",
    .max_elements = INT_MAX,
    .block = "256",
    .parameters = {{"KEEP", .usual = 50, .most = 100, .tested = {50, 100, 3, 0}}},
    .steps =
        {
            {.name = "per-element", .launcher = LAUNCHER(filter_per_element)},
            {.name = "per-warp",
             .launcher = LAUNCHER(filter_per_warp),
             .needs = WHOLE_WARPS,
             .slower = "it gains nothing, since nvcc gives per-element one atomic a warp too"},
            {.name = "per-block", .launcher = LAUNCHER(filter_per_block)},
            {.name = "tuned", .launcher = LAUNCHER(filter_tuned), .needs = WHOLE_WARPS},
            {.name = "two-pass",
             .launcher = LAUNCHER(filter_two_pass),
             .needs = WHOLE_WARPS,
             .note = "from here on the values keep their order, which the steps above give up",
             .slower = "keeping the order costs a second read of the input, and a scan of every "
                       "256 values"},
            {.name = "stable",
             .launcher = LAUNCHER(filter_stable),
             .needs = OWN_BLOCK,
             .tested_sizes = {"12287", "12288", "300007"}},
            {.name = "library",
             .launcher = GPU_LAUNCHER(filter_library),
             .note = "it keeps the order too, so stable is the step that does the same job"},
        },
    .mine = {MINE(filter_mine, filter_per_block), .needs = WHOLE_WARPS},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
