// Lays out a routine's frame. Most of PTX's registers live for a few instructions, and take turns
// in a few slots, which keeps a block's warps in the processor's cache.
#include "operands.h"
#include "ops/ops.h"
#include "ptx/uses.h"

#include <stdlib.h>

// What an op writes to `_` goes to the start of the frame.
enum { SINK_BYTES = 8 * WARP, CACHE_LINE = 64 };

// A stretch is code that lanes run through without waiting for others.
typedef struct Life {
    size_t stretch, last; // The first counts from 1.
    bool is_placed;
} Life;

typedef struct Spares {
    uint32_t *offsets;
    size_t count;
} Spares;

static unsigned width_of(const Register *declared) {
    if (declared->type == PRED) return 0;
    return declared->bytes <= 4 ? 4 : (unsigned)round_up(declared->bytes, 8);
}

static void find_lives(Linker *linker, Life *lives) {
    const Routine *routine = linker->routine;
    const Function *function = routine->function;
    size_t stretch = 0;
    bool pauses = false;
    for (size_t i = 0; i < function->code_count; i++) {
        Instruction *instruction = &function->code[i];
        stretch += instruction->starts_block || pauses;
        pauses = routine->ops[i].opcode->traits & MAY_PAUSE;
        for (unsigned k = instruction->operand_count + 1; k-- > 0;) { // It reads before it writes.
            const Operand *operand = operand_or_guard(instruction, k);
            if (operand->kind != REGISTER) continue;
            Life *life = &lives[operand->index];
            bool *is_brief = &linker->is_brief[operand->index];
            if (!life->stretch) {
                life->stretch = stretch;
                *is_brief = k < instruction->result_count && !instruction->guard.kind &&
                            !function->registers[operand->index].is_parameter;
            }
            *is_brief &= life->stretch == stretch && !pauses;
            life->last = i;
        }
    }
}

static Slot new_slot(Routine *routine, unsigned width, Spares *spares) {
    Slot slot = {.bank = FRAME_BANK, .bytes = width};
    if (spares && spares->count > 0) {
        slot.offset = spares->offsets[--spares->count];
        return slot;
    }
    size_t start = width ? round_up(routine->frame_bytes, CACHE_LINE) : routine->frame_bytes;
    routine->frame_bytes = start + (width ? (size_t)width * WARP : sizeof(Lanes));
    slot.offset = (uint32_t)start;
    return slot;
}

// An op's results never share a slot with its other operands, whose lanes may be of another width.
static void place_operands(Linker *linker, size_t at, Life *lives, Spares *spares) {
    Routine *routine = linker->routine;
    Instruction *instruction = &routine->function->code[at];
    for (int frees = 0; frees < 2; frees++) {
        for (unsigned k = 0; k <= instruction->operand_count; k++) {
            const Operand *operand = operand_or_guard(instruction, k);
            if (operand->kind != REGISTER) continue;
            Life *life = &lives[operand->index];
            unsigned width = width_of(&routine->function->registers[operand->index]);
            Spares *own =
                linker->is_brief[operand->index] && width <= 8 ? &spares[width / 4] : NULL;
            if (!life->is_placed)
                routine->registers[operand->index] = new_slot(routine, width, own);
            life->is_placed = true;
            if (!frees || !own || life->last != at) continue;
            *PUSH(own->offsets, own->count) = routine->registers[operand->index].offset;
            life->last = SIZE_MAX;
        }
    }
}

void allocate_registers(Linker *linker) {
    Routine *routine = linker->routine;
    const Function *function = routine->function;
    Life *lives = new_array(function->register_count, sizeof *lives);
    Spares spares[3] = {{0}};
    routine->registers = new_array(function->register_count, sizeof(Slot));
    routine->frame_bytes = SINK_BYTES;
    find_lives(linker, lives);
    for (size_t i = 0; i < function->result_count + function->parameter_count; i++) {
        routine->registers[i] = new_slot(routine, width_of(&function->registers[i]), NULL);
        lives[i].is_placed = true;
    }
    for (size_t i = 0; i < function->code_count; i++) place_operands(linker, i, lives, spares);
    for (size_t i = 0; i < COUNT_OF(spares); i++) free(spares[i].offsets);
    free(lives);
}
