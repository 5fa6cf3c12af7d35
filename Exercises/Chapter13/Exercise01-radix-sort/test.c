// The test driver of radix-sort: its steps. The problem and reference are in problems/sorting.c.
#include "problems/sorting.h"
#include "solution.h"

typedef SortLauncher Launcher;

// A pass reads a key twice, looks up its place and writes it: 16 bytes. Allow 32 passes of 24.
static Text budget(const Job *job, const Usage *usage) {
    double n = (double)job->size[0];
    Text why = at_most("global bytes", usage->global_bytes, 768 * n);
    return why.chars[0] ? why : at_least("busy threads", usage->threads, n);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^26",
    .emulator_size = "20000",
    .large_sizes = {"70001"},
    .counted_size = "3584", // Two tiles of `coarsened`.
    .max_elements = MAX_SORTED_KEYS,
    .max_tested_size = 1100,
    .block = "256",
    .parameters = {{"CASE", .choices = {SORT_CASES}}},
    .steps =
        {
            {"one-bit", LAUNCHER(sort_one_bit), .needs = WHOLE_WARPS},
            {"coalesced", LAUNCHER(sort_coalesced), .needs = WHOLE_WARPS,
             .slower = "the split adds 12% to the instructions and saves no DRAM traffic"},
            {"four-bits", LAUNCHER(sort_four_bits), .needs = WHOLE_WARPS},
            {"coarsened", LAUNCHER(sort_coarsened), .needs = WHOLE_WARPS},
            {"tuned", LAUNCHER(sort_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"20011", "14335", "7168", "7169"}},
            {"library", .launcher = GPU_LAUNCHER(sort_library)},
        },
    .mine = {MINE(sort_mine, sort_one_bit), .needs = WHOLE_WARPS},
    .budget = budget,
    .prepare = sort_prepare,
    .reference = sort_reference,
    .launch = sort_launch,
};
