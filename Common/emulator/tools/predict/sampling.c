// Decides which launches are sampled, and which of their blocks.
#include "machine/schedule.h"
#include "predict.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum { SAMPLED_WARPS = 1024, LATER_SAMPLED_WARPS = 128, MOST_SAMPLED = 256, FREE_LAUNCHES = 4 };
// What a launch's traces may take, and where only samples run, all their instructions.
// What the traces of one SM's warps may take together.
enum { WAVE_EFFORT = 800 << 10 };
enum { MOST_EFFORT = 600 << 10, MOST_INSTRUCTIONS = 6 << 20 };

// A kernel's launches since they were last forgotten.
typedef struct History {
    Code code;
    uint64_t era, launches, next_due;
    Launch last;
    Totals last_totals;
    Estimate estimate;
} History;

typedef struct Known {
    unsigned uses;
    Estimate estimate;
} Known;

typedef struct Rehearsed {
    Sample **samples; // By launch; null where it was not sampled.
    size_t count;
} Rehearsed;

static Plan plan;
static Table histories, rehearsals, known_launches;
static uint64_t era = 1;
// Some blocks have not run, so memory does not hold what it should.
static bool has_skipped;
static MachineObserver inner;

// The running launch.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static History *history;
static Known *known;
static Sample *sample;
static uint64_t strata, turn, blocks_run;
static double effort, instructions;
static uint64_t most_effort; // Of one warp.

static void *entry_in(Table *table, uint64_t key, size_t bytes) {
    Entry *entry = table_add(table, key | 1);
    if (!entry->pointer) entry->pointer = new_array(1, bytes);
    return entry->pointer;
}

void forget_launches(bool even_equal_ones) {
    era++;
    if (!even_equal_ones) return;
    EACH_ENTRY(entry, &known_launches) free(entry->pointer);
    table_clear(&known_launches);
}

// That of no kernel counts those of all.
static Rehearsed *rehearsed(const Kernel *kernel) {
    return entry_in(&rehearsals, mix((uintptr_t)plan.rehearsal, (uintptr_t)kernel),
                    sizeof(Rehearsed));
}

// One block of each stratum is sampled, at a place that does not repeat with the grid's rows.
static uint64_t block_of_stratum(uint64_t stratum, uint64_t blocks) {
    uint64_t first = (stratum * blocks + strata - 1) / strata;
    uint64_t end = ((stratum + 1) * blocks + strata - 1) / strata;
    return first + mix(stratum, blocks) % (end - first);
}

static bool is_in_sample(uint64_t number, uint64_t blocks) {
    return number == block_of_stratum(number * strata / blocks, blocks);
}

// The strata come in an order that is spread over the grid wherever it stops. Then comes block 0,
// and the rest if they are few and a later kernel may be steered by their results.
static uint64_t next_sampled(const Grid *grid) {
    enum { GOLDEN_STEP = 159 };
    if (!sample) return grid->blocks;
    bool may_finish =
        !has_skipped && rehearsed(NULL)->count &&
        instructions * (double)grid->blocks <= MOST_INSTRUCTIONS * (double)sample->count;
    while (turn < MOST_SAMPLED &&
           (may_finish || (effort < MOST_EFFORT && instructions < MOST_INSTRUCTIONS))) {
        uint64_t place = (MOST_SAMPLED / 2 + turn++ * GOLDEN_STEP) % MOST_SAMPLED * strata;
        if (place % MOST_SAMPLED < strata)
            return block_of_stratum(place / MOST_SAMPLED, grid->blocks);
    }
    if (turn < MOST_SAMPLED) turn = MOST_SAMPLED;
    uint64_t end =
        may_finish ? grid->blocks : history->code.is_steered && instructions < MOST_INSTRUCTIONS;
    while (turn - MOST_SAMPLED < end) {
        uint64_t number = turn++ - MOST_SAMPLED;
        if (!is_in_sample(number, grid->blocks)) return number;
    }
    return grid->blocks;
}

// Long blocks use up the effort, and fewer are then traced, still evenly spread.
static bool is_traced(const Block *block) {
    if (!sample) return false;
    if (!is_in_sample(block->number, block->grid->blocks))
        return block->number == 0 && history->code.is_steered;
    if (plan.growth) return true;
    pthread_mutex_lock(&lock);
    bool is_affordable =
        effort <= MOST_EFFORT * (double)block->number / (double)block->grid->blocks;
    pthread_mutex_unlock(&lock);
    return is_affordable;
}

