// The checks of asynchronous work: cp.async, TMA, wgmma, mbarriers and clusters.
//
// The machine does such work at once. Here it leaves a mark on the memory that it touches, which
// names a channel: a thread's queue of groups, or an mbarrier. The channel lists who has waited for
// it, and when. Another access to that memory must come after one of those waits.
#pragma once

#include "../kernel_code.h"
#include "../order.h"
#include "ptx/table.h"

// A thread has learned, at one time, that the channel's work from before another is done.
typedef struct Sighting {
    Time covers, seen;
    unsigned rank;
    Lanes with; // The other lanes of its warp that have too.
} Sighting;

// An mbarrier will tell of the channel's work from before this time.
typedef struct Relay {
    Time covers;
    const struct Channel *mbarrier;
} Relay;

typedef struct Channel {
    Sighting *sightings;
    Relay *relays;
    Time *commits;
    size_t sighting_count, relay_count, commit_count;
    Cell last_work;
} Channel;

typedef struct Mark {
    Cell cell;
    const Channel *channel;
} Mark;

enum { PIECE = 16, READERS = 4 };

typedef struct Piece {
    Mark writes[PIECE / 4]; // By word.
    Mark reads[READERS];
} Piece;

// For each warp of the cluster, the time before which its accesses are known to be done. The last
// entry is a WarpOrder's `acquired`.
typedef Time *Clock;

typedef struct Mbarrier {
    Channel channel;
    Cell made;
    Clock gathered, ended; // By all arrivals so far, and by those up to the last phase's end.
    Time phase_end;
    Lanes seen_by[WARP]; // By warp: those who have waited for that phase.
} Mbarrier;

// A thread's channels. The last is for the global memory that bulk loads read.
typedef enum Queue { COPIES, BULK_READS, BULK_WRITES, BULK_LOADS, QUEUES } Queue;

typedef struct AsyncWarp {
    Clock clock;
    Channel queues[WARP][QUEUES];
    Time proxy_fence;
    unsigned proxy_fencer;
    // Of wgmma. A wait by any warp of the warpgroup is a sighting for all four.
    Channel products;
    Time products_fenced, products_done;
    Site *last_product;
    Table stamps;
} AsyncWarp;

typedef struct AsyncBlock {
    const Block *block;
    Time start;
    AsyncWarp *warps;
    Piece *pieces;
    size_t warp_count, piece_count, width; // The last is that of a clock.
    Table mbarriers;                       // By address.
    Clock passed;                          // By bar.arrive.
    // Of the cluster's barrier, in its first block.
    Clock gathered, opened;
    Time first_arrival, earlier_arrival;
    Region *aliases; // Its variables, at the addresses that the cluster has for them.
    bool has_global_work;
} AsyncBlock;

static inline AsyncBlock *async_of(const Block *block) {
    return ((const CheckedBlock *)block->observed)->async;
}

static inline AsyncWarp *async_warp(const Warp *warp) {
    return &async_of(warp->block)->warps[warp->index];
}

static inline Channel *queue_of(const AsyncBlock *block, unsigned rank, Queue queue) {
    return &block->warps[rank / WARP].queues[rank % WARP][queue];
}

// clocks.c
Clock new_clock(const AsyncBlock *block);
void release_into(Clock clock, const Warp *warp);
void acquire_from(const Time *clock, const Warp *warp);
void clocks_meet(const Block *block, uint32_t warps, bool is_whole_block);
void clocks_fence(const Warp *warp, bool device_wide);
void follow_cluster_barrier(const Warp *warp, Sync sync);

// channels.c
typedef enum Knowledge { KNOWS_IT_DONE, OTHERS_KNOW, NONE_KNOWS } Knowledge;
// Of work that began at this time.
Knowledge knowledge_of(Thread thread, const Channel *channel, Time time);
void add_relay(Channel *channel, const Channel *mbarrier);
void clear_channel(Channel *channel);
void follow_groups(const Warp *warp, Lanes lanes, Sync sync, uint64_t spared);

// mbarriers.c. Null, after a report, if the lane has no mbarrier there.
Mbarrier *mbarrier_at(const Warp *warp, unsigned lane, uint64_t address);
void follow_mbarrier(const Warp *warp, Lanes lanes, Sync sync, uint64_t address);
// For an address in the shared memory of another block.
void vet_neighbour(const Warp *warp, unsigned lane, uint64_t address);

// marks.c. Before and after the other tests of an access.
void vet_marks(const Access *access);
void mark_copy(const Access *access);
void mark_bulk(const Bulk *bulk, Action action, uint64_t address, size_t bytes);
void mark_factors(const GroupProduct *product);
void vet_unfinished(const Block *block);

// sums.c
void follow_sums(const Warp *warp);
void forget_stack(const Warp *warp);
void vet_sums(const GroupProduct *product);
