// A driver as the first release's manual describes it. It must work as it stands.
#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(const float *in, float *out, size_t n, int factor, int block);

static Buffer *in, *out;

static void prepare(Job *job) {
    in = job_input(job, "in", FLOAT32, 1, job->size[0]);
    out = job_output(job, "out", FLOAT32, 1, job->size[0]);
    fill_uniform(in, &job->random, -1.0f, 2.0f);
    out->tolerance.relative = ROUNDOFF;
    job->title = text("%s floats", grouped(job->size[0]).chars);
    job->bytes = 8.0 * (double)job->size[0];
}

static void reference(Job *job) {
    for (size_t i = 0; i < job->size[0]; i++)
        out->expected.f32[i] = (float)job->parameters[0] * in->host.f32[i];
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(in->device, out->device, job->size[0], job->parameters[0], job->block.x);
}

static Text budget(const Job *job, const Usage *usage) {
    return at_least("busy threads", usage->threads, (double)job->size[0] / 8);
}

const Exercise exercise = {
    .topic = "scale",
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^24",
    .emulator_size = "2^16",
    .counted_size = "2^14",
    .block = "256",
    .parameters = {{.name = "FACTOR", .usual = 3, .least = 1, .most = 9, .tested = {1, 2, 3, 9}}},
    .steps = {{.name = "plain", .launcher = LAUNCHER(scale_plain), .needs = WHOLE_WARPS},
#ifdef HAVE_MATH
              {.name = "library", .launcher = GPU_LAUNCHER(scale_library)}},
#else
              {.name = "library", .missing = "needs the math library"}},
#endif
    .mine = {MINE(scale_mine, scale_plain)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
