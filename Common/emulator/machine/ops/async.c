// Copies from global to shared memory that a thread does not wait for. They happen at once.
#include "machine/memory.h"
#include "ops.h"

#include <string.h>

enum { LARGEST_COPY = 16 };

static void take_addresses(const Op *op, Warp *warp, unsigned which, Space space, Access *access) {
    Op like = {
        .instruction = op->instruction, .slots = op->slots, .address = which, .space = space};
    like.offset = op->instruction->operands[which].offset;
    find_addresses(&like, warp, access->addresses);
}

// The bytes that a lane reads; zeros make up the rest.
static unsigned bytes_wanted(const Op *op, const Warp *warp, unsigned lane) {
    unsigned bytes = (unsigned)op->instruction->operands[2].value;
    if (op->instruction->operand_count - has_part(op->instruction->name, "L2::cache_hint") < 4)
        return bytes;
    uint64_t given = value_of(warp, op->slots[3], lane);
    if (op->slots[3].bytes == 0) return given ? 0 : bytes;
    return given < bytes ? (unsigned)given : bytes;
}

static const Op *copy(const Op *op, Warp *warp) {
    unsigned bytes = (unsigned)op->instruction->operands[2].value;
    char data[WARP * LARGEST_COPY] = {0};
    Access access = {.warp = warp, .action = READ, .bytes = bytes};
    warp->op = op;
    take_addresses(op, warp, 1, GLOBAL, &access);
    EACH_LANE(lane, warp->lanes) {
        unsigned wanted = bytes_wanted(op, warp, lane);
        access.lanes |= (Lanes)(wanted == bytes) << lane;
        for (unsigned at = 0; wanted < bytes && at < wanted; at++) {
            char single[WARP];
            Access part = {.warp = warp, .lanes = 1u << lane, .action = READ, .bytes = 1};
            part.addresses[lane] = access.addresses[lane] + at;
            transfer(&part, single);
            data[lane * bytes + at] = single[lane];
        }
    }
    if (access.lanes) transfer(&access, data);
    access.lanes = warp->lanes;
    access.action = WRITE;
    take_addresses(op, warp, 0, SHARED, &access);
    transfer(&access, data);
    return op + 1;
}

const Opcode ASYNC_OPCODES[] = {
    {"cp.async.global", 0, "ca cg shared shared::cta L2::cache_hint L2::64B L2::128B L2::256B",
     NULL, bind_handler, 0, copy},
    {"cp.async", 0, "commit_group wait_group wait_all", NULL, bind_nothing, 0, NULL},
    {0}};
