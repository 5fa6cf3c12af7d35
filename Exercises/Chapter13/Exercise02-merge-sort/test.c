// The test driver of merge-sort: its steps. The problem and reference are in problems/sorting.c.
#include "problems/sorting.h"
#include "solution.h"

typedef SortLauncher Launcher;

// At the counted size a key takes 12 passes, each with a load, a store and about 6 probes.
static Text budget(const Job *job, const Usage *usage) {
    double n = (double)job->size[0];
    Text why = at_most("global bytes", usage->global_bytes, 600 * n);
    return why.chars[0] ? why : at_least("busy threads", usage->threads, n / 8);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^26",
    .emulator_size = "20000",
    .large_sizes = {"140001"},
    .counted_size = "3584", // Two tiles of `coarsened`.
    .max_elements = MAX_SORTED_KEYS,
    .max_tested_size = 10007,
    .block = "256",
    .parameters = {{"CASE", .choices = {SORT_CASES}}},
    .steps =
        {
            {"by-rank", .launcher = LAUNCHER(sort_by_rank)},
            {"block-sort", .launcher = LAUNCHER(sort_in_blocks)},
            {"tiled", .launcher = LAUNCHER(sort_tiled)},
            {"coarsened", .launcher = LAUNCHER(sort_coarsened)},
            {"tuned", LAUNCHER(sort_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"8416", "8417", "33664", "70001"}},
            {"library", .launcher = GPU_LAUNCHER(sort_library)},
        },
    .mine = {MINE(sort_mine, sort_by_rank)},
    .budget = budget,
    .prepare = sort_prepare,
    .reference = sort_reference,
    .launch = sort_launch,
};
