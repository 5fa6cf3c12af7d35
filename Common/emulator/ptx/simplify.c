// What ptxas does too, as far as it changes results or saves the machine much work.
#include "base/words.h"
#include "uses.h"

#include <stdlib.h>
#include <string.h>

// What a register is known to hold: a copy of one operand, or the product of two.
typedef struct Known {
    Operand copy;
    const Instruction *product;
    bool is_negated;
    size_t since, written; // One more than the instruction that made this, and its last writer.
} Known;

typedef struct Pass {
    Function *function;
    Uses *uses;
    Known *known;
    size_t *claims; // By register: how many of its reads could take a product's factors instead.
    size_t block_start;
} Pass;

static bool is_whole_word(const Instruction *instruction) {
    Type type = type_in(instruction->name, 0);
    return instruction->operand_count == 2 && (TYPES[type].bits == 32 || TYPES[type].bits == 64);
}

// Reading or setting a whole parameter is a move, as is converting a global address.
static void turn_into_move(const Function *function, Instruction *instruction) {
    const char *name = instruction->name;
    if (!is_whole_word(instruction)) return;
    unsigned bytes = TYPES[type_in(name, 0)].bits / 8;
    bool loads = is_named(name, "ld.param");
    Operand *address = &instruction->operands[loads];
    const Operand *value = &instruction->operands[!loads];
    if (loads || is_named(name, "st.param")) {
        const Register *registers = function->registers;
        if (value->kind == REGISTER && registers[value->index].bytes != bytes) return;
        if (loads && address->kind == VARIABLE &&
            address->offset <= address->variable->bytes - bytes &&
            address->variable->bytes >= bytes) {
            uint64_t offset = address->variable->address + address->offset;
            *address = (Operand){.kind = ARGUMENT, .bytes = bytes, .value = offset};
        } else if (address->kind == REGISTER && registers[address->index].is_parameter &&
                   registers[address->index].bytes == bytes && address->offset == 0) {
            address->is_address = false;
        } else {
            return;
        }
    } else if (!is_named(name, "cvta") || !(has_part(name, "global") || has_part(name, "const"))) {
        return;
    }
    instruction->name = bytes == 4 ? "copy.b32" : "copy.b64";
    instruction->result_count = 1;
}

static bool is_copy(const Function *function, const Instruction *instruction) {
    if (instruction->operand_count != 2 || instruction->result_count != 1 ||
        instruction->guard.kind || instruction->operands[0].kind != REGISTER) {
        return false;
    }
    const Operand *from = &instruction->operands[1];
    if (is_named(instruction->name, "copy")) return true;
    // A move from a parameter takes its address.
    return is_named(instruction->name, "mov") && !from->negated &&
           !(from->kind == REGISTER && function->registers[from->index].is_parameter);
}

static bool never_changes(const Operand *operand) {
    if (operand->kind == SPECIAL)
        return starts_with(operand->name, "%tid") || starts_with(operand->name, "%ntid") ||
               strstr(operand->name, "ctaid.") || starts_with(operand->name, "%lane");
    return operand->kind == VARIABLE ? operand->variable->space != LOCAL
                                     : operand->kind != REGISTER;
}

// Whether an operand still has the value that it had at that instruction of this block.
static bool is_unchanged(const Pass *pass, const Operand *operand, size_t since) {
    if (since <= pass->block_start) return false;
    return operand->kind == REGISTER ? pass->known[operand->index].written < since
                                     : never_changes(operand);
}

static void replace_if_copy(const Pass *pass, Operand *operand) {
    if (operand->kind != REGISTER) return;
    const Known *known = &pass->known[operand->index];
    if (!known->copy.kind || pass->function->registers[operand->index].is_parameter) return;
    bool is_final = pass->uses[operand->index].writes == 1 && never_changes(&known->copy);
    if (!is_final && !is_unchanged(pass, &known->copy, known->since)) return;
    // As an address, a parameter would mean its own place instead of the pointer that it holds.
    if (known->copy.kind == REGISTER && pass->function->registers[known->copy.index].is_parameter)
        return;
    Operand copy = known->copy;
    copy.negated = operand->negated;
    copy.is_address = operand->is_address;
    copy.offset = operand->offset;
    *operand = copy;
}

// Only an instruction that names no rounding may be fused.
static bool is_fusible(const Instruction *instruction, const char *opcode) {
    if (!is_named(instruction->name, opcode) || instruction->operand_count != 3) return false;
    const char *rest = instruction->name + strlen(opcode);
    if (starts_with(rest, ".ftz")) rest += strlen(".ftz");
    if (starts_with(rest, ".sat") && strcmp(opcode, "mul") != 0) rest += strlen(".sat");
    return among(rest, strlen(rest), ".f32 .f64 .f16 .f16x2 .bf16 .bf16x2");
}

// What is known of a term of a sum or a difference, if that is a product which could be fused.
static const Known *product_in(const Pass *pass, const Instruction *sum, int term) {
    if (!is_fusible(sum, "add") && !is_fusible(sum, "sub")) return NULL;
    if (sum->operands[term].kind != REGISTER) return NULL;
    const Known *known = &pass->known[sum->operands[term].index];
    const Instruction *product = known->product;
    const Operand *other = &sum->operands[3 - term];
    bool holds = product && has_part(product->name, "ftz") == has_part(sum->name, "ftz") &&
                 type_in(product->name, 0) == type_in(sum->name, 0) &&
                 !(other->kind == REGISTER && pass->known[other->index].product == product) &&
                 is_unchanged(pass, &product->operands[1], known->since) &&
                 is_unchanged(pass, &product->operands[2], known->since);
    return holds ? known : NULL;
}

