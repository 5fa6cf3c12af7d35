// What the test driver lends a step: pinned buffers, device memory, streams and a graph.
#pragma once

#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(Pipeline *job);

enum { ROUNDS, CHUNKS, STREAMS }; // The job's parameters.

// Call it when the job's three buffers are filled. It gives back what the last job had.
void pipeline_open(const Job *job);
int pipeline_chunks(const Job *job);

// Runs a step on the staged buffers, and gives its time in ms. `events` may be null.
double pipeline_run(const Job *job, Launcher *launcher, bool pinned,
                    cudaEvent_t (*events)[MOMENTS]);
