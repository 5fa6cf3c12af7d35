// `cuemu make`: runs a build with lib/cuemu first on its PATH. That folder holds links to cuemu
// under the names of nvcc and of the host compilers.
#pragma once

#include "options.h"

// Both return cuemu's exit status.
int run_with_stand_ins(const Options *options);
// Runs the host compiler with the emulator's runtime in place of the toolkit's.
int stand_in_for_host_compiler(int count, char **arguments);

bool is_host_compiler(const char *program);
// Takes lib/cuemu off the PATH again, so that cuemu finds the real compilers.
void leave_stand_ins(void);
