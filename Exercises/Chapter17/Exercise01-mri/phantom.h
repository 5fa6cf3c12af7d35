// A made-up head of ellipses, scanned along a spiral and reconstructed by one of the steps.
#pragma once

#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(Scan scan, const float2 *position, float2 *image, int voxels, float4 *scratch,
                      int block);

// Writes the picture that the job's current step makes of it. The job's size plays no part.
void reconstruct_phantom(Job *job, const char *path);
