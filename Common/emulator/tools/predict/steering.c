// Finds out whether what a kernel reads from global memory decides on its branches or addresses.
// One that is not steered in this way does the same on any data.
#include "base/words.h"
#include "code.h"

#include <stdlib.h>

// The second is what other threads have left there, and the third is that in a loop.
enum { FROM_DATA = 1, FROM_OTHERS = 2, FROM_POLL = 4 };

typedef struct Flow {
    uint8_t *registers;
    uint8_t spaces[PARAMETER + 1]; // What has been stored there.
    bool has_changed;
} Flow;

static void taint(Flow *flow, uint8_t *place, unsigned origin) {
    flow->has_changed |= (origin & ~*place) != 0;
    *place |= origin;
}

static unsigned origin_of(const Flow *flow, const Operand *operand) {
    return operand->kind == REGISTER ? flow->registers[operand->index] : 0;
}

static void follow(Flow *flow, const Op *op, Code *code) {
    const Instruction *instruction = op->instruction;
    const Operand *operands = instruction->operands;
    unsigned origin = origin_of(flow, &instruction->guard);
    unsigned address = 0;
    for (unsigned k = instruction->result_count; k < instruction->operand_count; k++) {
        origin |= origin_of(flow, &operands[k]);
        if (operands[k].is_address && op->bytes) address |= origin_of(flow, &operands[k]);
    }
    bool branches = is_named(instruction->name, "bra") || is_named(instruction->name, "brx");
    bool calls = is_named(instruction->name, "call");
    unsigned steering = address | (branches || calls ? origin : 0);
    code->is_steered |= steering != 0;
    code->needs_data |= steering & FROM_DATA;
    code->polls |= branches && instruction->in_loop && origin & FROM_POLL;
    trait_of(code, op)->is_scattered = address != 0;

    if (calls || starts_with(instruction->name, "wmma.load")) origin |= FROM_DATA;
    if (op->bytes && writes(op->action)) taint(flow, &flow->spaces[op->space], origin & ~FROM_POLL);
    if (op->bytes && op->space != PARAMETER) {
        unsigned own =
            op->action == READ ? FROM_DATA : FROM_OTHERS | (instruction->in_loop ? FROM_POLL : 0);
        if (op->action >= BLOCK_ATOMIC && op->space <= GLOBAL) origin = address;
        origin |= op->space <= CONSTANT ? own : flow->spaces[op->space] | flow->spaces[GENERIC];
    }
    if (is_named(instruction->name, "cp")) taint(flow, &flow->spaces[SHARED], FROM_DATA);
    // A store may be that of a call's parameter, which is a register.
    unsigned results =
        !op->bytes && is_named(instruction->name, "st") ? 1 : instruction->result_count;
    for (unsigned k = 0; k < results; k++) {
        if (operands[k].kind == REGISTER) taint(flow, &flow->registers[operands[k].index], origin);
    }
}

void find_steering(const Program *program, Code *code) {
    for (size_t i = 0; i < program->routine_count; i++) {
        const Routine *routine = program->routines[i];
        const Function *function = routine->function;
        Flow flow = {new_array(function->register_count, 1), .has_changed = true};
        while (flow.has_changed) {
            flow.has_changed = false;
            for (size_t k = 0; k < function->code_count; k++) follow(&flow, &routine->ops[k], code);
        }
        free(flow.registers);
    }
    if (program->routine_count > 1) code->is_steered = code->needs_data = true;
}
