// streams: Kepler's equation for n orbits, whose data starts and ends in host memory. From
// angle = mean, each orbit takes `rounds` rounds of angle = mean + eccentricity * sin(angle).
#pragma once

#include <cuda_runtime.h>
#include <stddef.h>

enum { MAX_STREAMS = 8, MAX_CHUNKS = 256 };

typedef struct Orbits {
    const float *mean, *eccentricity;
    float *angle;
} Orbits;

// A chunk's events: one before its first stage, and one after each.
typedef enum Moment { BEGUN, UPLOADED, SOLVED, DOWNLOADED, MOMENTS } Moment;

typedef struct Pipeline {
    size_t n; // At least 1.
    int rounds, block;
    int chunks; // From 1 to n.
    // Pinned, except for `serial`. The host reads the angles as soon as the step returns.
    Orbits host;
    float *mean, *eccentricity, *angle; // Room for n of each on the device.
    int stream_count;
    cudaStream_t streams[MAX_STREAMS];
    cudaGraphExec_t graph;          // Null until a step makes one. The test driver destroys it.
    cudaEvent_t (*events)[MOMENTS]; // By chunk; null unless the stages are being timed.
} Pipeline;

#ifdef __cplusplus
extern "C" {
#endif

void orbits_serial(Pipeline *job);
void orbits_overlapped(Pipeline *job);
void orbits_graph(Pipeline *job);
void orbits_mine(Pipeline *job);

#ifdef __cplusplus
}
#endif