static bool negates(const Instruction *instruction) {
    return !instruction->guard.kind && is_named(instruction->name, "neg") &&
           instruction->operand_count == 2 && instruction->operands[1].kind == REGISTER;
}

static void count_claims(Pass *pass, Instruction *instruction) {
    for (int term = 1; term <= 2; term++) {
        if (product_in(pass, instruction, term) || (term == 1 && negates(instruction)))
            pass->claims[instruction->operands[term].index]++;
    }
}

// ptxas fuses a product only if that leaves no other use of it.
static void forget_shared_product(Pass *pass, const Operand *operand) {
    if (operand->kind == REGISTER &&
        pass->claims[operand->index] < pass->uses[operand->index].reads)
        pass->known[operand->index].product = NULL;
}

// The added modifiers .minus_product and .minus_addend stand for the hardware's negated operands.
static void fuse(Pass *pass, Instruction *sum) {
    bool subtracts = is_fusible(sum, "sub");
    for (unsigned k = sum->result_count; k < sum->operand_count; k++)
        forget_shared_product(pass, &sum->operands[k]);
    for (int term = 1; term <= 2; term++) {
        const Known *known = product_in(pass, sum, term);
        if (!known) continue;
        Operand *operands = new_array(4, sizeof *operands);
        operands[0] = sum->operands[0];
        operands[1] = known->product->operands[1];
        operands[2] = known->product->operands[2];
        operands[3] = sum->operands[3 - term];
        bool minus_product = known->is_negated != (subtracts && term == 2);
        sum->name = format("fma.rn%s%s%s", minus_product ? ".minus_product" : "",
                           subtracts && term == 1 ? ".minus_addend" : "", sum->name + 3);
        sum->operands = operands;
        sum->operand_count = sum->group_count = 4;
        sum->groups[3] = 1;
        return;
    }
}

static void learn(Pass *pass, const Instruction *instruction, size_t time) {
    Known learned = {.since = time, .written = time};
    const Operand *operands = instruction->operands;
    if (is_copy(pass->function, instruction)) {
        learned.copy = operands[1];
    } else if (!instruction->guard.kind && is_fusible(instruction, "mul")) {
        learned.product = instruction;
    } else if (negates(instruction)) {
        const Known *known = &pass->known[operands[1].index];
        learned = (Known){{0}, known->product, !known->is_negated, known->since, time};
    }
    for (unsigned k = 0; k < instruction->result_count; k++) {
        if (operands[k].kind == REGISTER) pass->known[operands[k].index] = learned;
    }
}

static bool is_idle(const Function *function, const Uses *uses, const Instruction *instruction) {
    if (!is_copy(function, instruction) && !is_fusible(instruction, "mul")) return false;
    const Operand *result = &instruction->operands[0];
    return result->kind == REGISTER && uses[result->index].reads == 0 &&
           !function->registers[result->index].is_parameter;
}

static void remove_idle(Function *function) {
    Uses *uses = count_uses(function);
    size_t *moved = new_array(function->code_count, sizeof *moved);
    size_t kept = 0;
    bool starts_block = false;
    for (size_t i = 0; i < function->code_count; i++) {
        moved[i] = kept;
        starts_block |= function->code[i].starts_block;
        if (is_idle(function, uses, &function->code[i])) continue;
        function->code[kept] = function->code[i];
        function->code[kept++].starts_block = starts_block;
        starts_block = false;
    }
    function->code_count = kept;
    for (const Instruction *each = function->code; each < function->code + kept; each++) {
        for (unsigned k = 0; k < each->operand_count; k++) {
            if (each->operands[k].kind == LABEL)
                each->operands[k].index = moved[each->operands[k].index];
        }
    }
    free(moved);
    free(uses);
}

static void replace_copies(Pass *pass, Instruction *instruction) {
    for (unsigned k = instruction->result_count; k <= instruction->operand_count; k++)
        replace_if_copy(pass, operand_or_guard(instruction, k));
}

static void walk(Function *function, size_t *claims, void (*visit)(Pass *, Instruction *)) {
    Known *known = new_array(function->register_count, sizeof *known);
    Pass pass = {function, count_uses(function), known, claims, 0};
    for (size_t i = 0; i < function->code_count; i++) {
        Instruction *instruction = &function->code[i];
        if (instruction->starts_block) pass.block_start = i;
        visit(&pass, instruction);
        learn(&pass, instruction, i + 1);
    }
    free(pass.uses);
    free(known);
}

void simplify_code(Function *function) {
    for (size_t i = 0; i < function->code_count; i++) turn_into_move(function, &function->code[i]);
    size_t *claims = new_array(function->register_count, sizeof *claims);
    walk(function, claims, replace_copies);
    remove_idle(function);
    walk(function, claims, count_claims);
    walk(function, claims, fuse);
    remove_idle(function);
    free(claims);
}
