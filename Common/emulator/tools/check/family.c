// Ordering between a parent and its children, and among those. A child comes after what its
// launching thread had done or waited for, and after the earlier grids of its stream with all their
// descendants. A tail launch comes after all of its parent. Nothing in a parent comes after a
// child.
#include "findings.h"
#include "order.h"
#include "ptx/table.h"

#include <stdlib.h>
#include <string.h>

// The launches into a stream before a time.
typedef struct Awaited {
    Handle stream;
    Time before;
} Awaited;

// Never changed once it is made, so members share it.
typedef struct Waits {
    size_t count;
    Awaited items[];
} Waits;

static CheckedLaunch **members; // Those that have begun, in that order.
static size_t member_count;
static Table waits_by_handle; // Of streams and of events.
static void **owned;          // Freed when the next family begins.
static size_t owned_count;

static void *new_in_family(size_t bytes) {
    void *memory = new_array(1, bytes);
    return *PUSH(owned, owned_count) = memory;
}

static Time later(Time one, Time other) {
    return one > other ? one : other;
}

CheckedLaunch *begin_member(const Launch *launch) {
    CheckedLaunch *member = launch->child ? launch->child->observed : NULL;
    if (!member) {
        while (owned_count > 0) free(owned[--owned_count]);
        member_count = 0;
        table_clear(&waits_by_handle);
        member = new_in_family(sizeof *member);
        member->follows_all = true;
        member->site = launch->origin;
    }
    member->launch = *launch;
    member->start = tick();
    member->settled = settled_time();
    return *PUSH(members, member_count) = member;
}

const CheckedLaunch *relative_at(const CheckedLaunch *launch, Time time) {
    if (!launch->parent || time < members[0]->start || time >= launch->start) return NULL;
    size_t low = 0;
    size_t high = member_count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(time < members[middle]->start ? &high : &low) = middle;
    }
    return members[low];
}

static const CheckedLaunch *ancestor_at(const CheckedLaunch *member, size_t depth) {
    while (member->depth > depth) member = member->parent;
    return member;
}

const CheckedLaunch *branch_from(const CheckedLaunch *launch, const CheckedLaunch *ancestor) {
    const CheckedLaunch *branch = ancestor_at(launch, ancestor->depth + 1);
    return branch->parent == ancestor ? branch : NULL;
}

static bool precedes_launch(const Birth *birth, Time time, unsigned rank) {
    if (time < birth->grid_barrier) return true;
    if (time >= birth->time || block_at(time) != birth->block) return false;
    return rank == birth->rank || time < birth->barrier ||
           (rank / WARP == birth->rank / WARP && time < birth->lanes_seen[rank % WARP]);
}

static bool precedes_sibling(const CheckedLaunch *earlier, const CheckedLaunch *member) {
    if (!member->stream || member->stream == earlier->stream) return true;
    for (size_t i = 0; member->waits && i < member->waits->count; i++) {
        const Awaited *wait = &member->waits->items[i];
        if (wait->stream == earlier->stream) return earlier->birth.time < wait->before;
    }
    return false;
}

// Between grids, acquiring any release that was made after the access is taken to be enough.
bool relative_is_ordered(Thread thread, const CheckedLaunch *relative, Time time, unsigned rank) {
    const CheckedLaunch *own = thread.block->launch;
    Time acquired = later(own->acquired, order_of(thread)->acquired[thread.rank % WARP]);
    if (own->follows_all || time < acquired) return true;
    const CheckedLaunch *branch = branch_from(own, relative);
    if (branch) return !branch->stream || precedes_launch(&branch->birth, time, rank);
    own = ancestor_at(own, relative->depth);
    relative = ancestor_at(relative, own->depth);
    while (own->parent != relative->parent) {
        own = own->parent;
        relative = relative->parent;
    }
    return precedes_sibling(relative, own);
}

static const Waits *waits_of(Handle handle) {
    return table_pointer(&waits_by_handle, handle);
}

// The parameters' types are unknown here, so every aligned word of them is tried as a pointer.
static bool child_is_unsound(const Child *child) {
    const Launch *launch = &child->launch;
    Thread thread = thread_of(child->warp, child->lane);
    for (size_t i = 0; i + sizeof(uint64_t) <= launch->kernel->function->argument_bytes;
         i += sizeof(uint64_t)) {
        uint64_t pointer = 0;
        memcpy(&pointer, (const char *)launch->arguments + i, sizeof pointer);
        Space space = space_of(pointer);
        if (space == GLOBAL || !place_of(child->warp, child->lane, pointer, 1)) continue;
        report((Finding){space == SHARED ? CHILD_GETS_SHARED : CHILD_GETS_LOCAL,
                         site_of(child->warp), .party = party_of(thread, READ),
                         .name = launch->kernel->name,
                         .region = space == SHARED ? shared_near(thread.block, pointer) : NULL});
        return true;
    }
    return false;
}

static void child_launched(Child *child) {
    Thread thread = thread_of(child->warp, child->lane);
    CheckedLaunch *parent = thread.block->launch;
    order_of(thread)->last_sync[child->lane] = tick();
    CheckedLaunch *member = child->observed = new_in_family(sizeof *member);
    *member = (CheckedLaunch){.site = site_of(child->warp),
                              .parent = parent,
                              .depth = parent->depth + 1,
                              .birth = {.time = now(),
                                        .barrier = thread.block->barrier,
                                        .grid_barrier = parent->grid_barrier,
                                        .block = thread.block->number,
                                        .rank = thread.rank},
                              .stream = child->stream,
                              .waits = child->stream ? waits_of(child->stream) : NULL,
                              .acquired =
                                  later(parent->acquired, order_of(thread)->acquired[child->lane]),
                              .follows_all = parent->follows_all && !child->stream};
    for (unsigned lane = 0; lane < WARP; lane++)
        member->birth.lanes_seen[lane] = lane_seen(thread, lane);
    parent->progress++;
}

static void add_wait(Waits *waits, Awaited wait) {
    Awaited *item = waits->items;
    while (item < waits->items + waits->count && item->stream != wait.stream) item++;
    waits->count += item == waits->items + waits->count;
    *item = (Awaited){wait.stream, later(item->before, wait.before)};
}

static void child_event(Handle event, Handle stream, bool records) {
    const Waits *own = waits_of(stream);
    const Waits *other = records ? NULL : waits_of(event);
    size_t most = (own ? own->count : 0) + (other ? other->count : 1);
    Waits *waits = new_in_family(sizeof *waits + most * sizeof(Awaited));
    for (size_t i = 0; own && i < own->count; i++) waits->items[waits->count++] = own->items[i];
    for (size_t i = 0; other && i < other->count; i++) add_wait(waits, other->items[i]);
    if (records) add_wait(waits, (Awaited){stream, tick()});
    table_add(&waits_by_handle, records ? event : stream)->pointer = waits;
}

void watch_families(RuntimeObserver *observer) {
    observer->child_is_unsound = child_is_unsound;
    observer->child_launched = child_launched;
    observer->child_event = child_event;
}
