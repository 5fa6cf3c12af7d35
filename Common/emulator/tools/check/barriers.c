// Barriers that not every thread of the block reaches.
#include "kernel_code.h"
#include "order.h"

#define EACH_PATH(path, warp)                                                                      \
    for (const Path *(path) = (warp)->paths; (path) < (warp)->paths + (warp)->path_count; (path)++)

// Threads that skip a barrier run ahead, and race or read what is not yet written: effects, which
// go after the cause. A race on a read that the waiting threads made first may be the cause itself.
static void put_before_effects(Finding *divergence, const CheckedBlock *block,
                               const Lanes *waiting) {
    for (const Finding *each = held_findings(); each; each = each->next) {
        unsigned leader = each->leader - 1;
        bool is_effect = each->leader && !(waiting[leader / WARP] >> leader % WARP & 1);
        if (is_effect && each->order >= block->order_at_barrier)
            divergence->order = each->order - 1;
    }
}

// `waiting` has, for each warp, the lanes at the site.
static void report_divergence(const Block *block, Site *site, const Lanes *waiting,
                              unsigned arrivals) {
    Finding finding = {RETURNS_BEFORE_BARRIER, site, .figures = {arrivals, block->grid->threads}};
    for (unsigned index = block->warp_count; index-- > 0;) {
        const Warp *warp = &block->warps[index];
        Lanes elsewhere = block->live >> index & 1 ? warp->live & ~waiting[index] : 0;
        Lanes missing =
            elsewhere || finding.other_site ? elsewhere : warp->present & ~waiting[index];
        if (missing) finding.party = party_of(thread_of(warp, first_lane(missing)), READ);
        EACH_PATH(path, warp) {
            if (path->lanes & elsewhere & -elsewhere)
                finding.other_site = site_in(path->frame, path->op);
        }
    }
    if (finding.other_site) finding.cause = WAITS_AT_OTHER_BARRIER;
    // The barrier may be in a function that the two call from different places.
    while (
        finding.other_site && source_of(site, finding.skip + 1) &&
        is_same_line(source_of(site, finding.skip), source_of(finding.other_site, finding.skip))) {
        finding.skip++;
    }
    put_before_effects(report(finding), block->observed, waiting);
}

// One that names a count of threads is meant for some of them, who may wait at different places.
static void barrier_opens(const Block *block, uint32_t warps, bool is_whole_block) {
    CheckedBlock *checked = block->observed;
    const Warp *first = &block->warps[first_lane(warps)];
    const Path *lowest = first->paths;
    while (!(lowest->lanes >> first_lane(first->live) & 1)) lowest++;
    Site *site = site_in(lowest->frame, lowest->op);
    Lanes waiting[MAX_BLOCK_THREADS / WARP] = {0};
    unsigned arrivals = 0;
    EACH_LANE(index, warps) {
        EACH_PATH(path, &block->warps[index]) {
            if (site_in(path->frame, path->op) == site) waiting[index] |= path->lanes;
        }
        arrivals += count_lanes(waiting[index]);
    }
    if (arrivals < block->grid->threads && !(site->op->flags & COUNTS_THREADS) &&
        !is_reported(site, BARRIER_DIVERGENCE))
        report_divergence(block, site, waiting, arrivals);
    checked->order_at_barrier = next_order();
    order_barrier(checked, warps, is_whole_block);
}

static void barrier_deadlock(const Warp *warp) {
    Party party = party_of(thread_of(warp, first_lane(warp->paths[0].lanes)), READ);
    report((Finding){BARRIER_NEVER_OPENS, site_of(warp), .party = party});
    raise_fault(warp, STOPPED);
}

void watch_barriers(MachineObserver *observer) {
    observer->barrier_opens = barrier_opens;
    observer->barrier_deadlock = barrier_deadlock;
}
