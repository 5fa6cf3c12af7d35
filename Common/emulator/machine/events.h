// What the machine tells a tool, once for a whole warp. The warp's `op`, `frame` and `lanes` say
// where it is and who takes part.
#pragma once

#include "state.h"

typedef struct Access {
    _Alignas(32) uint64_t addresses[WARP]; // Generic ones.
    const Warp *warp;
    Lanes lanes;
    Action action;
    unsigned bytes; // Also the alignment that a GPU demands.
} Access;

// A call that lanes of a warp make together, such as a shuffle.
typedef struct Meeting {
    Warp *warp;
    const Op *op; // That of one of the lanes.
    Lanes lanes;
    const uint32_t *masks, *operands[3];
    const uint64_t *wide; // In place of the first operand, if it has 64 bits.
    Lanes votes;          // Or if it is a predicate.
    Lanes truths;         // The results.
    uint32_t results[WARP];
} Meeting;

typedef enum MatrixFault {
    LANES_MISSING,
    TILES_DIFFER,
    TILE_MISALIGNED,
    ROWS_MISALIGNED
} MatrixFault;
// A clause that says what the warp does.
const char *describe_matrix_fault(MatrixFault fault);

// One lane's copy by TMA, on its way to one block; or its st.async or red.async.
typedef struct Bulk {
    const Warp *warp;
    unsigned lane;
    uint64_t to, from; // Generic addresses; for a tensor, its start. The second is 0 for registers.
    uint64_t barrier;  // The mbarrier that counts its bytes; 0 if it goes into a bulk group.
    size_t bytes, element; // The second is 1 unless it moves a tensor or values.
    bool repeats;          // It is a multicast that another block has had already.
} Bulk;

// A warp's 16 rows of a wgmma.
typedef struct GroupProduct {
    const Warp *warp;
    Type type; // Of A.
    unsigned columns, depth;
    bool adds;
    unsigned sums; // The first of the operands that it adds to.
    // Where in shared memory it reads pieces of 16 bytes: A's, if any, and then B's.
    const uint32_t *pieces;
    unsigned a_pieces, piece_count;
} GroupProduct;

// What orders asynchronous work.
typedef enum Sync {
    // These come with the generic address of an mbarrier.
    MBARRIER_MADE,
    THREAD_ARRIVES,
    BYTES_COUNTED, // By expect_tx or complete_tx alone.
    BYTES_ARRIVE,  // Those of the lane's last Bulk.
    COPIES_ARRIVE, // The lane's earlier cp.async copies.
    PHASE_ENDS,
    PHASE_SEEN,
    CLUSTER_REACHED,
    CLUSTER_OPENS,
    CLUSTER_SEEN,
    PROXY_FENCED,
    PRODUCTS_FENCED,
    COPIES_COMMITTED,
    BULKS_COMMITTED,
    PRODUCTS_COMMITTED,
    // These come with the number of the latest groups that are not waited for.
    COPIES_AWAITED,
    BULKS_AWAITED,
    BULK_READS_AWAITED,
    PRODUCTS_AWAITED
} Sync;

struct Texture;

// Any of these may be null.
typedef struct MachineObserver {
    // Without it, one worker runs every block, in the same order each time.
    bool takes_workers;
    // Whether variables in shared memory lie far apart.
    bool wants_margins;
    // Whether lanes must go through loops in the company that they have on a GPU.
    bool wants_hardware_loops;
    // Whether matrix products leave their sums as they are. It may be set between launches.
    bool spares_products;

    // May change a function whose code is in order, but not yet simplified.
    void (*prepares)(Function *function);

    // Only the blocks that it names run, each with its whole cluster, on one worker, until it gives
    // the number of blocks. It may be set between launches.
    uint64_t (*next_block)(const Grid *grid);
    // At a block's start and after each pause.
    void (*block_runs)(Block *block);
    // When its whole cluster has ended.
    void (*block_ends)(Block *block);
    // At the first of some ops that the same lanes run through, up to the next with STARTS_STRETCH.
    void (*stretch_runs)(const Warp *warp);
    void (*lanes_exit)(const Warp *warp);
    // In the new frame, before its first op.
    void (*enters)(const Warp *warp);
    // Before an op that has been given to watch_op, and before its guard is looked at.
    void (*op_runs)(const Warp *warp);

    // True if the tool knows enough of the warp's access without `accessing`, which is slower.
    bool (*knows_access)(const Warp *warp);
    void (*accessing)(Access *access);
    // After an access that writes.
    void (*stored)(const Access *access);
    void (*fence)(const Warp *warp, bool device_wide);
    // At the end of a turn. True makes the lanes give way to others.
    bool (*loop_turns)(const Warp *warp);

    void (*barrier_reached)(const Warp *warp);
    // `warps` have a bit each, and still wait.
    void (*barrier_opens)(const Block *block, uint32_t warps, bool is_whole_block);
    // No warp can go on, and this one waits at a barrier.
    void (*barrier_deadlock)(const Warp *warp);
    void (*call_reached)(const Warp *warp, const uint32_t *masks);
    void (*call_completes)(const Meeting *meeting);
    // May replace the value that a shuffle gets from a lane that takes no part.
    void (*shuffle_undefined)(const Meeting *meeting, unsigned lane, unsigned source,
                              uint32_t *value);
    // With these two, the launch goes on after the fault.
    void (*call_deadlock)(const Warp *warp, unsigned lane, Lanes absent);
    void (*matrix_fault)(const Warp *warp, MatrixFault fault);

    // A copy is followed by each range that it reads or writes, and then by any BYTES_ARRIVE.
    void (*bulk_starts)(const Bulk *bulk);
    void (*bulk_touches)(const Bulk *bulk, Action action, uint64_t address, size_t bytes);
    void (*product_starts)(const GroupProduct *product);
    void (*syncs)(const Warp *warp, Lanes lanes, Sync sync, uint64_t value);
    // Before a fault, of which the clause says the cause. TRAPPED is for an endless wait.
    void (*misuses)(const Warp *warp, unsigned lane, Fault fault, const char *clause);

    // The lane's texture or surface has been destroyed, or its handle names none and this is null.
    void (*object_is_gone)(const Warp *warp, unsigned lane, const struct Texture *object);
    // Before the fault, for a place that is misaligned or outside.
    void (*surface_missed)(const Warp *warp, unsigned lane, const struct Texture *surface,
                           const int *place, unsigned bytes);

    void (*divides_by_zero)(const Warp *warp, unsigned lane);
    // Before the launch ends with a fault. For some, one of the next two comes first.
    void (*faults)(const Warp *warp, Fault fault);
    void (*stack_overflows)(const Warp *warp);
    void (*calls_nothing)(const Warp *warp);
} MachineObserver;

// Set before the first program is linked, or never.
extern MachineObserver machine_observer;
extern bool machine_is_observed;

#define TELL(event, ...)                                                                           \
    do {                                                                                           \
        if (machine_observer.event) machine_observer.event(__VA_ARGS__);                           \
    } while (0)

// ops/decode.c. It may be called while the op runs, but not beside `stretch_runs`.
void watch_op(Op *op);

// How far each running lane's address is from the first one's, in the op's own width.
typedef union Spread {
    _Alignas(32) uint64_t wide[WARP];
    uint32_t narrow[WARP];
} Spread;

// vectors/addresses.c. These are for the access of the warp's own op.
uint64_t first_address(const Warp *warp);
void keep_spread(const Warp *warp, Spread *spread);
bool has_spread(const Warp *warp, const Spread *spread);

// Whether two lanes of a store write the same value.
bool lanes_store_alike(const Access *access, unsigned lane, unsigned other);
