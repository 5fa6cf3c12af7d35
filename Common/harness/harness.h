// What a driver (test.c) needs: it defines `exercise`, and the harness's main does the rest.
#pragma once

#include "base/random.h"
#include "base/text.h"
#include "core/buffer.h"

#include <float.h>

// The largest relative error of one rounding to float: the unit in which tolerances are stated.
#define ROUNDOFF (FLT_EPSILON / 2.0)

enum {
    MAX_DIMENSIONS = 3,
    MAX_STEPS = 16,
    MAX_PARAMETERS = 4,
    MAX_CHOICES = 8,
    MAX_BUFFERS = 32,
    MAX_FACTS = 8,
    MAX_TESTED_SIZES = 6
};

typedef struct Job Job;

// The exercise's topic, which the build takes from its folder's name.
#define TOPIC SPELLED(PMPP_TOPIC)
#define SPELLED(name) AS_WRITTEN(name)
#define AS_WRITTEN(name) #name

// A driver names its steps' function type `Launcher`; these check each step against it.
typedef void (*AnyLauncher)(void);
#define CHECKED(function) _Generic(function, Launcher * : (AnyLauncher)(function))

// A driver is built twice: with the book's steps, and with the learner's alone.
// `answer` is the step of solution.cu that does what the starter asks; the tests put it in its
// place.
#ifdef PMPP_MINE
#define LAUNCHER(function) NULL
#define MINE(function, answer) .name = "mine", .launcher = CHECKED(function)
#else
#define LAUNCHER(function) CHECKED(function)
#define MINE(function, answer) .name = "mine", .function_name = #function, .answer_name = #answer
#endif

// A library's step is the yardstick of the others. The emulator has it only when STEP names it.
typedef enum StepKind { HAND_WRITTEN_STEP, LIBRARY_STEP } StepKind;
#ifdef __CUEMU__
#define IS_EMULATED true
#else
#define IS_EMULATED false
#endif

#if !defined(__CUEMU__) || defined(PMPP_LIBRARY)
#define GPU_LAUNCHER(function) LAUNCHER(function), .kind = LIBRARY_STEP
#elif defined(PMPP_LIBRARY_ON_REQUEST)
#define GPU_LAUNCHER(function)                                                                     \
    NULL, .kind = LIBRARY_STEP, .missing = "slow to compile: the emulator runs it with STEP=library"
#else
#define GPU_LAUNCHER(function) NULL, .kind = LIBRARY_STEP
#endif

// What a step needs of its block. One with its OWN_BLOCK takes no notice of BLOCK.
enum { POWER_OF_TWO = 1, WHOLE_WARPS = 2, SQUARE = 4, OWN_BLOCK = 8 };

typedef struct Step {
    const char *name;
    AnyLauncher launcher;
    unsigned needs;
    int min_threads;
    bool on_host;     // It takes host pointers, and allocates and copies for itself.
    const char *note; // How its job differs from the other steps', for the table.
    // Optional. The measured reason why an H100 takes longer for it than for the step above, at
    // the default size. The table marks the step, and prints this after "On an H100, ".
    const char *slower;
    // Optional. Why it cannot run on this job or this GPU, or an empty text.
    Text (*cannot)(const Job *job);
    // In place of the launcher, where an optional library is absent: how to install it.
    const char *missing;
    // Optional. Replaces the exercise's, for a step that solves a cheaper problem. Such a step has
    // no rate in the table, is never the best, and writes OUTPUT only if STEP names it.
    void (*reference)(Job *job);
    // Optional. Further sizes for `make test` and `make check`, where its tiles outgrow the usual
    // ones or only some sizes take its fast path.
    const char *tested_sizes[MAX_TESTED_SIZES];
    const char *unpredicted; // Optional. Why the emulator's prediction would not hold for a GPU.
    bool bulk_stores;        // On some GPUs, TMA writes its outputs.
    StepKind kind;
    const char *function_name, *answer_name; // As MINE was given them.
} Step;

