// The bodies as a spinning disc: where they start, how they move, and their picture.
#pragma once

#include "harness/harness.h"
#include "solution.h"

// An oval disc of radius 1, densest at the centre, with unequal masses that add up to about 1.
void scatter_galaxy(Body *bodies, size_t n, Random *random);

// Sets the disc spinning and moves the bodies' host copy on in time, with the job's current step.
void evolve_galaxy(const Job *job, Buffer *bodies, Buffer *acceleration);

void draw_galaxy(const Body *bodies, size_t n, const char *path);
