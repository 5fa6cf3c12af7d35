// When each stage of each chunk ended, by CUDA events, and a picture of that.
#pragma once

#include "pipeline.h"

typedef struct Timeline {
    const char *name;
    int chunks, streams;
    double ms[MAX_CHUNKS][MOMENTS]; // From the start of the first chunk.
} Timeline;

// Runs the step on pinned memory, and fills in the times of a timeline whose other fields are set.
void timeline_record(Timeline *timeline, const Job *job, Launcher *launcher);

// The shortest time of each stage, by its last moment, over a few runs of the job in one piece.
void time_stages_alone(const Job *job, Launcher *serial, double ms[MOMENTS]);

// Draws them one below the other, to the same scale.
void timeline_save(const char *path, const Job *job, const Timeline *timelines, int count);
