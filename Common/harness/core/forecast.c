// On the emulator: how long the steps would take on its card. A job of the GPU's size is far too
// large to run, so each step launches it in a process of its own, in which only some blocks run.
#define _GNU_SOURCE
#include "core.h"

#ifndef __CUEMU__
void begin_prediction(const Job *job) {
    (void)job;
}

void end_prediction(const Job *job, Result *result) {
    (void)job, (void)result;
}

void predict_steps(const Job *job, const Options *options, Ladder *ladder) {
    (void)job, (void)options, (void)ladder;
}
#else
#include "base/gpus.h"

#include <cuda_runtime.h>
#include <cuemu.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESSOR_SECONDS = 15, PATIENCE_SECONDS = 120 };

static Prediction no_prediction(const char *why) {
    Prediction prediction = {NAN, ""};
    snprintf(prediction.bound, sizeof prediction.bound, "%s", why);
    return prediction;
}

static Prediction taken(CuemuPrediction given) {
    Prediction prediction = no_prediction(given.bound);
    prediction.ms = given.ms;
    return prediction;
}

static const char *why_unpredicted(const Step *step) {
    if (step->on_host || exercise.own_time)
        return "its time is mostly the host's, and that of the link";
    return step->unpredicted;
}

void begin_prediction(const Job *job) {
    if (job->foresight) cuemu_begin_step(job->foresight == REHEARSED ? job->step : NULL, 0, 1);
}

void end_prediction(const Job *job, Result *result) {
    result->predicted = no_prediction("PREDICT=0");
    if (!job->foresight) return;
    CuemuPrediction given = cuemu_end_step();
    result->predicted =
        why_unpredicted(job->step) ? no_prediction(why_unpredicted(job->step)) : taken(given);
    result->needs_inputs = given.needs_data;
}

static bool is_due(const Result *result) {
    return result->status == PASS && !isnan(result->predicted.ms);
}

static double work_of(const Job *job) {
    return job->work ? job->work : exercise.bound == MEMORY_BOUND ? job->bytes : job->flops;
}

static bool is_child(void) {
    if (fork() != 0) return false;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CPU, &(struct rlimit){PROCESSOR_SECONDS, PROCESSOR_SECONDS});
    alarm(PATIENCE_SECONDS);
    return true;
}

static void predict_step(Job *large, double growth, Result *result) {
    const Step *step = large->step = result->step;
    result->predicted = no_prediction("it cannot take the GPU's size");
    if (step->cannot && step->cannot(large).chars[0]) return;
    result->predicted = no_prediction("it fails, or takes too long, at the GPU's size");
    cuemu_begin_step(step, growth, exercise.stretch ? exercise.stretch : 1);
    exercise.launch(large, step->launcher);
    CuemuPrediction given = cuemu_end_step();
    if (cudaGetLastError() == cudaSuccess) result->predicted = taken(given);
}

static void predict_at_full_size(const Job *small, const Options *options, Ladder *shared) {
    Options full = full_size_options(options);
    Job *large = &shared->predicted_job;
    *large = job_from(&full);
    if (exercise.stretch) large->size[0] /= (size_t)exercise.stretch;
    large->stretch = exercise.stretch;
    large->is_hollow = true;
    for (const Result *result = shared->results; result < shared->results + shared->count; result++)
        large->is_hollow &= !is_due(result) || !result->needs_inputs;
    job_prepare(large, &full);
    job_stage(large, &(Step){0});
    alarm(0);
    cpu_set_t cores;
    int idle = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    for (Result *result = shared->results; result < shared->results + shared->count; result++) {
        if (!is_due(result)) continue;
        if (idle-- <= 0) wait(NULL);
        if (!is_child()) continue;
        Job own = *large;
        predict_step(&own, fmax(work_of(large) / work_of(small), 1), result);
        _exit(0);
    }
    while (wait(NULL) > 0) {
    }
    if (!exercise.stretch) return;
    large->size[0] = full.size[0];
    large->bytes *= exercise.stretch;
    large->flops *= exercise.stretch;
    large->work *= exercise.stretch;
    large->title = text("size %s, or %d times this job: %s", grouped(full.size[0]).chars,
                        exercise.stretch, large->title.chars);
}

static void predict_in_child(const Job *job, const Options *options, Ladder *ladder) {
    Ladder *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) refuse("the host has no room to predict");
    *shared = *ladder;
    fflush(NULL);
    if (is_child()) {
        unsetenv(RECORDS_VARIABLE);
        if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
            predict_at_full_size(job, options, shared);
        _exit(0);
    }
    int status = 1;
    wait(&status);
    for (Result *result = shared->results; status != 0 && result < shared->results + shared->count;
         result++) {
        if (is_due(result))
            result->predicted =
                no_prediction("the GPU's size does not fit this machine or that card; give SIZE");
    }
    if (status != 0) shared->predicted_job = *job;
    *ladder = *shared;
    munmap(shared, sizeof *shared);
}

void predict_steps(const Job *job, const Options *options, Ladder *ladder) {
    CuemuCeilings ceilings = cuemu_ceilings();
    const double by_bound[] = {ceilings.bytes, ceilings.flops, ceilings.roots, NAN};
    ladder->ceiling = by_bound[exercise.bound];
    ladder->predicted_job = *job;
    bool has_some = false;
    for (int i = 0; i < ladder->count; i++) has_some |= is_due(&ladder->results[i]);
    if (has_some && job->foresight == REHEARSED) predict_in_child(job, options, ladder);
}
#endif

// Where the host decides on each next launch, all blocks must run.
Foresight foresight_for(const Options *options) {
    if (!whole_argument("PREDICT", 1, 0, 1)) return UNPREDICTED;
    return options->typed_size || options->input || exercise.host_steers ? AS_IT_RUNS : REHEARSED;
}
