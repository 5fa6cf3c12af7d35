// A block's barriers. As in the hardware they count warps, and a warp arrives when all its lanes
// have come to one or have exited.
#include "ops.h"

enum { COUNTS = 1, ALL_HOLD, ANY_HOLDS };

// The barrier's number, its count of threads and its predicate follow any result.
static const Slot *operands_of(const Op *op) {
    return op->slots + op->instruction->result_count;
}

static uint64_t operand(Warp *warp, const Path *path, unsigned which, unsigned lane) {
    warp->banks[FRAME_BANK] = path->frame->registers;
    return value_of(warp, operands_of(path->op)[which], lane);
}

static unsigned last_operand(const Op *op) {
    return op->instruction->operand_count - op->instruction->result_count - 1;
}

static void reduce(Block *block, uint32_t warps) {
    unsigned threads = 0;
    unsigned truths = 0;
    for (int pass = 0; pass < 2; pass++) {
        EACH_LANE(index, warps) {
            Warp *warp = &block->warps[index];
            for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
                const Op *op = path->op;
                EACH_LANE(lane, op->variant ? path->lanes : 0) {
                    bool holds = operand(warp, path, last_operand(op), lane);
                    threads += pass == 0;
                    truths += pass == 0 && holds;
                    unsigned result = op->variant == COUNTS     ? truths
                                      : op->variant == ALL_HOLD ? truths == threads
                                                                : truths > 0;
                    if (pass == 1) set_value(warp, op->slots[0], lane, result);
                }
            }
        }
    }
}

static void open_if_complete(Block *block, Barrier *barrier) {
    if (barrier->expected ? barrier->arrivals < barrier->expected : barrier->waiting != block->live)
        return;
    if (barrier->waiting)
        TELL(barrier_opens, block, barrier->waiting, barrier->waiting == block->live);
    if (barrier->reduces) reduce(block, barrier->waiting);
    EACH_LANE(index, barrier->waiting) {
        Warp *warp = &block->warps[index];
        for (Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            path->op++;
            path->wait = READY;
        }
        warp->at_barrier = 0;
    }
    block->ready |= barrier->waiting;
    *barrier = (Barrier){0};
}

static inline Barrier *arrive(Warp *warp, const Path *path) {
    const Op *op = path->op;
    unsigned lane = first_lane(path->lanes);
    Barrier *barrier = warp->block->barriers;
    if (!(op->flags & IS_PLAIN_BARRIER)) {
        barrier += operand(warp, path, 0, lane) % BARRIERS;
        barrier->expected =
            op->flags & COUNTS_THREADS ? (uint32_t)operand(warp, path, 1, lane) / WARP : 0;
        barrier->reduces |= op->variant != 0;
    }
    barrier->arrivals++;
    return barrier;
}

void settle_barriers(Warp *warp) {
    Block *block = warp->block;
    if (warp->live) {
        Barrier *barrier = arrive(warp, &warp->paths[0]);
        barrier->waiting |= 1u << warp->index;
        if (barrier->expected || barrier->waiting == block->live) open_if_complete(block, barrier);
        return;
    }
    block->live &= ~(1u << warp->index);
    if (!block->live || block->ready & block->live) return; // A later warp will look.
    for (Barrier *barrier = block->barriers; barrier < block->barriers + BARRIERS; barrier++) {
        if (barrier->waiting) open_if_complete(block, barrier);
    }
}

static const Op *wait(const Op *op, Warp *warp) {
    warp->op = op;
    TELL(barrier_reached, warp);
    warp->at_barrier |= warp->lanes;
    if (!warp->path_count) { // As is usual.
        warp->paths[warp->path_count++] = (Path){op, warp->frame, warp->lanes, AT_BARRIER};
        return PAUSE;
    }
    return pause_at(warp, op, AT_BARRIER);
}

// To a tool, this publishes what the warp has done, as a fence would.
static const Op *pass(const Op *op, Warp *warp) {
    warp->op = op;
    TELL(fence, warp, false);
    if (warp->lanes >> first_lane(warp->live) & 1)
        open_if_complete(warp->block, arrive(warp, &(Path){op, warp->frame, warp->lanes, READY}));
    return op + 1;
}

static bool bind_barrier(Linker *linker, Op *op) {
    (void)linker;
    op->variant = variant_among(op, "popc and or");
    if (last_operand(op) > (op->variant != 0)) op->flags |= COUNTS_THREADS;
    const Operand *number = op->instruction->operands;
    if (last_operand(op) == 0 && number->kind == IMMEDIATE && number->value == 0)
        op->flags |= IS_PLAIN_BARRIER;
    op->run = has_part(op->instruction->name, "arrive") ? pass : wait;
    return true;
}

#define MODIFIERS "cta aligned sync arrive red popc and or"

const Opcode BARRIER_OPCODES[] = {
    {"bar", ONE(U32) | ONE(PRED), MODIFIERS, NULL, bind_barrier, MAY_PAUSE, NULL},
    {"barrier", ONE(U32) | ONE(PRED), MODIFIERS, NULL, bind_barrier, MAY_PAUSE, NULL},
    {0}};
