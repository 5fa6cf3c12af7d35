// The Tensor Memory Accelerator (TMA): one thread has it move a range of bytes, or a box of a
// tensor.
#include "async.h"
#include "base/arrays.h"

#include <string.h>

enum { UNIT = 16 };

// What a form's name and operands say.
typedef struct Form {
    bool is_tensor, to_global, from_global, multicasts;
    unsigned source, barrier; // Their operands. The second is 0 for a copy in a bulk group.
    const char *operation;
} Form;

static char *reach(const Delivery *delivery, Action action, uint64_t address, size_t bytes) {
    const Bulk *bulk = &delivery->bulk;
    TELL(bulk_touches, bulk, action, address, bytes);
    char *place = place_of(bulk->warp, bulk->lane, address, bytes);
    if (!place && bytes) raise_fault(bulk->warp, ILLEGAL_ADDRESS);
    return place;
}

const char *bulk_source(const Delivery *delivery, uint64_t address, size_t bytes) {
    return reach(delivery, READ, address, bytes);
}

char *bulk_target(const Delivery *delivery, uint64_t address, size_t bytes) {
    return reach(delivery, delivery->operation ? ATOMIC : WRITE, address, bytes);
}

void bulk_store(const Delivery *delivery, char *to, const char *from, size_t bytes) {
    if (delivery->operation) {
        reduce_range(delivery->operation, delivery->type, delivery->flags, to, from, bytes,
                     space_of(delivery->bulk.to) == GLOBAL);
    } else if (bytes) {
        memmove(to, from, bytes);
    }
}

static void move_range(Delivery *delivery) {
    Bulk *bulk = &delivery->bulk;
    bulk->bytes = (uint32_t)value_of(bulk->warp, bulk->warp->op->slots[2], bulk->lane);
    if ((bulk->to | bulk->from | bulk->bytes) % UNIT)
        refuse_use(bulk->warp, bulk->lane, MISALIGNED_ADDRESS,
                   "starts a bulk copy whose addresses and size are not all multiples of 16 bytes");
    TELL(bulk_starts, bulk);
    const char *from = bulk_source(delivery, bulk->from, bulk->bytes);
    bulk_store(delivery, bulk_target(delivery, bulk->to, bulk->bytes), from, bulk->bytes);
}

static void deliver(const Form *form, Delivery delivery) {
    Bulk *bulk = &delivery.bulk;
    if (form->is_tensor) {
        move_box(&delivery, form->to_global ? 0 : 1);
    } else {
        move_range(&delivery);
    }
    if (bulk->barrier) deliver_bytes(delivery.warp, bulk->lane, bulk->barrier, bulk->bytes);
}

// The same places in each block whose bit is set.
static void multicast(const Form *form, Delivery delivery, uint16_t blocks) {
    Bulk *bulk = &delivery.bulk;
    if (blocks >> bulk->warp->block->cluster->size)
        refuse_use(bulk->warp, bulk->lane, ILLEGAL_INSTRUCTION,
                   "multicasts to a block that its cluster does not have");
    EACH_LANE(rank, blocks) {
        bulk->to = address_in_block(bulk->to, rank);
        bulk->barrier = address_in_block(bulk->barrier, rank);
        deliver(form, delivery);
        bulk->repeats = true;
    }
}

static const Op *copy(const Op *op, Warp *warp) {
    const Form *form = op->detail;
    warp->op = op;
    EACH_LANE(lane, warp->lanes) {
        Bulk bulk = {.warp = warp, .lane = lane, .element = 1};
        bulk.to = address_in(op, warp, 0, form->to_global ? GENERIC : SHARED, lane);
        bulk.from = address_in(op, warp, form->source, form->from_global ? GENERIC : SHARED, lane);
        if (form->barrier) bulk.barrier = address_in(op, warp, form->barrier, SHARED, lane);
        Delivery delivery = {bulk, warp, form->operation, op->type, 0};
        if (form->multicasts) {
            multicast(form, delivery, (uint16_t)value_of(warp, op->slots[form->barrier + 1], lane));
        } else {
            deliver(form, delivery);
        }
    }
    return op + 1;
}

