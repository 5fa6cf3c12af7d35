// The test driver of edit-distance: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

typedef void Launcher(Strings strings, int *row, int *scratch, int block, int blocks);

enum { BLOCKS };

// The reference computes every cell, and takes about a minute for this many.
#define MOST_CELLS ((size_t)1 << 35)

static Buffer *a, *b, *row, *scratch;

static void prepare(Job *job) {
    size_t m = job->size[0];
    size_t n = job->size[1];
    if (m * n > MOST_CELLS) {
        refuse("size %zux%zu: the table may have at most %s cells", m, n,
               grouped(MOST_CELLS).chars);
    }
    a = job_input(job, "a", UINT8, 1, m);
    b = job_input(job, "b", UINT8, 1, n);
    row = job_output(job, "row", INT32, 1, n + 1);
    scratch = job_scratch(job, "scratch", INT32, 3 * (m + 1));

    // With four letters, matches are common enough for each kind of edit to decide many cells.
    for (size_t i = 0; i < m; i++) a->host.u8[i] = "ACGT"[random_below(&job->random, 4)];
    for (size_t j = 0; j < n; j++) b->host.u8[j] = "ACGT"[random_below(&job->random, 4)];

    // No tolerance: distances are whole numbers.
    job->title = text("from %s letters to %s", grouped(m).chars, grouped(n).chars);
    job->bytes = (double)(m + n + sizeof(int) * (n + 1));
    job->work = (double)m * (double)n;
    job->flops = 5 * job->work; // A comparison, two additions and two minimums, on integers.
}

static int least(int first, int second) {
    return first < second ? first : second;
}

static void reference(Job *job) {
    int m = (int)job->size[0];
    int n = (int)job->size[1];
    int *cells = row->expected.i32;
    for (int j = 0; j <= n; j++) cells[j] = j;
    for (int i = 1; i <= m; i++) {
        int above_left = cells[0];
        int cell = cells[0] = i;
        for (int j = 1; j <= n; j++) {
            int replaced = above_left + (a->host.u8[i - 1] != b->host.u8[j - 1]);
            above_left = cells[j];
            cell = cells[j] = least(least(cells[j] + 1, replaced), cell + 1);
        }
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    Strings strings = {a->device, b->device, (int)job->size[0], (int)job->size[1]};
    ((Launcher *)launcher)(strings, row->device, scratch->device, job->block.x,
                           job->parameters[BLOCKS]);
}

static Text budget(const Job *job, const Usage *usage) {
    Text traffic = at_most("bytes of global traffic", usage->global_bytes, job->work);
    if (traffic.chars[0]) return traffic;
    return at_least("barriers", usage->barriers, job->work / job->block.x / 2);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = COMPUTE_BOUND,
    .unit = "Gcells/s",
    .size_form = "MxN",
    .gpu_size = "8000x7000",
    .emulator_size = "700x600",
    .large_sizes = {"70001x3", "3x70001"},
    .counted_size = "384x256",
    .max_elements = 1 << 28,
    .max_tested_size = 260,
    .block = "128",
    .parameters = {{"BLOCKS", 0, 0, 65535, .tested = {2, 0, 1, 40}}},
    .steps =
        {
            {"diagonals", .launcher = LAUNCHER(distance_diagonals)},
            {"tiles", .launcher = LAUNCHER(distance_tiles)},
            {"persistent", .launcher = LAUNCHER(distance_persistent)},
            {"tuned", LAUNCHER(distance_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"1024x8", "1025x135", "3100x521"}},
        },
    .mine = {MINE(distance_mine, distance_tiles)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
