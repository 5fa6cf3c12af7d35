// The two commands behind `make profile`, which runs a profiler on one step at a time.
#include "commands.h"

int command_steps(const Options *options) {
    const Step *last = NULL;
    bool some = false;
    for (const Step *step = all_steps(); step < all_steps() + step_count(); step++) {
        if (!step_is_chosen(options, step)) continue;
        last = step;
        if (obstacle(step, options->block).chars[0]) continue;
        record("step", "name", step->name);
        some = true;
    }
    if (last && !some) nothing_could_run(last, obstacle(last, options->block).chars);
    return 0;
}

// No kernel runs but the step's own.
int command_once(const Options *options) {
    const Step *step = all_steps();
    while (!step_is_chosen(options, step)) step++;
    Job job = job_from(options);
    job_open(&job, options);
    Result result = try_step(&job, step, CHECK_ONCE);
    if (result.status == FAIL) print_failure(&job, options, &result, "run");
    job_close(&job);
    if (result.status == SKIP) not_applicable("%s: %s", result.step->name, result.reason.chars);
    return result.status != PASS;
}
