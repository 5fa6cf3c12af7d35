#include "output.h"

// Rough prices, in sectors. They only rank findings, and are never shown as times.
#define BANK_CONFLICT 1.0
#define CACHED_SECTOR 0.25 // Per 32 bytes that are asked for again.
#define INSTRUCTION 0.25
#define BARRIER 1.0 // Per warp, beyond the one barrier that any use of shared memory needs.
#define SHARED_COLLISION 1.0
#define QUEUED_ATOMIC 8.0
// A finding below this share of the kernel's necessary work is not worth a sentence.
#define NOTABLE 0.15

static void consider(Finding *best, double cost, const CuemuLineCounts *line, Text sentence) {
    if (cost <= best->cost) return;
    best->cost = cost;
    best->sentence = sentence;
    if (line && line->worst.lanes) best->line = line;
}

static void consider_line(Finding *best, const CuemuLineCounts *line) {
    const CuemuCounters *c = &line->counters;
    const CuemuSample *worst = &line->worst;
    consider(best, (double)(global_sectors(c) - c->global_least_sectors), line,
             text("Line %d %s up to %u sectors a request where %u would hold the data, because a "
                  "warp's addresses %s.",
                  line->line, worst->writes ? "writes" : "reads", worst->sectors,
                  worst->sectors - worst->waste,
                  worst->waste > 1 ? "are not side by side"
                                   : "are split up or straddle a sector's edge"));
    consider(best, BANK_CONFLICT * (double)bank_conflicts(c), line,
             text("Line %d has %s bank conflicts: up to %u turns where one would do, because lanes "
                  "want different words of one bank.",
                  line->line, grouped(bank_conflicts(c)).chars, line->worst.waste + 1));
    consider(best, BANK_CONFLICT * (double)c->constant_replays, line,
             text("Line %d reads %.1f different addresses of constant memory a request, and they "
                  "are served one at a time.",
                  line->line, 1 + ratio(c->constant_replays, c->constant_requests)));
    if (c->busiest_address_atomics > 1) {
        consider(best, QUEUED_ATOMIC * (double)c->busiest_address_atomics, line,
                 text("Line %d sends %s atomics to one address, where they take turns.", line->line,
                      grouped(c->busiest_address_atomics).chars));
    }
    consider(best, SHARED_COLLISION * (double)c->atomic_collisions, line,
             text("On line %d, %.0f%% of the atomics have the address of another lane of their "
                  "warp, and wait for it.",
                  line->line, 100 * ratio(c->atomic_collisions, c->atomics)));
    consider(best, INSTRUCTION * (double)c->warp_instructions * (1 - lanes_active_on_line(c)), line,
             text("Line %d runs with %.0f%% of its warps' lanes active, and costs as much as with "
                  "all of them.",
                  line->line, 100 * lanes_active_on_line(c)));
}

Finding costliest_finding(const Kernel *kernel) {
    const CuemuCounters *total = &kernel->total;
    const CuemuLaunchCounts *counts = &kernel->counts;
    Finding best = {0};
    for (const CuemuLineCounts *line = kernel->lines; line < kernel->lines + counts->line_count;
         line++) {
        bool busier = !best.line || line->counters.global_bytes_requested >
                                        best.line->counters.global_bytes_requested;
        if (line->worst.lanes && busier) best.line = line;
    }
    const CuemuLineCounts *busiest = best.line;
    double necessary = (double)counts->distinct_bytes / 32 +
                       (double)(global_requests(total) + shared_requests(total)) +
                       INSTRUCTION * (double)total->warp_instructions * lanes_active(total);
    best.cost = NOTABLE * necessary;

    for (size_t i = 0; i < counts->line_count; i++) consider_line(&best, &kernel->lines[i]);
    if (busiest && total->global_bytes_requested > 2 * counts->distinct_bytes) {
        consider(&best,
                 CACHED_SECTOR * (double)(total->global_bytes_requested - counts->distinct_bytes) /
                     32,
                 busiest,
                 text("The kernel asks for each byte of global memory %.1f times, most of all on "
                      "line %d, and leaves the reuse to the caches.",
                      ratio(total->global_bytes_requested, counts->distinct_bytes), busiest->line));
    }
    consider(
        &best,
        BARRIER * (double)total->warp_barriers * (1 - ratio(kernel->blocks, counts->barriers)),
        busiest,
        text("Each block stops at %.3g barriers, with %.1f requests to memory a warp for each.",
             ratio(counts->barriers, kernel->blocks),
             ratio(global_requests(total) + shared_requests(total), total->warp_barriers)));
    consider(&best, (1 - 2 * kernel->occupancy.share) * 2 * necessary, busiest,
             text("Only %.0f%% of an SM's warps can run, limited by %s, which may be too few to "
                  "hide the memory's latency.",
                  100 * kernel->occupancy.share, LIMIT_NAMES[kernel->occupancy.limit]));

    if (best.sentence.chars[0]) return best;
    return (Finding){0,
                     text("Nothing stands out: little of this kernel's traffic, and few of its "
                          "lanes, are wasted."),
                     busiest};
}
