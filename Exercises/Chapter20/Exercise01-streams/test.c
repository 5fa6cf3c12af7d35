// The test driver of streams: the problem, its reference and its steps.
#include "formats/svg.h"
#include "timeline.h"

#include <math.h>

#ifdef __CUEMU__
#include <cuemu.h>
#else
enum { cuemu_stream_changes };
#endif

enum { SERIAL, PINNED, OVERLAPPED }; // Among the steps.

static Buffer *mean, *eccentricity, *angle;
static double last_ms, last_changes;

static void prepare(Job *job) {
    size_t n = job->size[0];
    int rounds = job->parameters[ROUNDS];
    mean = job_input(job, "mean", FLOAT32, 1, n);
    eccentricity = job_input(job, "eccentricity", FLOAT32, 1, n);
    angle = job_output(job, "angle", FLOAT32, n, 1);
    job->bytes = 3.0 * sizeof(float) * (double)n;
    if (job->bytes / 2 > job_room(job)) refuse("size %zu: there is no room for pinned copies", n);
    fill_uniform(mean, &job->random, -2.5f, 3.0f);
    fill_uniform(eccentricity, &job->random, 0.0f, 0.9f);
    sample_rows(angle, 40.0 * rounds);
    pipeline_open(job);

    // A round errs by at most 6 roundoffs, and each later one shrinks that by 0.9 or more.
    angle->tolerance.absolute = 6 * ROUNDOFF / (1 - 0.9);
    job->title = text("%s orbits, %d rounds each, in %d chunks on %d streams", grouped(n).chars,
                      rounds, pipeline_chunks(job), job->parameters[STREAMS]);
    job->flops = 3.0 * (double)n * rounds; // A sine counts as one.
}

static void reference(Job *job) {
    for (size_t i = 0; i < angle->rows; i = next_row(angle, i)) {
        double x = mean->host.f32[i];
        for (int round = 0; round < job->parameters[ROUNDS]; round++)
            x = mean->host.f32[i] + eccentricity->host.f32[i] * sin(x);
        angle->expected.f32[i] = (float)x;
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    size_t changes = cuemu_stream_changes;
    bool pinned = job->step != &exercise.steps[SERIAL];
    last_ms = pipeline_run(job, (Launcher *)launcher, pinned, NULL);
    last_changes = (double)(cuemu_stream_changes - changes);
}

static double own_time(void) {
    return last_ms;
}

static Launcher *launcher_of(int step) {
    return (Launcher *)exercise.steps[step].launcher;
}

static void survey(Job *job, Text *lines) {
    double ms[MOMENTS];
    if (!launcher_of(PINNED)) return; // The learner's test driver has none of the book's steps.
    time_stages_alone(job, launcher_of(PINNED), ms);
    double slowest = fmax(ms[UPLOADED], fmax(ms[SOLVED], ms[DOWNLOADED]));
    job->facts[0] = (Fact){"upload_ms", ms[UPLOADED]};
    job->facts[1] = (Fact){"kernel_ms", ms[SOLVED]};
    job->facts[2] = (Fact){"download_ms", ms[DOWNLOADED]};
    job->facts[3] = (Fact){"slowest_stage_ms", slowest};
    append(lines, "Each stage alone, in %sms: pinned upload %s, kernel %s, pinned download %s.\n",
           job->emulated ? "emulated " : "", rounded(ms[UPLOADED]).chars, rounded(ms[SOLVED]).chars,
           rounded(ms[DOWNLOADED]).chars);
    append(lines, job->emulated ? "The emulator runs one thing at a time, so nothing overlaps.\n"
                                : "The slowest of them is the least that overlap can leave.\n");
}

static void save(Job *job, const char *path) {
    Timeline timelines[] = {{"pinned", job->size[0] > 0, 1, {{0}}},
                            {"overlapped", pipeline_chunks(job), job->parameters[STREAMS], {{0}}}};
    if (!launcher_of(PINNED)) refuse("the timeline shows the book's steps: leave out STEP=mine");
    timeline_record(&timelines[0], job, launcher_of(PINNED));
    timeline_record(&timelines[1], job, launcher_of(OVERLAPPED));
    timeline_save(path, job, timelines, 2);
}

static Text budget(const Job *job, const Usage *usage) {
    int chunks = pipeline_chunks(job);
    Text why = at_least("launches", usage->launches, chunks);
    return why.chars[0] ? why : at_least("changes of stream", last_changes, chunks - 1);
}

#define STEP(title, function) .name = (title), .launcher = LAUNCHER(function), .on_host = true

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^25",
    .emulator_size = "2^17",
    .large_sizes = {"2200003"},
    .stretch = 32,
    .counted_size = "2^13",
    .max_elements = 2000000000, // A block of one thread must still give a legal grid.
    .max_tested_size = 10007,
    .block = "256",
    .parameters = {[ROUNDS] = {"ROUNDS", 256, 1, 4096, {1, 2, 5, 3}, .on_emulator = 8},
                   [CHUNKS] = {"CHUNKS", 32, 1, MAX_CHUNKS, {7, 32, 1, 3}, .on_emulator = 8},
                   [STREAMS] = {"STREAMS", 4, 1, MAX_STREAMS, .tested = {3, 4, 2, 1}}},
    .steps = {{STEP("serial", orbits_serial)},
              {STEP("pinned", orbits_serial)},
              {STEP("overlapped", orbits_overlapped)},
              {STEP("graph", orbits_graph), .note = "capturing and instantiating are not timed"}},
    .mine = {MINE(orbits_mine, orbits_overlapped), .on_host = true},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .own_time = own_time,
    .survey = survey,
    .picture = "svg",
    .vet_output = vet_svg_file,
    .save = save,
};
