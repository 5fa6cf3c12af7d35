// What a request costs, by the rules of NVIDIA's memory system since Volta.
#include "count.h"
#include "tools/requests.h"

enum { SECTOR = 32 };

// Accesses of 8 and 16 bytes are served by halves and quarters of the warp.
static unsigned conflicts_of(const Access *access) {
    unsigned together = access->bytes <= BANK_BYTES ? WARP : BANKS * BANK_BYTES / access->bytes;
    return bank_turns(access, access->bytes, together) - WARP / together;
}

// Each of these returns the request's waste.

static unsigned measure_global(const Access *access, unsigned addresses, CuemuCounters *cost) {
    uint64_t values[WARP];
    unsigned sectors = distinct(access, access->lanes, SECTOR, values);
    unsigned least = (addresses * access->bytes + SECTOR - 1) / SECTOR;
    if (least > sectors) least = sectors;
    if (access->action >= BLOCK_ATOMIC) {
        cost->global_atomics = count_lanes(access->lanes);
        cost->global_atomic_requests = 1;
        cost->global_atomic_sectors = sectors;
    } else if (writes(access->action)) {
        cost->global_store_requests = 1;
        cost->global_store_sectors = sectors;
    } else {
        cost->global_load_requests = 1;
        cost->global_load_sectors = sectors;
    }
    cost->global_least_sectors = least;
    cost->global_bytes_requested = (uint64_t)count_lanes(access->lanes) * access->bytes;
    return sectors - least;
}

static unsigned measure_shared(const Access *access, CuemuCounters *cost) {
    unsigned conflicts = conflicts_of(access);
    if (access->action >= BLOCK_ATOMIC) {
        cost->shared_atomic_requests = 1;
    } else if (writes(access->action)) {
        cost->shared_store_requests = 1;
        cost->shared_store_conflicts = conflicts;
    } else {
        cost->shared_load_requests = 1;
        cost->shared_load_conflicts = conflicts;
    }
    return conflicts;
}

static unsigned measure(const Access *access, Space space, CuemuCounters *cost) {
    *cost = (CuemuCounters){.request_lanes = count_lanes(access->lanes)};
    bool is_atomic = access->action >= BLOCK_ATOMIC;
    if (space == SHARED && !is_atomic) return measure_shared(access, cost);
    uint64_t values[WARP];
    unsigned addresses = distinct(access, access->lanes, 1, values);
    if (space == CONSTANT) {
        cost->constant_requests = 1;
        cost->constant_replays = addresses - 1;
        return 0;
    }
    if (is_atomic) {
        cost->atomics = count_lanes(access->lanes);
        cost->atomic_collisions = count_lanes(access->lanes) - addresses;
    }
    return space == SHARED ? measure_shared(access, cost) : measure_global(access, addresses, cost);
}

static bool is_worse(const CuemuSample *kept, unsigned waste, Lanes lanes, uint64_t block) {
    if (!kept->lanes || waste != kept->waste) return waste >= kept->waste;
    if (count_lanes(lanes) != count_lanes(kept->lanes))
        return count_lanes(lanes) > count_lanes(kept->lanes);
    return block < kept->block;
}

void keep_worse(CuemuSample *kept, const CuemuSample *sample) {
    if (sample->lanes && is_worse(kept, sample->waste, sample->lanes, sample->block))
        *kept = *sample;
}

static void keep_if_worst(CuemuSample *worst, const Access *access, Space space, unsigned waste) {
    const Warp *warp = access->warp;
    if (space == CONSTANT || !is_worse(worst, waste, access->lanes, warp->block->number)) return;
    uint64_t values[WARP];
    *worst = (CuemuSample){.block = warp->block->number,
                           .warp = warp->index,
                           .lanes = access->lanes,
                           .bytes = access->bytes,
                           .sectors = distinct(access, access->lanes, SECTOR, values),
                           .waste = waste,
                           .shared = space == SHARED,
                           .writes = writes(access->action)};
    EACH_LANE(lane, access->lanes) worst->addresses[lane] = access->addresses[lane];
}

void settle_tally(Tally *tally) {
    Pattern *last = &tally->last;
#define ADD_REPEATS(counter) tally->counters.counter += last->repeats * last->cost.counter;
    CUEMU_COUNTERS(ADD_REPEATS)
    last->repeats = 0;
}

static void find_runs(Pattern *pattern, const Access *access, uint64_t first) {
    Run *run = pattern->runs;
    *run = (Run){0, 0};
    EACH_LANE(lane, access->lanes) {
        uint64_t distance = access->addresses[lane] - first;
        if (distance - run->distance > run->bytes) *++run = (Run){distance, 0};
        if (distance - run->distance == run->bytes) run->bytes += access->bytes;
    }
    pattern->run_count = (unsigned)(run - pattern->runs) + 1;
}

void count_request(Tally *tally, const Access *access, Space space) {
    Pattern *last = &tally->last;
    const Warp *warp = access->warp;
    uint64_t first = access->addresses[first_lane(access->lanes)];
    settle_tally(tally);
    keep_if_worst(&tally->worst, access, space, measure(access, space, &last->cost));
    last->repeats = 1;
    last->space = space;
    last->phase = phase_of(first);
    if (space == GLOBAL) find_runs(last, access, first);
    bool may_repeat = warp->op->unobserved && access->lanes == warp->lanes &&
                      (space != CONSTANT || warp->op->space == CONSTANT);
    last->lanes = may_repeat ? access->lanes : 0;
    if (may_repeat) keep_spread(warp, &last->spread);
}
