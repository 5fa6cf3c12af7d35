// The test driver of merge: the problem, its reference and its steps. SIZE is the output's length.
#include "harness/harness.h"
#include "solution.h"

#include <limits.h>

typedef void Launcher(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block);

enum { UNIFORM, TIES, APART, LOPSIDED };

static Buffer *a, *b, *out;

// Deals a rising sequence of keys to the two arrays. A tag's last bit names its array, so a tie
// that goes the wrong way always shows; the others are random, so comparing whole values fails.
static void deal(Random *random, int kind) {
    const uint32_t largest_key = UINT32_MAX >> TAG_BITS;
    uint32_t total = (uint32_t)out->count;
    uint32_t rises = kind == TIES ? 5 : total / 2 + 1;
    if (rises > largest_key) rises = largest_key;
    uint32_t rank = 0;
    for (size_t i = 0, j = 0; i + j < out->count;) {
        if (rank < rises && random_below(random, total) < rises) rank++;
        uint32_t key = rank * (largest_key / rises);
        uint32_t value = key << TAG_BITS | random_below(random, 1u << (TAG_BITS - 1)) << 1;
        bool to_a = kind == APART
                        ? j == b->count
                        : random_below(random, (uint32_t)(out->count - i - j)) < a->count - i;
        if (to_a) {
            a->host.u32[i++] = value;
        } else {
            b->host.u32[j++] = value | 1;
        }
    }
}

static void prepare(Job *job) {
    size_t total = job->size[0];
    int kind = job->parameters[0];
    size_t m = kind == LOPSIDED ? total - total / 64 : total / 2;
    a = job_input(job, "a", UINT32, 1, m);
    b = job_input(job, "b", UINT32, 1, total - m);
    out = job_output(job, "out", UINT32, 1, total);
    deal(&job->random, kind);

    // No tolerance: a stable merge has one right answer, tags included.
    job->title = text("%s and %s sorted values", grouped(m).chars, grouped(total - m).chars);
    job->bytes = 2.0 * sizeof(unsigned) * (double)total;
    job->flops = (double)total; // A comparison each, which gives the job a place on a roofline.
}

static void reference(Job *job) {
    size_t i = 0;
    size_t j = 0;
    for (size_t k = 0; k < job->size[0]; k++) {
        bool from_a =
            j == b->count || (i < a->count && key_of(a->host.u32[i]) <= key_of(b->host.u32[j]));
        out->expected.u32[k] = from_a ? a->host.u32[i++] : b->host.u32[j++];
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(a->device, (int)a->count, b->device, (int)b->count, out->device,
                           job->block.x);
}

static Text budget(const Job *job, const Usage *usage) {
    double total = (double)job->size[0];
    Text traffic = at_most("bytes of global traffic", usage->global_bytes, 160 * total);
    return traffic.chars[0] ? traffic : at_least("busy threads", usage->threads, total / 64);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^26",
    .emulator_size = "2^17",
    .large_sizes = {"2200003"},
    .stretch = 8,
    .counted_size = "2^16",
    .max_elements = INT_MAX,
    .block = "256",
    .parameters = {{"CASE", .choices = {"uniform", "ties", "apart", "lopsided"}}},
    .steps =
        {
            {.name = "co-rank", .launcher = LAUNCHER(merge_co_rank)},
            {.name = "tiled", .launcher = LAUNCHER(merge_tiled)},
            {.name = "circular", .launcher = LAUNCHER(merge_circular)},
            {"tuned", LAUNCHER(merge_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"7679", "7680", "7681", "130001"}},
            {.name = "library", .launcher = GPU_LAUNCHER(merge_library)},
        },
    .mine = {MINE(merge_mine, merge_co_rank)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
