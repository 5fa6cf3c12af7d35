// The main of every driver that has none of its own.
#include "commands.h"

static Options options;

void nothing_could_run(const Step *step, const char *reason) {
    not_applicable("no step of %s could run: %s %s", exercise.topic, step->name, reason);
}

// A step ends the process when one of its CHECK_CUDA fails; that is still its verdict.
static void report_exit_inside_step(void) {
    Job *job = job_in_launch();
    if (!job) return;
    Result result = {.step = job->step, .status = FAIL, .reason = text("it ended the program")};
    if (options.json) {
        json_result(job, &options, &result);
        json_end();
    }
    print_failure(job, &options, &result, options.checking ? "check" : "run");
    record("end", "command", command_name());
    _Exit(EXIT_FAILURE);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        int (*perform)(const Options *options);
    } commands[] = {{"run", command_run},     {"test", command_test},
                    {"check", command_test},  {"explain", command_explain},
                    {"sweep", command_sweep}, {"steps", command_steps},
                    {"large", command_large}, {"fits", command_fits},
                    {"once", command_once},   {"tally", command_tally}};

    read_arguments(count, arguments);
    const char *name = command_name();
    if (exercise.worker && strcmp(name, "worker") == 0) return exercise.worker();
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(name, commands[i].name) != 0) continue;
        options = read_options(name);
        atexit(report_exit_inside_step);
        int status = commands[i].perform(&options);
        record("end", "command", name);
        return checked_status(status);
    }
    refuse("%s is not a command of a test driver; make help lists the commands", name);
}
