// Starts the counters, and hands each of a warp's doings to its worker's tally.
#include "base/arrays.h"
#include "count.h"
#include "machine/schedule.h"
#include "runtime/events.h"
#include "tools/predict/predict.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct CountedBlock {
    Lanes busy[MAX_BLOCK_THREADS / WARP]; // By warp: the lanes that have touched global memory.
    uint64_t instructions[MAX_BLOCK_THREADS / WARP];
} CountedBlock;

typedef struct Counter {
    _Alignas(64) Tally **tallies; // By the number of an op.
    size_t op_count;
    Footprint footprint;
    uint64_t threads, idle_threads, barriers, longest_warp;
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
        leave_footprint(&counter_of(warp->block)->footprint, writes, first + run->distance,
                        run->bytes);
}

static bool knows_access(const Warp *warp) {
    const Op *op = warp->op;
    if (op->space > SHARED) return true;
    Tally *tally = known_tally(counter_of(warp->block), op);
    if (!tally || tally->last.lanes != warp->lanes) return false;
    Pattern *last = &tally->last;
    uint64_t first = first_address(warp);
    if (last->cost.global_atomics || last->phase != phase_of(first) ||
        !has_spread(warp, &last->spread))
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
    // The parameters of a launch by a kernel are not the program's data.
    const Allocation *block =
        space == GLOBAL ? heap_allocation_near((void *)(uintptr_t)first) : NULL;
    if (block && block->is_internal) return;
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

// TMA asks for a line of the cache at a time, on behalf of the whole block.
static void bulk_touches(const Bulk *bulk, Action action, uint64_t address, size_t bytes) {
    enum { SECTOR = 32, LINE = 128 };
    if (space_of(address) != GLOBAL || bulk->repeats || !bytes) return;
    const Block *block = bulk->warp->block;
    CuemuCounters *cost = &tally_of(bulk->warp)->counters;
    uint64_t requests = (address + bytes - 1) / LINE - address / LINE + 1;
    uint64_t sectors = (address + bytes - 1) / SECTOR - address / SECTOR + 1;
    *(writes(action) ? &cost->global_store_requests : &cost->global_load_requests) += requests;
    *(writes(action) ? &cost->global_store_sectors : &cost->global_load_sectors) += sectors;
    cost->global_least_sectors += sectors;
    cost->global_bytes_requested += bytes;
    cost->request_lanes += WARP * requests;
    leave_footprint(&counter_of(block)->footprint, writes(action), address, bytes);
    for (unsigned i = 0; i < block->warp_count; i++)
        ((CountedBlock *)block->observed)->busy[i] = ALL_LANES;
}

static void stretch_runs(const Warp *warp) {
    Tally *tally = tally_of(warp);
    const Routine *routine = warp->frame->routine;
    for (const Op *op = warp->op;
         !tally->passes && op < routine->ops + routine->function->code_count; op++) {
        if (op > warp->op && op->flags & STARTS_STRETCH) break;
        tally->length++;
    }
    ((CountedBlock *)warp->block->observed)->instructions[warp->index] += tally->length;
    tally->passes++;
    tally->lanes += count_lanes(warp->lanes);
}

static void barrier_reached(const Warp *warp) {
    tally_of(warp)->counters.warp_barriers++;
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
    for (unsigned i = 0; i < block->warp_count; i++) {
        counter->idle_threads += count_lanes(block->warps[i].present & ~counted->busy[i]);
        if (counted->instructions[i] > counter->longest_warp)
            counter->longest_warp = counted->instructions[i];
    }
    free(block->observed);
}

// Takes the op's tally from every worker. Null if none has one.
static Tally *take_tallies(const Op *op) {
    Tally *total = NULL;
    for (Counter *counter = counters; counter < counters + MAX_WORKERS; counter++) {
        Tally *own = known_tally(counter, op);
        if (!own) continue;
        counter->tallies[op->number] = NULL;
        settle_tally(own);
        if (!total) total = own;
        if (total == own) continue;
        total->passes += own->passes;
        total->lanes += own->lanes;
        cuemu_add_counters(&total->counters, &own->counters);
        keep_worse(&total->worst, &own->worst);
        EACH_ENTRY(entry, &own->atomics)
        table_add(&total->atomics, entry->key)->value += entry->value;
        table_clear(&own->atomics);
        free(own);
    }
    return total;
}

static void add_tally(CuemuLineCounts *line, Tally *tally) {
    cuemu_add_counters(&line->counters, &tally->counters);
    keep_worse(&line->worst, &tally->worst);
    uint64_t busiest = 0;
    EACH_ENTRY(entry, &tally->atomics) busiest = entry->value > busiest ? entry->value : busiest;
    line->counters.busiest_address_atomics += busiest;
    table_clear(&tally->atomics);
    free(tally);
}

// An instruction of a library goes to the line that calls it.
static void add_routine(Sheet *sheet, const Routine *routine) {
    const Source *source = NULL;
    uint64_t passes = 0;
    uint64_t lanes = 0;
    for (const Op *op = routine->ops; op < routine->ops + routine->function->code_count; op++) {
        Tally *tally = take_tallies(op);
        if (op->flags & STARTS_STRETCH) {
            passes = tally ? tally->passes : 0;
            lanes = tally ? tally->lanes : 0;
        }
        const Source *own = tally ? tally->source : own_source(op->instruction->source);
        if (own) source = own;
        if (!passes && !tally) continue;
        CuemuLineCounts *line = line_of(sheet, source ? source : routine->function->source);
        line->counters.warp_instructions += passes;
        line->counters.active_lanes += lanes;
        if (tally) add_tally(line, tally);
    }
}

static void add_prediction(Sheet *sheet, const Launch *launch, const Grid *grid) {
    Totals totals = {0, (double)sheet->launch.longest_warp};
    for (size_t i = 0; i < sheet->launch.line_count; i++)
        totals.instructions += (double)sheet->lines[i].counters.warp_instructions;
    Estimate estimate = finish_launch(launch, grid, totals);
    sheet->launch.predicted_ms = estimate.ms;
    sheet->launch.lines_fill_card = estimate.detail == WITH_SHARES_OF_FULL_CARD;
    snprintf(sheet->launch.bound, sizeof sheet->launch.bound, "%s",
             estimate.bound ? estimate.bound : "");
    snprintf(sheet->launch.lines_bound, sizeof sheet->launch.lines_bound, "%s",
             estimate.shares ? estimate.shares_bound : "");
    for (size_t i = 0; estimate.shares && i < estimate.code->word_count; i++) {
        const Word *word = &estimate.code->words[i];
        if (!estimate.shares[i]) continue;
        CuemuLineCounts *line =
            line_of(sheet, word->source ? word->source : grid->program->kernel->source);
        line->ms += estimate.shares[i] * estimate.ms;
        if (word->role < SYNCS) line->memory_ms += estimate.shares[i] * estimate.ms;
        if (word->role == SYNCS) line->barrier_ms += estimate.shares[i] * estimate.ms;
    }
}

static void launch_ends(const Launch *launch, const Grid *grid) {
    Sheet sheet = {0};
    Footprint footprint = {0};
    for (size_t i = 0; i < grid->program->routine_count; i++)
        add_routine(&sheet, grid->program->routines[i]);
    for (Counter *counter = counters; counter < counters + MAX_WORKERS; counter++) {
        sheet.launch.threads += counter->threads;
        sheet.launch.idle_threads += counter->idle_threads;
        sheet.launch.barriers += counter->barriers;
        if (counter->longest_warp > sheet.launch.longest_warp)
            sheet.launch.longest_warp = counter->longest_warp;
        counter->threads = counter->idle_threads = counter->barriers = counter->longest_warp = 0;
        merge_footprints(&footprint, &counter->footprint);
    }
    sheet.launch.distinct_bytes = take_footprint_bytes(&footprint);
    add_prediction(&sheet, launch, grid);
    // Copies are not counted, and the kernel that makes one for a kernel has no binary.
    if (!grid->fault && launch->kernel->binary) write_counts(launch, &sheet);
    table_clear(&sheet.places);
    free(sheet.lines);
}

__attribute__((constructor(101))) static void start_counting(void) {
    multiprocessors = emulated_card()->sms; // Since some grids are sized by it.
    machine_is_observed = true;
    machine_observer = (MachineObserver){.takes_workers = true,
                                         .wants_hardware_loops = true,
                                         .block_runs = block_runs,
                                         .block_ends = block_ends,
                                         .knows_access = knows_access,
                                         .accessing = accessing,
                                         .bulk_touches = bulk_touches,
                                         .stretch_runs = stretch_runs,
                                         .barrier_reached = barrier_reached,
                                         .barrier_opens = barrier_opens};
    runtime_observer.launch_ends = launch_ends;
    predict_every_launch((Plan){.is_on = true, .detail = WITH_SHARES, .is_cold = true});
}
