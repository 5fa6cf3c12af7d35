#include "core.h"
#include "timer.h"

// As floats these are NaN and 3e38. Two bytes, since one of them may be what a pixel should hold.
enum { FIRST_POISON = 0xff, LATER_POISON = 0x7f };

#ifdef __CUEMU__
#include <cuemu.h>
#else // A GPU has no such counts; compute-sanitizer gives its verdict on the whole process.
enum { cuemu_errors_found, cuemu_bytes_to_host = 0, cuemu_bytes_to_device = 0 };
#endif

static bool lost;
static Job *launching;

Job *job_in_launch(void) {
    return launching;
}

static void launch(Job *job) {
    launching = job;
    job->downloaded = false;
    exercise.launch(job, job->step->launcher);
    launching = NULL;
}

bool device_is_lost(void) {
    return lost;
}

Text obstacle(const Step *step, BlockShape block) {
    int threads = block.x * block.y;
    if (step->missing) return text("%s", step->missing);
    if (!step->launcher && !IS_EMULATED) return text("its library.cu did not build");
    if (!step->launcher) return text("needs a GPU: the emulator does not have its library");
    if ((step->needs & SQUARE) && block.x != block.y) return text("needs a square block");
    if ((step->needs & POWER_OF_TWO) && (threads & (threads - 1))) {
        return text("needs a block size that is a power of two");
    }
    if ((step->needs & WHOLE_WARPS) && threads % 32 != 0) {
        return text("needs a block of whole warps, a multiple of 32 threads");
    }
    if (threads < step->min_threads) {
        return text("needs a block of at least %d threads", step->min_threads);
    }
    return text("%s", lost ? "not run: an earlier step's fault left the device unusable" : "");
}

static bool succeeded(cudaError_t error, Text *reason) {
    if (error == cudaSuccess) return true;
    *reason = text("CUDA error: %s (%s)", cudaGetErrorString(error), cudaGetErrorName(error));
    lost = cudaDeviceSynchronize() != cudaSuccess;
    return false;
}

static bool launch_and_wait(Job *job, Text *reason) {
    launch(job);
    return succeeded(cudaGetLastError(), reason) && succeeded(cudaDeviceSynchronize(), reason);
}

static bool result_is_right(Job *job, int poison, Text *reason) {
    job_download(job);
    if (!job_intact(job, reason)) return false;
    if (exercise.reference_follows) exercise.reference(job);
    for (const Buffer *buffer = job->buffers; buffer < job->buffers + job->buffer_count; buffer++) {
        if (buffer->role == OUTPUT && !output_matches(job, buffer, poison, reason)) return false;
    }
    return true;
}

static bool passes_first_launch(Job *job, Text *reason) {
    bool is_right = result_is_right(job, FIRST_POISON, reason);
    if (!exercise.review) return is_right;
    Text mistake = exercise.review(job, is_right);
    if (mistake.chars[0])
        append(reason, "%s\n  %s", is_right ? "the answers are right, but that is not all" : "",
               mistake.chars);
    return is_right && !mistake.chars[0];
}

typedef struct Timed {
    Job *job;
    Text *reason;
} Timed;

static bool time_once(void *context, double *ms) {
    const Timed *timed = context;
    Job *job = timed->job;
    record("launch", "step", job->step->name);
    job_poison(job, LATER_POISON);
    flush_cache();
    DeviceTimer timer = device_timer_start();
    launch(job);
    cudaError_t launched = cudaGetLastError();
    cudaError_t ran = device_timer_stop(timer, ms);
    if (exercise.own_time) *ms = exercise.own_time();
    return succeeded(launched, timed->reason) && succeeded(ran, timed->reason);
}

static void expect_for(Job *job, const Step *step) {
    const Step *wanted = step->reference ? step : NULL;
    if (job->expecting == wanted) return;
    job->expecting = wanted;
    (wanted ? wanted->reference : exercise.reference)(job);
}

static Result judge_step(Job *job, const Step *step, Thoroughness thoroughness) {
    Result result = {
        .step = step, .reason = obstacle(step, job->block), .ms = NAN, .predicted.ms = NAN};
    if (!result.reason.chars[0] && step->cannot) result.reason = step->cannot(job);
    if (result.reason.chars[0]) return result;
    result.status = FAIL;
    expect_for(job, step);
    job_stage(job, step);
    job_poison(job, FIRST_POISON);
    record("launch", "step", step->name);
    int errors = cuemu_errors_found;
    size_t to_host = cuemu_bytes_to_host;
    size_t to_device = cuemu_bytes_to_device;
    begin_prediction(job);
    double start = host_ms();
    bool finished = launch_and_wait(job, &result.reason);
    double first_ms = host_ms() - start;
    end_prediction(job, &result);
    result.bytes_to_host = (double)(cuemu_bytes_to_host - to_host);
    result.bytes_to_device = (double)(cuemu_bytes_to_device - to_device);
    if (cuemu_errors_found > errors) {
        result.reason = text("the checker reports an error, above");
        return result;
    }
    if (!finished || !passes_first_launch(job, &result.reason)) return result;
    bool was_long = IS_EMULATED && job->runs_once;
    if (was_long) {
        result.ms = first_ms;
        snprintf(result.predicted.bound, sizeof result.predicted.bound,
                 "it ran only once, and took the emulator %.1f s", first_ms / 1000);
    }
    if (thoroughness == CHECK_ONCE || was_long) {
        result.status = PASS;
        return result;
    }

    Text reason = {""};
    double ms = NAN;
    bool ran = false;
    if (thoroughness == CHECK_AND_TIME) {
        ran = median_time(time_once, &(Timed){job, &reason}, &ms, &result.spread);
    } else {
        job_poison(job, LATER_POISON);
        ran = launch_and_wait(job, &reason);
    }
    if (ran && result_is_right(job, LATER_POISON, &reason)) {
        result.status = PASS;
        result.ms = ms;
    } else {
        result.reason = text("right on its first call, but not on a later one: %s", reason.chars);
    }
    return result;
}

Result try_step(Job *job, const Step *step, Thoroughness thoroughness) {
    Result result = judge_step(job, step, thoroughness);
    record("result", "step", step->name);
    return result;
}

static bool time_copies_once(void *context, double *ms) {
    Job *job = context;
    double start = host_ms();
    job_upload(job);
    job_download(job);
    CHECK_CUDA(cudaDeviceSynchronize());
    *ms = host_ms() - start;
    return true;
}

double time_copies(Job *job, const Step *step) {
    double ms = NAN;
    job_stage(job, step);
    median_time(time_copies_once, job, &ms, NULL);
    return ms;
}