static void block_runs(Block *block) {
    if (inner.block_runs) inner.block_runs(block);
    if (block->has_waited) return;
    block->sampled = is_traced(block) ? NEW(BlockTrace) : NULL;
    if (block->sampled) ((BlockTrace *)block->sampled)->most_effort = most_effort;
    block->is_watched = block->sampled || inner.block_runs;
}

static void block_ends(Block *block) {
    if (inner.block_ends) inner.block_ends(block);
    BlockTrace *trace = block->sampled;
    if (plan.growth) blocks_run++;
    if (!trace) return;
    trace->number = block->number;
    end_trace(trace, block->warp_count);
    pthread_mutex_lock(&lock);
    if (is_in_sample(block->number, block->grid->blocks)) {
        *PUSH(sample->traces, sample->count) = trace;
        effort += trace->effort;
        instructions += trace->instructions;
    } else {
        sample->first = trace;
    }
    pthread_mutex_unlock(&lock);
}

static void stretch_runs(const Warp *warp) {
    if (inner.stretch_runs) inner.stretch_runs(warp);
    if (warp->block->sampled) trace_stretch(&history->code, warp->block->sampled, warp);
}

static void barrier_reached(const Warp *warp) {
    if (inner.barrier_reached) inner.barrier_reached(warp);
    if (warp->block->sampled) trace_barrier(&history->code, warp->block->sampled, warp);
}

static bool knows_access(const Warp *warp) {
    if (warp->block->sampled && wants_access(&history->code, warp->block->sampled, warp))
        return false;
    return !inner.knows_access || inner.knows_access(warp);
}

static void accessing(Access *access) {
    if (inner.accessing) inner.accessing(access);
    BlockTrace *trace = access->warp->block->sampled;
    if (trace) trace_access(&history->code, trace, access);
}

void start_sampling(void) {
    inner = machine_observer;
    machine_observer.wants_hardware_loops = true;
    machine_observer.block_runs = block_runs;
    machine_observer.block_ends = block_ends;
    machine_observer.stretch_runs = stretch_runs;
    machine_observer.barrier_reached = barrier_reached;
    machine_observer.knows_access = knows_access;
    machine_observer.accessing = accessing;
}

void follow_plan(Plan next) {
    plan = next;
    has_skipped = false;
    forget_launches(true);
    if (plan.growth) inner = (MachineObserver){0};
    machine_observer.next_block = plan.growth ? next_sampled : NULL;
}

static History *history_of(const Kernel *kernel) {
    History *own = entry_in(&histories, (uintptr_t)kernel, sizeof(History));
    if (!own->code.traits) {
        read_machine_code(kernel, &own->code);
        find_landmarks(kernel->program, &own->code);
        find_steering(kernel->program, &own->code);
    }
    if (own->era != era) own->launches = own->next_due = 0;
    own->era = era;
    return own;
}

static bool have_same_blocks(const Launch *one, const Launch *other) {
    return one->block.x == other->block.x && one->block.y == other->block.y &&
           one->block.z == other->block.z && one->dynamic_shared == other->dynamic_shared;
}

// Of very many launches, ever fewer are sampled. The same launch is, with a cold and a warm L2.
static bool is_due(const Launch *launch) {
    uint64_t key = mix(mix(product_of(launch->grid), launch->grid.x), (uintptr_t)launch->kernel);
    key = mix(mix(mix(key, product_of(launch->block)), launch->block.x), launch->dynamic_shared);
    known = entry_in(&known_launches,
                     text_key(launch->arguments, launch->kernel->function->argument_bytes, key),
                     sizeof(Known));
    unsigned uses = ++known->uses;
    bool repeats = uses > 2 && !(history->code.is_steered && (uses & (uses - 1)) == 0);
    if (repeats && known->estimate.code) return false;
    double change = (double)product_of(launch->grid) / (double)product_of(history->last.grid);
    return history->launches < FREE_LAUNCHES || history->launches >= history->next_due ||
           change < 0.7 || change > 1.4 || !have_same_blocks(launch, &history->last);
}

static bool is_rehearsal(void) {
    return plan.rehearsal && !plan.growth;
}

static bool needs_rehearsal(void) {
    return plan.growth && history->code.is_steered && (has_skipped || history->code.polls);
}