// A variable of one exercise: a whole number such as RADIUS, or the index of one of `choices`.
// The one named CASE is the kind of input: unless it or INPUT is given, `make run` takes each in
// turn.
typedef struct Parameter {
    const char *name;
    int usual, least, most;
    int tested[4]; // `make test` takes these in turn; each of the choices, if the first is 0.
    const char *choices[MAX_CHOICES];
    int on_emulator; // Optional: the usual value there, where the GPU's would take too long.
} Parameter;

// What a step's kernels did, by the emulator's counters, at the counted size and the usual block.
typedef struct Usage {
    double launches;
    double threads;      // Those that touch global memory; fewer if a few do most of the work.
    double global_bytes; // Read and written, as the threads ask for them.
    double distinct_bytes;
    double sectors, least_sectors; // The second is what fully coalesced requests would move.
    double bank_conflicts, global_atomics;
    double barriers;                // Summed over the blocks.
    double instructions;            // Those of the PTX, counted once for a warp.
    double lanes_active, occupancy; // Shares, in the kernel where each is lowest.
} Usage;

// For budgets: empty if the figure keeps to the limit, and else a phrase that says by how much not.
Text at_most(const char *what, double figure, double limit);
Text at_least(const char *what, double figure, double limit);

// Which of the GPU's rates is measured as the ceiling, and which of the job's counts is set against
// it.
typedef enum Bound {
    MEMORY_BOUND,  // Copies, and `bytes`.
    COMPUTE_BOUND, // Multiply-adds in float, and `flops`.
    RSQRT_BOUND,   // Inverse square roots, and `work`.
    TENSOR_BOUND   // None: tensor cores' `flops` are shown without a share.
} Bound;

typedef struct Exercise {
    const char *topic;
    Bound bound;
    const char *unit; // Of `work` / 1e9 a second, where neither GB/s nor GFLOP/s is the measure.

    const char *size_form;     // "N", "WxH" or "MxNxK".
    const char *size_variable; // Optional. Another name for SIZE.
    const char *gpu_size, *emulator_size;
    const char
        *counted_size; // For explain, and sweep on the emulator: small, and round for clear counts.
    // Optional. For make try: sizes past the limits of 16 bits and of 65,535 blocks, that the
    // emulator still runs in about a second.
    const char *large_sizes[2];
    // Optional, where the GPU's input is slow to make. The prediction is from a job that is so many
    // times smaller: all the work, and its longest item, must grow in proportion to the size.
    int stretch;
    bool runs_whole;        // The work grows otherwise, so whole runs of smaller jobs predict it.
    bool takes_any_values;  // They steer its kernels, but hardly change their work: zeros will do.
    size_t max_elements;    // In one buffer, where the kernels' index type sets a limit.
    size_t max_tested_size; // Of one dimension in `make test`, where the work grows quickly.
    const char *block;      // The default; "16x16" makes the exercise's blocks two-dimensional.
    Parameter parameters[MAX_PARAMETERS];
    // Any that the driver reads itself, with spaces between. A repeat must be given them too.
    const char *own_variable;
    Step steps[MAX_STEPS];
    Step mine;
    bool mine_has_one_case; // The starter asks for the usual CASE, so only a typed one replaces it.
    bool host_steers; // Between launches, the learner's host code may read and set a few scalars.
    // Optional. Why a right answer does not yet use the technique, as starter.cu states it; or
    // empty.
    Text (*budget)(const Job *job, const Usage *usage);

    // Declares the buffers, fills the inputs, sets the tolerances and counts the work.
    void (*prepare)(Job *job);
    // Computes the outputs' expected values. Its time is the table's CPU time.
    void (*reference)(Job *job);
    // It is called again whenever a step has run, and may build on the outputs' `got` values.
    bool reference_follows;
    void (*launch)(const Job *job, AnyLauncher launcher);

    // Optional. After a step's first launch: a mistake in how it went about the job, or an empty
    // text. This fails a step whose outputs are right, and explains those that are not.
    Text (*review)(const Job *job, bool is_right);

    // Optional. Reads INPUT, and sets the job's size from it, before `prepare`.
    void (*load)(Job *job, const char *path);
    // Optional, as a pair. The first refuses an OUTPUT that could not be written, before any work;
    // the second writes it from the outputs as `job->step` has just left them.
    void (*vet_output)(const char *path);
    void (*save)(Job *job, const char *path);
    // Optional. Lines to print below the table about `job->step`'s outputs, which have passed.
    void (*remark)(const Job *job, Text *lines);
    // Optional. Adds fields to the JSON object of a step that has passed in `make run`.
    void (*add_json)(const Job *job, const Step *step, double ms);
    // Optional. Further measurements for the facts and for lines below the table, taken once in
    // `make run` while the buffers are staged for a step that has passed. OUTPUT then shows
    // such measurements, and not one step's result.
    void (*survey)(Job *job, Text *lines);
    // Optional. The last launch's time in ms, where `launch` has to stage data around the step and
    // so times it itself. It is predicted if `launch` marks that part with `own_time_starts`.
    double (*own_time)(void);
    // Optional. The main of the processes that a driver starts as `DRIVER worker NAME=value ...`.
    int (*worker)(void);
    const char *picture; // Optional. "png" or "svg", if the report can show such an OUTPUT.
} Exercise;

