// TMA's moves of a box between a tensor in global memory and packed rows in shared.
#include "async.h"
#include "base/arrays.h"
#include "floats.h"
#include "machine/tensor_map.h"

enum { PIECE = 16, BOX_ALIGNMENT = 128, MAP_ALIGNMENT = 64, LONGEST_ROW = LONGEST_BOX_SIDE * 8 };
enum { NAN_FILL = 0x7ff7 }; // In each half, it makes a NaN of any type.

typedef struct Box {
    TensorMap map;
    int64_t corner[MAX_RANK];
    unsigned counts[MAX_RANK]; // Of the elements that are taken.
    size_t element, row_bytes, rows;
    size_t pitch; // Of the rows in shared memory.
} Box;

// The part of one of the box's rows that lies within the tensor.
typedef struct Row {
    uint64_t address;
    size_t skipped, bytes;
} Row;

static void refuse(const Delivery *delivery, Fault fault, const char *clause) {
    refuse_use(delivery->warp, delivery->bulk.lane, fault, clause);
}

// A kernel may have put anything in its fields.
static bool is_sound(const TensorMap *map) {
    if (map->mark != TENSOR_MAP_MARK || map->rank - 1u >= MAX_RANK || !map->type ||
        map->type >= TYPE_COUNT || map->span < PIECE)
        return false;
    for (unsigned i = 0; i < map->rank; i++) {
        if (map->box[i] - 1u >= LONGEST_BOX_SIDE || !map->steps[i]) return false;
    }
    return map->box[0] * TYPES[map->type].bits / 8 % PIECE == 0;
}

static Box box_of(const Delivery *delivery, unsigned operand) {
    const Warp *warp = delivery->warp;
    unsigned lane = delivery->bulk.lane;
    uint64_t address = operand ? delivery->bulk.from : delivery->bulk.to;
    const char *place = place_of(warp, lane, address, TENSOR_MAP_BYTES);
    Box box = {.rows = 1};
    if (!place || space_of(address) == LOCAL || space_of(address) == SHARED)
        refuse(delivery, ILLEGAL_ADDRESS,
               "uses a tensor map that is neither a __grid_constant__ parameter nor in constant or "
               "global memory");
    if (address % MAP_ALIGNMENT)
        refuse(delivery, MISALIGNED_ADDRESS, "uses a tensor map that is not aligned to 64 bytes");
    memcpy(&box.map, place, sizeof box.map);
    if (!is_sound(&box.map))
        refuse(delivery, ILLEGAL_INSTRUCTION,
               "uses a tensor map that cuTensorMapEncodeTiled has not filled");
    if (box.map.rank != warp->op->instruction->groups[operand] - 1)
        refuse(delivery, ILLEGAL_INSTRUCTION,
               "gives another number of coordinates than its tensor map has dimensions");
    for (unsigned i = 0; i < box.map.rank; i++) {
        box.corner[i] = (int32_t)value_of(warp, warp->op->slots[operand + 1 + i], lane);
        box.counts[i] = (box.map.box[i] + box.map.steps[i] - 1) / box.map.steps[i];
        if (i > 0) box.rows *= box.counts[i];
        if (operand == 0 && box.corner[i] < 0)
            refuse(delivery, ILLEGAL_INSTRUCTION, "stores a box at a negative coordinate");
    }
    box.element = TYPES[box.map.type].bits / 8;
    box.row_bytes = box.map.box[0] * box.element;
    box.pitch = box.map.span > box.row_bytes ? box.map.span : box.row_bytes;
    if (box.corner[0] * (int64_t)box.element % PIECE)
        refuse(delivery, ILLEGAL_INSTRUCTION,
               "copies a box whose first coordinate is not at a multiple of 16 bytes");
    return box;
}

static Row row_of(const Box *box, size_t number) {
    const TensorMap *map = &box->map;
    int64_t first = box->corner[0] < 0 ? 0 : box->corner[0];
    int64_t end = box->corner[0] + map->box[0];
    if (end > (int64_t)map->sizes[0]) end = (int64_t)map->sizes[0];
    if (end <= first) return (Row){0};
    Row row = {map->start + (uint64_t)first * box->element,
               (size_t)(first - box->corner[0]) * box->element,
               (size_t)(end - first) * box->element};
    for (unsigned i = 1; i < map->rank; number /= box->counts[i++]) {
        uint64_t index = (uint64_t)box->corner[i] + number % box->counts[i] * map->steps[i];
        if (index >= map->sizes[i]) return (Row){0};
        row.address += index * map->strides[i - 1];
    }
    return row;
}

// How far a piece of a row lies from the box's start in shared memory.
static int64_t piece_at(const Box *box, uint64_t start, size_t row, size_t at) {
    return (int64_t)(swizzled(start + row * box->pitch + at, box->map.span) - start);
}

static size_t shared_bytes(const Box *box) {
    return box->rows * box->pitch;
}

static void round_to_tf32(uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)encode_float(TF32, decode_float(F32, words[i], 0), TO_NEAREST, 0);
}

static void load_box(const Delivery *delivery, const Box *box) {
    _Alignas(PIECE) uint16_t data[LONGEST_ROW / 2];
    uint64_t start = delivery->bulk.to;
    char *shared = bulk_target(delivery, start, shared_bytes(box));
    for (size_t number = 0; number < box->rows; number++) {
        Row row = row_of(box, number);
        char *inside = (char *)data + row.skipped;
        for (size_t i = 0; row.bytes < box->row_bytes && i < box->row_bytes / 2; i++)
            data[i] = box->map.fills_nan ? NAN_FILL : 0;
        if (row.bytes) memcpy(inside, bulk_source(delivery, row.address, row.bytes), row.bytes);
        if (box->map.type == TF32) round_to_tf32((uint32_t *)inside, row.bytes / 4);
        for (size_t at = 0; at < box->row_bytes; at += PIECE)
            memcpy(shared + piece_at(box, start, number, at), (char *)data + at, PIECE);
    }
}

static void store_box(const Delivery *delivery, const Box *box) {
    _Alignas(PIECE) char data[LONGEST_ROW];
    uint64_t start = delivery->bulk.from;
    const char *shared = bulk_source(delivery, start, shared_bytes(box));
    for (size_t number = 0; number < box->rows; number++) {
        Row row = row_of(box, number);
        row.bytes = round_up(row.bytes, PIECE); // The H100 does not stop within a piece.
        for (size_t at = 0; at < row.bytes; at += PIECE)
            memcpy(data + at, shared + piece_at(box, start, number, at), PIECE);
        if (row.bytes)
            bulk_store(delivery, bulk_target(delivery, row.address, row.bytes), data, row.bytes);
    }
}

void move_box(Delivery *delivery, unsigned operand) {
    Box box = box_of(delivery, operand);
    Bulk *bulk = &delivery->bulk;
    if ((operand ? bulk->to : bulk->from) % BOX_ALIGNMENT)
        refuse(delivery, MISALIGNED_ADDRESS,
               "copies a box whose place in shared memory is not aligned to 128 bytes");
    *(operand ? &bulk->from : &bulk->to) = box.map.start;
    bulk->bytes = box.rows * box.row_bytes;
    delivery->flags = box.map.flushes ? FLUSHES : 0;
    bulk->element = box.element;
    delivery->type = box.map.type == TF32 ? F32 : (Type)box.map.type;
    TELL(bulk_starts, bulk);
    (operand ? load_box : store_box)(delivery, &box);
}
