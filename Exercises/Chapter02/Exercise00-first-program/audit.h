// Judges the host's side of a step by the CUDA calls that it makes. Only the emulator can show
// those, so on a GPU nothing is found. Each text names a mistake, or is empty.
#pragma once

#include "harness/harness.h"

// Around one call of the step.
void audit_begins(void);
void audit_ends(void);

// These four are about that call.
Text missing_part(size_t input_bytes, size_t output_bytes);
Text wrong_timing(float returned_ms);
Text leak(void);
// Runs the step again for each of its CUDA calls, in a process of its own where that call fails.
Text unchecked_call(const Job *job);
