// What follows from a step's time: its rate, and how that compares.
#include "output.h"

const BoundNames *bound_names(void) {
    static const BoundNames names[] = {[MEMORY_BOUND] = {"copy", "GB/s", "copy_rate"},
                                       [COMPUTE_BOUND] = {"FMA", "GFLOP/s", "fma_rate"},
                                       [RSQRT_BOUND] = {"rsqrt", "Grsqrt/s", "rsqrt_rate"},
                                       [TENSOR_BOUND] = {NULL, "GFLOP/s", NULL}};
    return &names[exercise.bound];
}

const char *rate_unit(void) {
    return exercise.unit ? exercise.unit : bound_names()->unit;
}

static double bounding_work(const Job *job) {
    if (exercise.bound == RSQRT_BOUND) return job->work;
    return exercise.bound == MEMORY_BOUND ? job->bytes : job->flops;
}

double rate_at(const Job *job, double ms) {
    double work = exercise.unit ? job->work : bounding_work(job);
    return work > 0 && ms > 0 ? work / ms * 1e-6 : NAN;
}

Figures figures_of(const Job *job, const Ladder *ladder, const Result *result) {
    Figures figures = {NAN, NAN, NAN, NAN};
    double ms = IS_EMULATED ? result->predicted.ms : result->ms;
    if (IS_EMULATED) job = &ladder->predicted_job;
    if (result->status != PASS || !isfinite(rate_at(job, ms))) return figures;
    if (!result->step->reference) {
        figures.rate = rate_at(job, ms);
        figures.of_peak = bounding_work(job) / (ms * 1e-3) / ladder->ceiling;
    }
    if (IS_EMULATED) return figures;
    figures.vs_cpu = ladder->cpu_ms / result->ms;
    for (const Result *other = ladder->results; other < ladder->results + ladder->count; other++) {
        if (other->step->kind == LIBRARY_STEP) figures.vs_library = other->ms / result->ms;
    }
    return figures;
}

Text sampling_note(const Job *job) {
    for (const Buffer *output = job->buffers; output < job->buffers + job->buffer_count; output++) {
        if (output->role != OUTPUT || sampled_share(output) == 1.0) continue;
        return text("The reference is sampled: 1 row in %zu of %s is compared, the others must be "
                    "finite, and the CPU time is scaled up.",
                    output->row_stride, output->name);
    }
    return text("%s", "");
}