extern const Exercise exercise;

typedef struct BlockShape {
    int x, y;
} BlockShape;

typedef struct Fact {
    const char *name;
    double value;
} Fact;

// Whether a step's time is predicted: for the job as it runs, or later for the GPU's size.
typedef enum Foresight { UNPREDICTED, AS_IT_RUNS, REHEARSED } Foresight;

// One instance of the problem.
struct Job {
    size_t size[MAX_DIMENSIONS];
    BlockShape block;
    int parameters[MAX_PARAMETERS];
    Random random;
    bool emulated;
    bool exact; // Under a checker, buffers have no guard zones or poison, which would hide faults.
    bool is_hollow; // It is only predicted, and no input's values matter: `prepare` may leave them.
    int stretch;    // It stands for a job so many times as large; else 0.
    Foresight foresight;
    const Step *step; // The one that is running or being checked.

    // Set by `prepare`.
    Text title;          // "sum of 1,000 floats"
    double bytes, flops; // The least that the job must move and compute.
    double work;         // In the exercise's own unit.
    size_t grid_rows;    // Rows spread over the grid's y dimension, which has a low limit.
    bool runs_once; // It is so long that the emulator checks and times a step by a single launch.
    unsigned slow_steps; // A bit for each that `make run` leaves out, unless STEP names it.

    Fact facts[MAX_FACTS]; // Further fields for the JSON, such as a matrix's nonzeros.

    Buffer buffers[MAX_BUFFERS];
    int buffer_count;
    const Step *expecting; // The step whose own reference gave the expected values, or null.
    bool downloaded;       // The outputs' `got` values are those of the last launch.
};

// Buffers of rows x columns elements; a vector has one row. The job owns them.
#define job_input(job, name, type, rows, columns)                                                  \
    add_buffer(job, name, INPUT, type, rows, columns, __FILE__, __LINE__)
#define job_output(job, name, type, rows, columns)                                                 \
    add_buffer(job, name, OUTPUT, type, rows, columns, __FILE__, __LINE__)
// Device memory that a step may use as it likes. It starts each launch holding garbage.
#define job_scratch(job, name, type, count)                                                        \
    add_buffer(job, name, SCRATCH, type, 1, count, __FILE__, __LINE__)

// Whether this driver was built with the learner's step, which is then its only one.
bool practising(void);
const Step *all_steps(void);
bool blocks_are_2d(void);
Text size_text(const size_t *size); // As it would be typed: 1920x1080.
// The architecture that this build's kernels were written for, such as 80. The GPU may be newer.
int compiled_architecture(void);

// For a driver with a main of its own. The first makes DEVICE the current device, and returns its
// name; the second gives that name, or why the emulator is used; the third opens a JSON object.
Text select_device(void);
Text describe_backend(const char *device_name);
void json_row(const char *topic, const char *step, const char *device);

// Around the part of `launch` that `own_time` covers, for the emulator's prediction.
void own_time_starts(void);
void own_time_ends(void);

// How many bytes further buffers may take before the job is refused.
double job_room(const Job *job);

Buffer *add_buffer(Job *job, const char *name, Role role, Type type, size_t rows, size_t columns,
                   const char *file, int line);
