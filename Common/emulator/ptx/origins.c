// Works out, from unoptimized code, which variable an access means and what a load is for.
#include "uses.h"

#include <stdlib.h>

// The compiler copies a large struct in a loop, whose extent the code does not show.
enum { COPY_LOOP_REACH = 64 };

// A register that is set once, as another register or a variable plus something.
typedef struct Pointer {
    Origin origin;
    uint64_t root; // Names what it lies a constant `distance` from.
    int64_t distance;
    bool is_data_only; // It is only ever stored.
} Pointer;

typedef struct Pass {
    Function *function;
    Uses *uses;
    Pointer *pointers;
} Pass;

static Origin origin_of(const Pass *pass, const Operand *operand) {
    if (operand->kind == REGISTER) return pass->pointers[operand->index].origin;
    if (operand->kind != VARIABLE) return (Origin){0};
    return (Origin){.variable = operand->variable->definition, .offset = (int64_t)operand->value};
}

static Pointer pointer_in(const Pass *pass, const Operand *operand) {
    if (operand->kind == REGISTER) return pass->pointers[operand->index];
    if (operand->kind == VARIABLE)
        return (Pointer){.root = (uintptr_t)operand->variable, .distance = (int64_t)operand->value};
    return (Pointer){.root = ~operand->value};
}

static size_t scale_of(const Pass *pass, const Operand *index) {
    if (index->kind != REGISTER || pass->uses[index->index].writes != 1) return 0;
    const Instruction *writer = &pass->function->code[pass->uses[index->index].writer];
    if (writer->operand_count != 3 || writer->operands[2].kind != IMMEDIATE) return 0;
    uint64_t factor = writer->operands[2].value;
    return is_named(writer->name, "mul")   ? factor
           : is_named(writer->name, "shl") ? 1ull << factor % 64
                                           : 0;
}

static void follow(Pass *pass, const Instruction *instruction) {
    const char *name = instruction->name;
    const Operand *operands = instruction->operands;
    if (instruction->result_count != 1 || instruction->operand_count < 2 ||
        operands[0].kind != REGISTER || pass->uses[operands[0].index].writes != 1) {
        return;
    }
    Pointer *pointer = &pass->pointers[operands[0].index];
    if (instruction->operand_count == 2 && (is_named(name, "mov") || is_named(name, "copy") ||
                                            is_named(name, "cvta") || is_named(name, "cvt.u64"))) {
        pointer->origin = origin_of(pass, &operands[1]);
    }
    if (instruction->operand_count != 3 || !is_named(name, "add")) return;
    pointer->origin = origin_of(pass, &operands[1]);
    if (operands[2].kind != IMMEDIATE) {
        pointer->origin.is_indexed = true;
        pointer->origin.stride = scale_of(pass, &operands[2]);
        return;
    }
    if (!pointer->origin.is_indexed) pointer->origin.offset += (int64_t)operands[2].value;
    Pointer base = pointer_in(pass, &operands[1]);
    pointer->root = base.root;
    pointer->distance = base.distance + (int64_t)operands[2].value;
}

static const Operand *address_of(const Instruction *instruction) {
    for (unsigned k = 0; k < instruction->operand_count; k++) {
        if (instruction->operands[k].is_address) return &instruction->operands[k];
    }
    return NULL;
}

static void find_data(Pass *pass) {
    for (size_t i = 0; i < pass->function->code_count; i++) {
        const Instruction *instruction = &pass->function->code[i];
        for (unsigned k = instruction->result_count; k < instruction->operand_count; k++) {
            const Operand *operand = &instruction->operands[k];
            if (operand->kind == REGISTER &&
                (operand->is_address || !is_named(instruction->name, "st")))
                pass->pointers[operand->index].is_data_only = false;
        }
    }
}

static bool only_copies(const Pass *pass, const Instruction *instruction) {
    bool moves = is_named(instruction->name, "ld") || is_named(instruction->name, "st");
    if (!moves || !address_of(instruction)) return false;
    for (unsigned k = 0; k < instruction->result_count; k++) {
        const Operand *result = &instruction->operands[k];
        if (result->kind != REGISTER || !pass->pointers[result->index].is_data_only) return false;
    }
    return true;
}

// Where an access starts, counted from what it shares with the others of its struct.
static int64_t start_of(const Pass *pass, const Instruction *access, uint64_t *root) {
    const Operand *address = address_of(access);
    Pointer pointer = pointer_in(pass, address);
    *root = pointer.root;
    return (int64_t)address->offset + pointer.distance;
}

// The stores of one statement to one place, or its loads whose values are only stored again.
static void find_copy(const Pass *pass, Instruction *access) {
    const Instruction *first = access;
    while (!first->starts_block && first[-1].source == access->source) first--;
    const Instruction *end = pass->function->code + pass->function->code_count;
    uint64_t root = 0;
    int64_t own = start_of(pass, access, &root);
    Origin *origin = &access->origin;
    for (const Instruction *other = first; other < end; other++) {
        if (is_named(other->name, "loop") &&
            other->operands[0].index == (size_t)(first - pass->function->code)) {
            origin->copy_start -= COPY_LOOP_REACH;
            origin->copy_end += COPY_LOOP_REACH;
        }
        if (other->source != access->source) break;
        uint64_t other_root = 0;
        if (!only_copies(pass, other) || other->name[0] != access->name[0]) continue;
        int64_t start = start_of(pass, other, &other_root) - own;
        int64_t past =
            start + other->groups[other->name[0] == 's'] * TYPES[type_in(other->name, 0)].bits / 8;
        if (other_root != root) continue;
        if (start < origin->copy_start) origin->copy_start = start;
        if (past > origin->copy_end) origin->copy_end = past;
    }
}

// The one instruction that reads this one's result, if it has that opcode.
static const Instruction *only_reader(const Pass *pass, const Instruction *writer,
                                      const char *opcode) {
    if (!writer || writer->result_count != 1 || writer->operands[0].kind != REGISTER) return NULL;
    const Uses *uses = &pass->uses[writer->operands[0].index];
    const Instruction *reader = &pass->function->code[uses->reader];
    return uses->reads == 1 && is_named(reader->name, opcode) ? reader : NULL;
}

static bool sets_bits(const Pass *pass, const Instruction *load) {
    const Instruction *mask = only_reader(pass, load, "and");
    if (!mask || mask->operand_count != 3 || mask->operands[2].kind != IMMEDIATE) return false;
    const Instruction *merge = only_reader(pass, mask, "or");
    const Instruction *store = only_reader(pass, merge ? merge : mask, "st");
    uint64_t roots[2];
    return store && address_of(store) &&
           start_of(pass, load, &roots[0]) == start_of(pass, store, &roots[1]) &&
           roots[0] == roots[1];
}

void find_origins(Function *function) {
    Pass pass = {function, count_uses(function),
                 new_array(function->register_count, sizeof(Pointer))};
    for (size_t i = 0; i < function->register_count; i++)
        pass.pointers[i] = (Pointer){.root = i, .is_data_only = true};
    find_data(&pass);
    for (size_t i = 0; i < function->code_count; i++) follow(&pass, &function->code[i]);
    for (Instruction *each = function->code; each < function->code + function->code_count; each++) {
        const Operand *address = address_of(each);
        if (!address) continue;
        each->origin = origin_of(&pass, address);
        if (only_copies(&pass, each)) find_copy(&pass, each);
        each->origin.sets_bits = is_named(each->name, "ld") && sets_bits(&pass, each);
    }
    free(pass.pointers);
    free(pass.uses);
}
