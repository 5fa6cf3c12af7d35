// A driver whose steps are all wrong but the first; ../harness.sh reads the verdicts.
#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(const char *fault, float *in, float *out, int n, int block);

static Buffer *in, *out;

static void prepare(Job *job) {
    in = job_input(job, "in", FLOAT32, job->size[0], job->size[1]);
    out = job_output(job, "out", FLOAT32, job->size[0], job->size[1]);
    fill_uniform(in, &job->random, 1.0f, 2.0f);
    out->tolerance.relative = 2 * ROUNDOFF;
    out->any_order = job->parameters[0];
    if (job->parameters[1]) sample_rows(out, 1e9);
    job->title = text("faults");
}

static void reference(Job *job) {
    for (size_t row = 0; row < job->size[0]; row = next_row(out, row)) {
        for (size_t i = row * out->columns; i < (row + 1) * out->columns; i++) {
            out->expected.f32[i] = 2.0f * in->host.f32[i];
        }
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(job->step->name, in->device, out->device, (int)in->count, job->block.x);
}

#define STEP(fault)                                                                                \
    { .name = (fault), .launcher = LAUNCHER(double_with_fault) }

const Exercise exercise = {
    .topic = "faulty",
    .size_form = "MxN",
    .gpu_size = "10x100",
    .emulator_size = "10x100",
    .block = "64",
    .parameters = {{"ANY_ORDER", .most = 1}, {"SAMPLED", .most = 1}},
    .steps = {{"right", LAUNCHER(double_with_fault), .slower = "it waits"},
              STEP("nan"),
              STEP("nothing"),
              STEP("tail"),
              STEP("past-end"),
              STEP("before-start"),
              STEP("changes-input"),
              STEP("first-call"),
              STEP("accumulates"),
              STEP("inexact"),
              STEP("bad-launch"),
              STEP("crashes"),
              STEP("exits")},
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
