// How results are shown: to people, as JSON Lines, and as a picture.
#pragma once

#include "harness/core/core.h"
#include "harness/core/counts.h"

// figures.c
typedef struct Figures {
    double rate, of_peak, vs_cpu, vs_library;
} Figures;

// What the ceiling of the exercise's bound is called. One that is not measured has only a unit.
typedef struct BoundNames {
    const char *name, *unit, *field;
} BoundNames;

const BoundNames *bound_names(void);
// On the emulator, they are the predicted ones.
Figures figures_of(const Job *job, const Ladder *ladder, const Result *result);
// The job's work a second in rate_unit(), or NaN.
double rate_at(const Job *job, double ms);
const char *rate_unit(void);
// Empty, unless the reference computes only some rows.
Text sampling_note(const Job *job);

// table.c
void print_header(const Job *job, const Options *options);
void print_table(const Job *job, const Ladder *ladder);
// "ok", "FAIL" or "skip", padded to five columns and coloured for a terminal.
const char *status_word(Status status);
// The width of a column of step names.
int name_width(void);
// A bar that fills this share of so many columns.
void print_bar(double share, int cells);
// On stderr: what went wrong, and the command that repeats it.
void print_failure(Job *job, const Options *options, const Result *result, const char *goal);

// json_lines.c
void print_json(const Job *job, const Options *options, const Ladder *ladder);
// Opens a result's JSON object and writes the fields that need no timing.
void json_result(const Job *job, const Options *options, const Result *result);
// The fields of a result's time and what follows from it.
void json_figures(const Job *job, const Ladder *ladder, const Result *result);

// rows.c
void leave_rows(const Job *job, const Ladder *ladder);
// Puts those of the same case before the ladder's own.
void take_rows(const Job *job, Ladder *ladder);

// dump.c: shows a small failing case whole.
// Prints the inputs, and each output as got and as expected, on stderr, if all fit on a screen.
void dump_case(const Job *job);

// chart.c: a sweep's settings and measurements, and their chart.
enum { MAX_SETTINGS = 64 };

typedef struct Point {
    Text label; // The part of the setting that varies.
    Result result;
    double rate; // On the emulator, the predicted one.

    // On the emulator, over the step's kernels.
    double occupancy, idle, traffic, least_traffic;
    const char *limit;
} Point;

// Prints one step's points. `by_size` says that they did different amounts of work.
void print_chart(const Point *points, int count, bool by_size);

// The point that leads every other by more than the two's noise together, or null.
const Point *clear_best(const Point *points, int count);

// findings.c: picks what costs a kernel most.
typedef struct Finding {
    double cost; // The share of the predicted time that it wastes; 0 if nothing stands out.
    Text sentence;
    const CuemuLineCounts *line; // The one to draw, with a sample; null if no line touches memory.
} Finding;

Finding costliest_finding(const Kernel *kernel);

// listing.c: a kernel's counts, beside its source or as JSON.
// With FORMAT=json, it ends an object that the caller has begun.
void show_kernel(const Kernel *kernel);
// "sm_90, the installed GPU"
Text describe_architecture(void);
// "Predicted for the H100"
Text predicted_for(void);
void json_prediction(Prediction prediction);

// picture.c. Of all the kernels offered, it shows the one with the costliest finding.
void offer_for_picture(const Kernel *kernel);
void write_picture(const char *path);
