// The test driver of scan: the problem, its reference and its steps.
#include "harness/harness.h"
#include "solution.h"

#include <limits.h>

typedef void Launcher(const unsigned *in, unsigned *out, unsigned *sums, size_t n, int block);

static Buffer *in, *out, *sums;

static void prepare(Job *job) {
    size_t n = job->size[0];
    in = job_input(job, "in", UINT32, 1, n);
    out = job_output(job, "out", UINT32, 1, n);
    sums = job_scratch(job, "sums", UINT32, 2 * ((n + job->block.x - 1) / job->block.x) + 64);

    // No value is 0, so a lost one shows. The first few are small enough to add up by hand; the
    // rest use all 32 bits, so that sums wrap and leave no bit free for a flag.
    for (size_t i = 0; i < n && !job->is_hollow; i++) {
        in->host.u32[i] = 1 + random_below(&job->random, i < 1024 ? 9 : UINT32_MAX);
    }

    // No tolerance: addition modulo 2^32 gives the same sum in any order.
    job->title = text("running sums of %s unsigned ints", grouped(n).chars);
    job->bytes = 2.0 * sizeof(unsigned) * (double)n;
    job->flops = (double)n;
}

static void reference(Job *job) {
    uint32_t sum = 0;
    for (size_t i = 0; i < job->size[0]; i++) {
        sum += in->host.u32[i];
        out->expected.u32[i] = sum;
    }
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(in->device, out->device, sums->device, job->size[0], job->block.x);
}

static Text budget(const Job *job, const Usage *usage) {
    double n = (double)job->size[0];
    Text traffic = at_most("bytes of global traffic", usage->global_bytes, 24 * n);
    return traffic.chars[0] ? traffic : at_least("busy threads", usage->threads, n / 16);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .gpu_size = "2^26",
    .emulator_size = "2^17",
    .large_sizes = {"4200003"},
    .counted_size = "2^15",
    .max_elements = INT_MAX,
    .block = "512",
    .steps =
        {
            {"kogge-stone", LAUNCHER(scan_kogge_stone), .min_threads = 2},
            {"brent-kung", LAUNCHER(scan_brent_kung), .needs = POWER_OF_TWO},
            {"shuffle", LAUNCHER(scan_shuffle), .needs = WHOLE_WARPS},
            {"coarsened", LAUNCHER(scan_coarsened), .needs = WHOLE_WARPS},
            {"three-kernel", LAUNCHER(scan_three_kernel), .needs = WHOLE_WARPS},
            {"look-back", LAUNCHER(scan_look_back), .needs = WHOLE_WARPS},
            {"tuned", LAUNCHER(scan_tuned), .needs = OWN_BLOCK,
             .tested_sizes = {"7167", "7168", "300007"}},
            {"library", .launcher = GPU_LAUNCHER(scan_library)},
        },
    .mine = {MINE(scan_mine, scan_kogge_stone), .min_threads = 2},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
