// The test driver of first-program: the problem, its reference, and what is asked of the host code.
#include "audit.h"
#include "harness/harness.h"
#include "solution.h"

typedef float Launcher(float a, const float *x, const float *y, float *out, size_t n, int block);

static Buffer *a, *x, *y, *out;
static float kernel_ms;

static void prepare(Job *job) {
    size_t n = job->size[0];
    a = job_input(job, "a", FLOAT32, 1, 1);
    x = job_input(job, "x", FLOAT32, 1, n);
    y = job_input(job, "y", FLOAT32, 1, n);
    out = job_output(job, "out", FLOAT32, 1, n);
    fill_uniform(a, &job->random, 1.5f, 4.0f);
    fill_uniform(x, &job->random, 0.5f, 2.0f);
    fill_uniform(y, &job->random, 1.0f, 3.0f);

    // The product and the sum may each be rounded, and so is the reference. Nothing cancels, since
    // all terms are positive.
    out->tolerance = (Tolerance){.relative = 3 * ROUNDOFF};
    job->title = text("a * x + y for %s floats", grouped(n).chars);
    job->bytes = 3.0 * sizeof(float) * (double)n;
    job->flops = 2.0 * (double)n;
}

static void reference(Job *job) {
    for (size_t i = 0; i < job->size[0]; i++)
        out->expected.f32[i] = (float)((double)a->host.f32[0] * x->host.f32[i] + y->host.f32[i]);
}

static void launch(const Job *job, AnyLauncher launcher) {
    audit_begins();
    kernel_ms = ((Launcher *)launcher)(a->host.f32[0], x->device, y->device, out->device,
                                       job->size[0], job->block.x);
    audit_ends();
}

// One mistake at a time, in the order of the starter's tasks.
static Text review(const Job *job, bool is_right) {
    size_t bytes = job->size[0] * sizeof(float);
    if (bytes == 0) return leak();
    Text mistake = missing_part(2 * bytes, bytes);
    if (mistake.chars[0] || !is_right) return mistake;
    mistake = wrong_timing(kernel_ms);
    if (!mistake.chars[0]) mistake = leak();

    // Each failure takes a process, so only the first job of one element gets them. A checker would
    // report on them too.
    static bool has_tried_failures;
    if (mistake.chars[0] || job->size[0] != 1 || job->exact || has_tried_failures) return mistake;
    has_tried_failures = true;
    return unchecked_call(job);
}

// The emulator's events would give the time of the emulation.
static void remark(const Job *job, Text *lines) {
    if (job->emulated) return;
    append(lines, "%s: by its events, the kernel alone took %s ms.\n", job->step->name,
           rounded(kernel_ms).chars);
}

static Text budget(const Job *job, const Usage *usage) {
    return at_least("busy threads", usage->threads, (double)job->size[0] / 8);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^24",
    .emulator_size = "2^20",
    .large_sizes = {"2200003"},
    .counted_size = "2^16",
    .block = "256",
    .steps = {{.name = "whole",
               .launcher = LAUNCHER(saxpy_whole),
               .on_host = true,
               .note = "its time includes allocating, copying and freeing"}},
    .mine = {MINE(saxpy_mine, saxpy_whole), .on_host = true},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .review = review,
    .remark = remark,
};
