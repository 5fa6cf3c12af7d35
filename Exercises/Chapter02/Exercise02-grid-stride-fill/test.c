// The test driver of grid-stride-fill: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

#include <math.h>

typedef void Launcher(float *out, size_t n, int block);

static Buffer *out;

// NVIDIA bounds the error of __sinf by 2^-21.41 up to pi. Beyond, it grows with the angle: since
// Volta the code multiplies it by 1 / 2pi, rounding toward zero, and takes the sine of those
// periods.
static double fast_sine_tolerance(const Job *job, size_t i) {
    if (job->step->launcher != LAUNCHER(fill_fast_sine)) return 0.0;
    if (i <= 3) return exp2(-21.41);
    static int architecture;
    if (!architecture) architecture = compiled_architecture();
    if (architecture < 70) return exp2(-20) + (double)i * 4 * ROUNDOFF;
    double periods = (double)(float)i * 0.15915494f;
    float cut = (float)periods > periods ? nextafterf((float)periods, 0.0f) : (float)periods;
    double sine = sin(2 * acos(-1.0) * (cut - floorf(cut)));
    // The tolerance is about the true sine, so a value near this one is let through by itself.
    return fabs(out->got.f32[i] - sine) <= exp2(-19) ? 2.0 + exp2(-19) : 0.0;
}

static void prepare(Job *job) {
    size_t n = job->size[0];
    out = job_output(job, "out", FLOAT32, 1, n);

    // NVIDIA bounds the error of sinf by 2 ulp, and an ulp is at most 2 * ROUNDOFF of the value.
    out->tolerance = (Tolerance){.relative = 4 * ROUNDOFF, .at = fast_sine_tolerance};
    job->title = text("sin(i) into %s floats", grouped(n).chars);
    job->flops = (double)n; // A sine each.
    job->bytes = sizeof(float) * (double)n;
}

static void reference(Job *job) {
    for (size_t i = 0; i < job->size[0]; i++) out->expected.f32[i] = (float)sin((double)(float)i);
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(out->device, job->size[0], job->block.x);
}

// A row for each sine, over ranges of i that grow 16-fold.
static void remark(const Job *job, Text *lines) {
    bool fast = job->step->launcher == LAUNCHER(fill_fast_sine);
    if (!(fast || job->step->launcher == LAUNCHER(fill_per_element))) return;
    Text heading = text("\n%-24s", "largest error, i up to");
    Text row = text("%-24s", fast ? "__sinf" : "sinf");
    for (size_t i = 0, end = 4; i < out->count; end = end == 4 ? 256 : 16 * end) {
        double largest = 0.0;
        for (; i < end && i < out->count; i++) {
            largest = fmax(largest, fabs((double)out->got.f32[i] - out->expected.f32[i]));
        }
        append(&heading, " %11s", grouped(i - 1).chars);
        append(&row, " %11.1e", largest);
    }
    if (!lines->chars[0]) append(lines, "%s\n", heading.chars);
    append(lines, "%s\n", row.chars);
}

// The upper limit is half of the counted size, and admits the common grid of 1,024 blocks.
static Text budget(const Job *job, const Usage *usage) {
    Text too_few = at_least("busy threads", usage->threads, 1024);
    if (too_few.chars[0]) return too_few;
    Text too_many = at_most("busy threads", usage->threads, (double)job->size[0] / 2);
    if (too_many.chars[0]) return too_many;
    return at_most("sectors", usage->sectors, 2 * usage->least_sectors);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^24",
    .emulator_size = "2^19",
    .large_sizes = {"2200003"},
    .counted_size = "2^19",
    .block = "256",
    .steps =
        {
            {.name = "per-element", .launcher = LAUNCHER(fill_per_element)},
            {.name = "grid-stride", .launcher = LAUNCHER(fill_grid_stride)},
            {.name = "lambda", .launcher = LAUNCHER(fill_lambda)},
            {.name = "fast-sine",
             .launcher = LAUNCHER(fill_fast_sine),
             .note = "NVIDIA bounds its error only up to pi; beyond, it is held to the hardware's "
                     "method"},
            {.name = "managed",
             .launcher = LAUNCHER(fill_managed),
             .on_host = true,
             .note = "its time includes allocating, moving the pages to the host and freeing",
             .slower =
                 "page faults take most of its time, first in the kernel and then on the host"},
        },
    .mine = {MINE(fill_mine, fill_grid_stride)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .remark = remark,
};
