// ptxas unrolls short counted loops once more: into a loop of four turns at a time, then two turns,
// then the rest. That changes no result, but lanes with different counts of turns then run in other
// company, and make other requests. Every copy here keeps its own test of the loop's end.
#include "base/words.h"
#include "uses.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_BODY = 40, COPIES = 6, TEST_LENGTH = 3 };

typedef struct Loop {
    size_t head, length;            // With the branch back.
    const Instruction *test, *step; // The comparison of its counter, and the addition to it.
} Loop;

static bool is_register(const Operand *operand, const Operand *other) {
    return operand->kind == REGISTER && other->kind == REGISTER && operand->index == other->index;
}

// The one instruction of the loop that sets the register; else null. `count` is how many do.
static const Instruction *writer_of(const Instruction *body, size_t length, const Operand *operand,
                                    int *count) {
    const Instruction *writer = NULL;
    *count = 0;
    for (const Instruction *each = body; each < body + length; each++) {
        for (unsigned k = 0; k < each->result_count; k++) {
            if (!is_register(&each->operands[k], operand)) continue;
            writer = each;
            ++*count;
        }
    }
    return *count == 1 && !writer->guard.kind && writer->operand_count == 3 ? writer : NULL;
}

static bool is_plain(const Instruction *instruction) {
    const char *name = instruction->name;
    return !instruction->is_unreadable && !instruction->stays_rolled && !has_part(name, "sync") &&
           !has_part(name, "volatile") &&
           !among(name, strcspn(name, "."), "bra brx call ret exit trap atom red bar barrier");
}

static bool find_loop(const Function *function, size_t last, const bool *is_target, Loop *loop) {
    const Instruction *back = &function->code[last];
    if (!is_named(back->name, "bra") || back->is_unreadable || !back->guard.kind) return false;
    size_t head = back->operands[0].index;
    if (head >= last || last - head > LONGEST_BODY || is_target[last]) return false;
    for (size_t i = head; i < last; i++) {
        if (!is_plain(&function->code[i]) || (i > head && is_target[i])) return false;
    }
    const Instruction *body = &function->code[head];
    int count = 0;
    const Instruction *test = writer_of(body, last - head, &back->guard, &count);
    if (!test || !is_named(test->name, "setp")) return false;
    writer_of(body, last - head, &test->operands[2], &count);
    if (count > 0) return false;
    const Instruction *step = writer_of(body, last - head, &test->operands[1], &count);
    *loop = (Loop){head, last - head + 1, test, step};
    return step && starts_with(step->name, "add.s") && step->operands[2].kind == IMMEDIATE &&
           is_register(&step->operands[1], &test->operands[1]);
}

static Operand new_register(Function *function, Register like) {
    *PUSH(function->registers, function->register_count) = like;
    return (Operand){.kind = REGISTER, .index = function->register_count - 1};
}

static Instruction *add_copy(Function *output, const Instruction *like) {
    Instruction *copy = PUSH(output->code, output->code_count);
    *copy = *like;
    copy->operands = new_array(like->operand_count, sizeof(Operand));
    memcpy(copy->operands, like->operands, like->operand_count * sizeof(Operand));
    return copy;
}

// Jumps to `otherwise` unless that many turns are left.
static void add_test(Function *function, Function *output, const Loop *loop, uint64_t turns,
                     size_t otherwise) {
    const Instruction *back = &function->code[loop->head + loop->length - 1];
    uint64_t step = loop->step->operands[2].value;
    Instruction *sum = add_copy(output, loop->step);
    Operand ahead = sum->operands[0] =
        new_register(function, function->registers[sum->operands[0].index]);
    sum->operands[2].value = (turns - 1) * step;
    Instruction *test = add_copy(output, loop->test);
    bool falls = (int64_t)step < 0;
    test->name = format("setp.%s%s", falls ? "le" : "ge", strchr(loop->step->name, '.'));
    Operand ends = test->operands[0] =
        new_register(function, function->registers[back->guard.index]);
    test->operands[1] = ahead;
    Instruction *branch = add_copy(output, back);
    branch->guard = ends;
    branch->operands[0].index = otherwise;
    for (Instruction *added = branch + 1 - TEST_LENGTH; added <= branch; added++)
        added->text_line = 0;
}

static void add_turns(const Function *function, Function *output, const Loop *loop, int turns,
                      size_t end) {
    for (int turn = 0; turn < turns; turn++) {
        for (size_t i = 0; i < loop->length; i++) add_copy(output, &function->code[loop->head + i]);
        Instruction *branch = &output->code[output->code_count - 1];
        branch->guard.negated = !branch->guard.negated;
        branch->operands[0].index = end;
    }
}

// The loop itself stays behind what is added, for the turns that remain.
static void unroll(Function *function, const Loop *loop) {
    size_t added = 2 * TEST_LENGTH + COPIES * loop->length + 1;
    size_t last = loop->head + loop->length - 1;
    Function output = {0};
    for (size_t i = 0; i < function->code_count; i++) {
        if (i == loop->head) {
            add_test(function, &output, loop, 4, i + TEST_LENGTH + 4 * loop->length + 1);
            add_turns(function, &output, loop, 4, last + added + 1);
            Instruction *again = add_copy(&output, &function->code[last]);
            again->guard = (Operand){0};
            again->text_line = 0;
            add_test(function, &output, loop, 2, i + added);
            add_turns(function, &output, loop, 2, last + added + 1);
        }
        Instruction *kept = PUSH(output.code, output.code_count);
        *kept = function->code[i];
        for (Operand *label = kept->operands; label < kept->operands + kept->operand_count;
             label++) {
            if (label->kind == LABEL && (label->index > loop->head || i == last))
                label->index += added;
        }
    }
    free(function->code);
    function->code = output.code;
    function->code_count = output.code_count;
}

// From the last to the first, so that what is still to be looked at stays where it is.
void unroll_loops(Function *function) {
    bool *is_target = new_array(function->code_count, sizeof *is_target);
    for (const Instruction *each = function->code; each < function->code + function->code_count;
         each++) {
        for (unsigned k = 0; k < each->operand_count; k++) {
            if (each->operands[k].kind == LABEL) is_target[each->operands[k].index] = true;
        }
    }
    for (size_t last = function->code_count; last-- > 0;) {
        Loop loop;
        if (!find_loop(function, last, is_target, &loop)) continue;
        unroll(function, &loop);
        last = loop.head;
    }
    free(is_target);
}
