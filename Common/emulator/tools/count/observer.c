// Starts the counters, and hands each of a warp's doings to its worker's tally.
#include "base/arrays.h"
#include "count.h"
#include "machine/schedule.h"
#include "runtime/events.h"

#include <stdlib.h>

typedef struct CountedBlock {
    Lanes busy[MAX_BLOCK_THREADS / WARP]; // By warp: the lanes that have touched global memory.
} CountedBlock;

typedef struct Counter {
    _Alignas(64) Tally **tallies; // By the number of an op.
    size_t op_count;
    Footprint footprint;
    uint64_t threads, idle_threads, barriers;
} Counter;

static Counter counters[MAX_WORKERS];

static Counter *counter_of(const Block *block) {
    return &counters[block->worker];
}

static Tally *known_tally(const Counter *counter, const Op *op) {
    return op->number < counter->op_count ? counter->tallies[op->number] : NULL;
}

static Tally *tally_of(const Warp *warp) {
    Counter *counter = counter_of(warp->block);
    Tally *tally = known_tally(counter, warp->op);
    if (tally) return tally;
    while (counter->op_count <= warp->op->number) *PUSH(counter->tallies, counter->op_count) = NULL;
    tally = counter->tallies[warp->op->number] = new_bank(sizeof *tally);
    tally->source = own_source_at(warp->frame, warp->op);
    return tally;
}

// Of the tally's last request, which starts at `first`.
static void count_global(Tally *tally, const Warp *warp, Lanes lanes, uint64_t first, bool writes) {
    const Pattern *last = &tally->last;
    ((CountedBlock *)warp->block->observed)->busy[warp->index] |= lanes;
    for (const Run *run = last->runs; run < last->runs + last->run_count; run++)
        leave_footprint(&counter_of(warp->block)->footprint, writes, first + run->distance, run->bytes);
}

static bool knows_access(const Warp *warp) {
    const Op *op = warp->op;
    if (op->space > SHARED) return true;
    Tally *tally = known_tally(counter_of(warp->block), op);
    if (!tally || tally->last.lanes != warp->lanes) return false;
    Pattern *last = &tally->last;
    uint64_t first = first_address(warp);
    if (last->cost.global_atomics || last->phase != phase_of(first) || !has_spread(warp, &last->spread))
        return false;
    last->repeats++;
    if (last->space == GLOBAL) count_global(tally, warp, warp->lanes, first, writes(op->action));
    return true;
}

static void count_in_space(const Access *access, Space space) {
    const Op *op = access->warp->op;
    if (space > SHARED) return;
    uint64_t first = access->addresses[first_lane(access->lanes)];
    if (space == GLOBAL && op->space != GLOBAL && window_at(access->warp, first).is_constant)
        space = CONSTANT;
    Tally *tally = tally_of(access->warp);
    count_request(tally, access, space);
    if (space != GLOBAL) return;
    count_global(tally, access->warp, access->lanes, first, writes(access->action));
    EACH_LANE(lane, access->action >= BLOCK_ATOMIC ? access->lanes : 0) {
        table_add(&tally->atomics, access->addresses[lane] + 1)->value++;
    }
}

// The lanes of a generic access may go to different spaces.
static void accessing(Access *access) {
    Lanes lanes = access->lanes;
    for (Lanes left = lanes; left; left &= ~access->lanes) {
        Space space = space_of(access->addresses[first_lane(left)]);
        access->lanes = left;
        EACH_LANE(lane, access->warp->op->space == GENERIC ? left : 0) {
            if (space_of(access->addresses[lane]) != space) access->lanes &= ~(1u << lane);
        }
        count_in_space(access, space);
    }
    access->lanes = lanes;
}

static CuemuCounters *count_instruction(const Warp *warp) {
    CuemuCounters *own = &tally_of(warp)->counters;
    own->warp_instructions++;
    own->active_lanes += count_lanes(warp->lanes);
    return own;
}

static bool loop_turns(const Warp *warp) {
    count_instruction(warp);
    return false;
}

static void barrier_reached(const Warp *warp) {
    count_instruction(warp)->warp_barriers++;
}

static void call_reached(const Warp *warp, const uint32_t *masks) {
    (void)masks;
    count_instruction(warp);
}

static void barrier_opens(const Block *block, uint32_t warps, bool is_whole_block) {
    (void)warps, (void)is_whole_block;
    counter_of(block)->barriers++;
}

static void block_runs(Block *block) {
    if (!block->observed) block->observed = NEW(CountedBlock);
}

static void block_ends(Block *block) {
    const CountedBlock *counted = block->observed;
    Counter *counter = counter_of(block);
    counter->threads += block->grid->threads;
    for (unsigned i = 0; i < block->warp_count; i++)
        counter->idle_threads += count_lanes(block->warps[i].present & ~counted->busy[i]);
    free(block->observed);
}

static void merge_tallies(Tally *into, Tally *from) {
    settle_tally(from);
    cuemu_add_counters(&into->counters, &from->counters);
    keep_worse(&into->worst, &from->worst);
    EACH_ENTRY(entry, &from->atomics) {
        uint64_t total = table_add(&into->atomics, entry->key)->value += entry->value;
        if (total > into->counters.busiest_address_atomics)
            into->counters.busiest_address_atomics = total;
    }
    table_clear(&from->atomics);
    free(from);
}

// In the order of the code, so that a run repeats.
static Tally **take_tallies(const Program *program, size_t *count) {
    Tally **tallies = NULL;
    for (size_t i = 0; i < program->routine_count; i++) {
        const Routine *routine = program->routines[i];
        for (const Op *op = routine->ops; op < routine->ops + routine->function->code_count; op++) {
            Tally *total = NULL;
            for (Counter *counter = counters; counter < counters + MAX_WORKERS; counter++) {
                Tally *own = known_tally(counter, op);
                if (!own) continue;
                counter->tallies[op->number] = NULL;
                if (!total) total = *PUSH(tallies, *count) = new_bank(sizeof *total);
                total->source = own->source;
                merge_tallies(total, own);
            }
        }
    }
    return tallies;
}

static void launch_ends(const Launch *launch, const Grid *grid) {
    size_t count = 0;
    Tally **tallies = take_tallies(grid->program, &count);
    CuemuLaunchCounts counts = {0};
    Footprint footprint = {0};
    for (Counter *counter = counters; counter < counters + MAX_WORKERS; counter++) {
        counts.threads += counter->threads;
        counts.idle_threads += counter->idle_threads;
        counts.barriers += counter->barriers;
        counter->threads = counter->idle_threads = counter->barriers = 0;
        merge_footprints(&footprint, &counter->footprint);
    }
    counts.distinct_bytes = take_footprint_bytes(&footprint);
    // Copies are not counted, and the kernel that makes one for a kernel has no binary.
    if (!grid->fault && launch->kernel->binary) write_counts(launch, &counts, tallies, count);
    for (size_t i = 0; i < count; i++) {
        table_clear(&tallies[i]->atomics);
        free(tallies[i]);
    }
    free(tallies);
}

__attribute__((constructor(101))) static void start_counting(void) {
    machine_is_observed = true;
    machine_observer = (MachineObserver){.takes_workers = true,
                                         .block_runs = block_runs,
                                         .block_ends = block_ends,
                                         .knows_access = knows_access,
.accessing = accessing,
                                         .loop_turns = loop_turns,
                                         .barrier_reached = barrier_reached,
                                         .barrier_opens = barrier_opens,
                                         .call_reached = call_reached};
    runtime_observer.launch_ends = launch_ends;
}
