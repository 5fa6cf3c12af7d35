#include "output.h"

// A finding costs its lines' part of the predicted time, as far as that is waste. Below this share
// of the whole it is not worth a sentence.
#define NOTABLE 0.1

// Without a prediction, instructions stand in for time.
static double share_of(const Kernel *kernel, const CuemuLineCounts *line, double ms) {
    if (kernel->counts.predicted_ms > 0) return time_share(kernel, ms);
    return ratio(line->counters.warp_instructions, kernel->total.warp_instructions);
}

static void consider(Finding *best, double cost, const CuemuLineCounts *line, Text sentence) {
    if (cost <= best->cost) return;
    best->cost = cost;
    best->sentence = sentence;
    if (line && line->worst.lanes) best->line = line;
}

static void consider_line(Finding *best, const Kernel *kernel, const CuemuLineCounts *line) {
    double share = share_of(kernel, line, line->memory_ms);
    bool is_queued = strcmp(kernel->counts.lines_bound, "atomics") == 0;
    const CuemuCounters *c = &line->counters;
    const CuemuSample *worst = &line->worst;
    consider(best, share * ratio(global_sectors(c) - c->global_least_sectors, global_sectors(c)),
             line,
             text("Line %d %s up to %u sectors a request where %u would hold the data, because a "
                  "warp's addresses %s.",
                  line->line, worst->writes ? "writes" : "reads", worst->sectors,
                  worst->sectors - worst->waste,
                  worst->waste > 1 ? "are not side by side"
                                   : "are split up or straddle a sector's edge"));
    consider(
        best, share * ratio(bank_conflicts(c), bank_conflicts(c) + shared_requests(c)), line,
        text("Line %d has %s bank conflicts: up to %u passes where one would do, because lanes "
             "want different words of one bank.",
             line->line, grouped(bank_conflicts(c)).chars, line->worst.waste + 1));
    consider(best, share * ratio(c->constant_replays, c->constant_replays + c->constant_requests),
             line,
             text("Line %d reads %.1f different addresses of constant memory a request, and they "
                  "are served one at a time.",
                  line->line, 1 + ratio(c->constant_replays, c->constant_requests)));
    if (c->busiest_address_atomics > 1) {
        consider(best, is_queued ? 1 + share : 0, line,
                 text("Line %d sends %s atomics to one address, where they are serialized.",
                      line->line, grouped(c->busiest_address_atomics).chars));
    }
    consider(best, share * ratio(c->atomic_collisions, c->atomics), line,
             text("On line %d, %.0f%% of the atomics have the address of another lane of their "
                  "warp, and wait for it.",
                  line->line, 100 * ratio(c->atomic_collisions, c->atomics)));
    consider(best,
             c->warp_instructions ? share_of(kernel, line, line->ms) * (1 - lanes_active_on_line(c))
                                  : 0,
             line,
             text("Line %d runs with %.0f%% of its warps' lanes active, and costs as much as with "
                  "all of them.",
                  line->line, 100 * lanes_active_on_line(c)));
}

static void consider_warps(Finding *best, const Kernel *kernel, const CuemuLineCounts *line) {
    const Occupancy *occupancy = &kernel->occupancy;
    double blocks = ratio(kernel->blocks, kernel->launches);
    double room = (double)emulated_card()->sms * occupancy->blocks;
    if (occupancy->share < 0.75) {
        consider(
            best, 1 - occupancy->share, line,
            text("Only %.0f%% of an SM's warps can run, limited by %s, which may be too few to "
                 "hide the memory's latency.",
                 100 * occupancy->share, LIMIT_NAMES[occupancy->limit]));
    }
    if (!kernel->counts.lines_fill_card && blocks < room / 2) {
        consider(best, 1 - blocks / room * occupancy->share, line,
                 text("The grid has %.0f of the %s blocks that the card could run at once, too few "
                      "to hide latency.",
                      blocks, grouped((size_t)room).chars));
    }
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
    best.cost = NOTABLE;

    double loading = 0;
    double waiting = 0;
    for (const CuemuLineCounts *line = kernel->lines; line < kernel->lines + counts->line_count;
         line++) {
        consider_line(&best, kernel, line);
        if (global_requests(&line->counters)) loading += share_of(kernel, line, line->memory_ms);
        waiting += time_share(kernel, line->barrier_ms) / 2; // Others' work fills part of it.
    }
    if (busiest && total->global_bytes_requested > 2 * counts->distinct_bytes) {
        // The caches take about half of the cost.
        consider(&best,
                 loading * (1 - ratio(counts->distinct_bytes, total->global_bytes_requested)) / 2,
                 busiest,
                 text("The kernel asks for each byte of global memory %.1f times, most of all on "
                      "line %d, and leaves the reuse to the caches.",
                      ratio(total->global_bytes_requested, counts->distinct_bytes), busiest->line));
    }
    consider(
        &best, waiting * (1 - ratio(kernel->blocks, counts->barriers)), busiest,
        text("Each block stops at %.3g barriers, with %.1f requests to memory a warp for each.",
             ratio(counts->barriers, kernel->blocks),
             ratio(global_requests(total) + shared_requests(total), total->warp_barriers)));
    if (strcmp(counts->lines_bound, "latency") == 0) consider_warps(&best, kernel, busiest);

    if (best.sentence.chars[0]) return best;
    return (Finding){0,
                     text("Nothing stands out: little of this kernel's traffic, and few of its "
                          "lanes, are wasted."),
                     busiest};
}