void begin_launch(const Launch *launch, const Grid *grid) {
    sample = NULL;
    blocks_run = 0;
    history = plan.is_on && !launch->child ? history_of(launch->kernel) : NULL;
    if (!history || !history->code.words) return;
    if (!is_due(launch)) return;
    history->next_due = history->launches + 1 + history->launches / 3;
    known->estimate.code = NULL;
    history->last = *launch;
    history->estimate.code = NULL;
    if (needs_rehearsal() || (is_rehearsal() && !history->code.is_steered)) return;
    sample = NEW(Sample);
    *sample = (Sample){&history->code, (grid->threads + WARP - 1) / WARP, .blocks = grid->blocks};
    strata = (history->launches > 1 ? LATER_SAMPLED_WARPS : SAMPLED_WARPS) / sample->warps;
    if (strata > MOST_SAMPLED) strata = MOST_SAMPLED;
    if (strata > grid->blocks) strata = grid->blocks;
    uint64_t each = (grid->blocks - 1) / (uint64_t)emulated_card()->sms + 1;
    uint64_t resident = (uint64_t)(resident_limit(launch) / multiprocessors);
    most_effort = WAVE_EFFORT / sample->warps / (resident && resident < each ? resident : each);
    turn = 0;
    effort = instructions = 0;
}

static int by_number(const void *one, const void *other) {
    return (*(BlockTrace *const *)one)->number > (*(BlockTrace *const *)other)->number ? 1 : -1;
}

static void complete_sample(void) {
    qsort(sample->traces, sample->count, sizeof(BlockTrace *), by_number);
    for (size_t i = 0; i < sample->count + (sample->first != NULL); i++) {
        BlockTrace *trace = i < sample->count ? sample->traces[i] : sample->first;
        for (unsigned k = 0; k < sample->warps; k++) plot_course(sample->code, &trace->warps[k]);
    }
    gather_regions(sample);
}

// The rehearsal's launch of the same number, or the last before it.
static Sample *understudy(const Launch *launch) {
    const Rehearsed *kept = rehearsed(launch->kernel);
    for (size_t i = kept->count < history->launches + 1 ? kept->count : history->launches + 1;
         i-- > 0;) {
        if (kept->samples[i]) return kept->samples[i];
    }
    return NULL;
}

static Estimate from_last(const Launch *launch, Totals totals) {
    Estimate estimate = history->estimate;
    double ratio = totals.instructions && history->last_totals.instructions
                       ? totals.instructions / history->last_totals.instructions
                       : (double)product_of(launch->grid) / (double)product_of(history->last.grid);
    if (product_of(launch->grid) > (uint64_t)resident_limit(launch)) estimate.ms *= ratio;
    return estimate;
}

static Estimate estimate_of(const Launch *launch, Totals totals) {
    if (known->estimate.code) return known->estimate;
    if (history->estimate.code) return from_last(launch, totals);
    if (is_rehearsal()) {
        if (sample) complete_sample();
        bool needs_data = history->code.needs_data && !history->code.polls;
        return known->estimate = history->estimate =
                   (Estimate){.code = &history->code, .needs_data = needs_data};
    }
    Sample *used = sample ? sample : understudy(launch);
    if (!used || !used->count)
        return (Estimate){.ms = NAN,
                          .bound = "its work depends on results of blocks that did not run"};
    if (sample) complete_sample();
    if (plan.is_cold) empty_l2();
    history->last_totals = totals;
    return known->estimate = history->estimate =
               estimate_launch(used, launch,
                               (Question){sample ? 1 : plan.growth, fmax(plan.stretch, 1), totals,
                                          plan.detail, history->launches});
}

Estimate end_launch(const Launch *launch, const Grid *grid, Totals totals) {
    if (launch->child || launch->family_goes_on)
        return (Estimate){.ms = NAN, .bound = "the model does not have launches from a kernel"};
    if (!history) return (Estimate){0};
    if (!history->code.words || grid->fault)
        return (Estimate){.ms = NAN, .bound = grid->fault ? "it faults" : "it has no machine code"};
    Estimate estimate = estimate_of(launch, totals);
    has_skipped |= plan.growth && blocks_run < grid->blocks;
    history->launches++;
    if (is_rehearsal() && history->code.is_steered) {
        Rehearsed *kept = rehearsed(launch->kernel);
        if (history->launches == 1) kept->count = 0;
        *PUSH(kept->samples, kept->count) = sample;
        rehearsed(NULL)->count += !history->code.polls;
    } else if (sample) {
        free_sample(sample);
    }
    sample = NULL;
    return estimate;
}