#define OPERATIONS "add min max inc dec and or xor"

static const char *operation_of(const Op *op) {
    static const char *const NAMES[] = {NULL,  "add", "min", "max", "inc",
                                        "dec", "and", "or",  "xor"};
    return NAMES[variant_among(op, OPERATIONS)];
}

static bool bind_copy(Linker *linker, Op *op) {
    const Instruction *instruction = op->instruction;
    Form *form = NEW(Form);
    (void)linker;
    form->is_tensor = has_part(instruction->name, "tensor");
    form->to_global = has_part(instruction->name, "bulk_group");
    form->from_global = !form->to_global && has_part(instruction->name, "global");
    form->multicasts = has_part(instruction->name, "multicast::cluster");
    form->operation = operation_of(op);
    form->source = instruction->groups[0];
    for (unsigned k = form->source + 1; k < instruction->operand_count; k++) {
        if (instruction->operands[k].is_address) form->barrier = k;
    }
    op->detail = form;
    op->run = copy;
    return true;
}

// st.async and red.async: values from registers, whose bytes an mbarrier counts.
static const Op *send_values(const Op *op, Warp *warp) {
    unsigned count = op->instruction->groups[1];
    size_t each = TYPES[op->type].bits / 8;
    warp->op = op;
    EACH_LANE(lane, warp->lanes) {
        char values[4 * sizeof(uint64_t)];
        for (unsigned k = 0; k < count; k++)
            memcpy(values + k * each, &(uint64_t){value_of(warp, op->slots[1 + k], lane)}, each);
        Bulk bulk = {.warp = warp, .lane = lane, .bytes = count * each, .element = each};
        bulk.to = address_in(op, warp, 0, op->space, lane);
        bulk.barrier = address_in(op, warp, 1 + count, op->space, lane);
        if (bulk.to % bulk.bytes) raise_fault(warp, MISALIGNED_ADDRESS);
        Delivery delivery = {bulk, warp, op->detail, op->type, 0};
        TELL(bulk_starts, &delivery.bulk);
        bulk_store(&delivery, bulk_target(&delivery, bulk.to, bulk.bytes), values, bulk.bytes);
        deliver_bytes(warp, lane, bulk.barrier, bulk.bytes);
    }
    return op + 1;
}

static bool bind_sending(Linker *linker, Op *op) {
    (void)linker;
    op->detail = operation_of(op);
    op->run = send_values;
    return true;
}

#define SHAPES " tensor 1d 2d 3d 4d 5d tile L2::cache_hint"
#define COPY "global shared::cta shared::cluster mbarrier::complete_tx::bytes bulk_group" SHAPES
#define SENDS "weak relaxed cluster shared::cluster v2 v4 " OPERATIONS

const Opcode BULK_OPCODES[] = {
    {"cp.async.bulk.commit_group", 0, NULL, NULL, bind_sync, 0, SYNC(BULKS_COMMITTED)},
    {"cp.async.bulk.wait_group", 0, NULL, NULL, bind_sync, 0, SYNC(BULKS_AWAITED)},
    {"cp.async.bulk.wait_group.read", 0, NULL, NULL, bind_sync, 0, SYNC(BULK_READS_AWAITED)},
    {"cp.async.bulk.prefetch", 0, "L2 global im2col" SHAPES, NULL, bind_nothing, 0, NULL},
    {"cp.async.bulk", 0, COPY " multicast::cluster", NULL, bind_copy, 0, NULL},
    {"cp.reduce.async.bulk", SCALARS | NARROW_FLOATS, COPY " noftz " OPERATIONS, NULL, bind_copy, 0,
     NULL},
    {"st.async.mbarrier::complete_tx::bytes", SCALARS, SENDS, NULL, bind_sending, 0, NULL},
    {"red.async.mbarrier::complete_tx::bytes", SCALARS, SENDS, NULL, bind_sending, 0, NULL},
    {0}};
