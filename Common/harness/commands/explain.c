// `make explain`: runs each step once under the emulator's counters, and presents its kernels.
#include "base/file.h"
#include "commands.h"

static void present(const Job *job, const Options *options, const Result *result,
                    const Kernels *kernels) {
    if (!options->json) printf("\n== %s ==\n", result->step->name);
    for (const Kernel *kernel = kernels->items; kernel < kernels->items + kernels->count;
         kernel++) {
        if (options->json) {
            json_result(job, options, result);
            json_number("job_bytes", job->bytes);
            json_number("job_flops", job->flops);
            if (!isnan(kernel->counts.predicted_ms))
                json_string("predicted_size", size_text(job->size).chars);
        }
        show_kernel(kernel);
    }
}

int command_explain(const Options *options) {
    if (options->output) vet_svg_file(options->output);
    Job job = job_from(options);
    job_open(&job, options);
    job.foresight = AS_IT_RUNS;
    if (!options->json) {
        printf("%s: %s · counted on the emulator · block %s\n", exercise.topic, job.title.chars,
               block_text(job.block).chars);
        printf("The job needs at least %s of global memory traffic. Occupancy is for %s.\n",
               in_bytes(job.bytes).chars, describe_architecture().chars);
    }
    bool ran = false;
    bool failed = false;
    Result result = {0};
    for (const Step *step = all_steps(); step < all_steps() + step_count(); step++) {
        if (!step_is_chosen(options, step)) continue;
        result = try_step(&job, step, CHECK_ONCE);
        Kernels kernels = take_kernels();
        // A wrong result still has counts, and they may be what the learner is after.
        if (result.status != SKIP) present(&job, options, &result, &kernels);
        if (result.status == SKIP && step->launcher)
            fprintf(stderr, "%s is skipped: it %s\n", step->name, result.reason.chars);
        if (result.status == FAIL) print_failure(&job, options, &result, "run");
        ran |= result.status != SKIP;
        failed |= result.status == FAIL;
        free_kernels(&kernels);
    }
    if (!ran) nothing_could_run(result.step, result.reason.chars);
    if (options->output) write_picture(options->output);
    job_close(&job);
    return failed;
}
