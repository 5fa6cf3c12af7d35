// Whom a race is laid to, and what would have ordered it.
#include "order.h"
#include "races.h"

// A race is reported at its read, or else at its atomic.
static int share_of_blame(const Site *site) {
    return !writes(site->action) ? 2 : site->action >= BLOCK_ATOMIC;
}

static Cause cause_of(const Touch *touch, const Party *rival) {
    const CheckedLaunch *launch = touch->thread.block->launch;
    if (!rival->launch) return RACE_OF_STREAMS;
    if (rival->launch != launch)
        return rival->role == AS_PARENT ? RACE_WITH_PARENT : RACE_OF_CHILDREN;
    if (is_shared(touch->region))
        return rival->rank / WARP == touch->thread.rank / WARP ? SHARED_RACE_IN_WARP
                                                               : SHARED_RACE_IN_BLOCK;
    return rival->block == touch->thread.block->number ? RACE_IN_BLOCK : RACE_OF_BLOCKS;
}

static Party party_behind(const Touch *touch, Cell cell) {
    const CheckedLaunch *launch = touch->thread.block->launch;
    Time time = time_of(cell);
    const CheckedLaunch *relative = relative_at(launch, time);
    Action action = site_of_cell(cell)->action;
    if (!relative && time < launch->start)
        return (Party){.launch_site = launch_site_at(time), .action = action};
    Role role = !relative ? NO_ROLE : branch_from(launch, relative) ? AS_PARENT : AS_OTHER_CHILD;
    return (Party){relative ? relative : launch, block_at(time), rank_of(cell), role, NULL, action};
}

// Races come to light in the order in which warps happen to run. Those between the same two
// barriers share one place in the output, where they go in the order of the program.
static void put_in_program_order(Finding *race, const CheckedBlock *block) {
    for (const Finding *other = race->next; other; other = other->next) {
        if (kind_of(other->cause) == kind_of(race->cause) &&
            other->order >= block->order_at_barrier && other->order < race->order) {
            race->order = other->order;
        }
    }
}

void report_race(const Touch *touch, Cell rival) {
    const CheckedLaunch *launch = touch->thread.block->launch;
    Site *theirs = site_of_cell(rival);
    Site *ours = touch->site;
    theirs->excused |= writes(ours->action);
    bool is_of_family = time_of(rival) >= launch->start || relative_at(launch, time_of(rival));
    bool at_theirs = is_of_family && share_of_blame(theirs) > share_of_blame(ours);
    Site *first = at_theirs ? theirs : ours;
    Site *second = at_theirs ? ours : theirs;
    bool may_seed = is_of_family && first->action == READ && second->action >= BLOCK_ATOMIC;
    Kind kind = is_shared(touch->region) ? SHARED_RACE : GLOBAL_RACE;
    if (may_seed ? first->races_an_atomic : is_reported(first, kind)) return;
    first->races_an_atomic |= may_seed;

    Party us = party_of(touch->thread, ours->action);
    Party them = party_behind(touch, rival);
    if (them.role) us.role = AS_CHILD;
    Finding *race = (may_seed ? report_again : report)((Finding){
        cause_of(touch, &them), first, second, .party = at_theirs ? them : us,
        .other = at_theirs ? us : them, .region = touch->region, .address = touch->address,
        .element = touch->element, .unless = may_seed ? &first->seeds_atomic : NULL,
        .leader = them.role ? 0 : first->leader + 1});
    if (!them.role) put_in_program_order(race, touch->thread.block);
}
