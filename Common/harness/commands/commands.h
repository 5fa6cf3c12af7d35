// The driver's commands. Each returns the process's exit status.
#pragma once

#include "harness/output/output.h"

int command_run(const Options *options);
int command_test(const Options *options);
int command_large(const Options *options);
int command_fits(const Options *options);
int command_explain(const Options *options);
int command_sweep(const Options *options);
int command_steps(const Options *options);
int command_tally(const Options *options);
int command_once(const Options *options);

// For a command in which every chosen step was skipped.
_Noreturn void nothing_could_run(const Step *step, const char *reason);
