// Seeded property tests of the PTX parser, and of the order that it gives a function's code.
#include "ptx/ptx.h"
#include "base/arrays.h"
#include "base/random.h"
#include "base/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 400, MOST_BLOCKS = 12, STEPS = 60 };

// Tokens are apart, so that any blank can stand between them.
static const char SAMPLE[] =
    ".version 9.0 .target sm_90 , debug .address_size 64 .file 1 \"a.cu\" "
    ".global .align 4 .b8 table [ 8 ] = { 1 , 0 , 0 , 0 , 2 } ; "
    ".global .align 8 .u64 pointer = generic ( table ) + 4 ; "
    ".extern .shared .align 16 .b8 tile [ ] ; "
    ".func ( .param .b32 result ) twice ( .param .b32 x ) { .reg .b32 %r < 3 > ; "
    "ld.param.u32 %r1 , [ x ] ; shl.b32 %r2 , %r1 , 1 ; st.param.b32 [ result + 0 ] , %r2 ; ret ; "
    "} "
    ".visible .entry k ( .param .u64 out , .param .align 8 .b8 pair [ 16 ] ) .maxntid 64 , 1 , 1 { "
    ".local .align 4 .b8 depot [ 12 ] ; .reg .pred %p < 3 > ; .reg .f32 %f < 5 > ; "
    ".reg .b64 %rd < 3 > ; .reg .b32 %r < 4 > ; .loc 1 7 3 $L__tmp0 : ld.param.u64 %rd1 , [ out ] "
    "; "
    "top : .pragma \"nounroll\" ; ld.global.v2.f32 { %f1 , %f2 } , [ %rd1 + -8 ] ; "
    "fma.rn.f32 %f3 , %f1 , 0f3F800000 , %f2 ; shfl.sync.up.b32 %r1 | %p1 , %r2 , 1 , 0 , -1 ; "
    "{ .param .b32 a ; .param .b32 b ; st.param.b32 [ a ] , %r1 ; call.uni ( b ) , twice , ( a ) ; "
    "} "
    "@ ! %p1 bra top ; $L__tmp1 : ret ; } "
    ".section .debug_abbrev { .b8 1 , 29 , 0 , 17 , 1 , 18 , 1 , 88 , 11 , 89 , 11 , 0 , 0 , 0 } "
    ".section .debug_info { .b32 9 .b8 2 , 0 .b32 0 .b8 8 , 1 .b64 $L__tmp0 .b64 $L__tmp1 .b8 1 , "
    "9 }";

static Module *parse(const char *text) {
    return parse_module(text, strlen(text));
}

static const char *describe_function(const Function *function) {
    const char *text = format("%s %zu %zu %u", function->name, function->register_count,
                              function->argument_bytes, function->max_threads);
    for (size_t i = 0; i < function->code_count; i++) {
        const Instruction *each = &function->code[i];
        text = format("%s\n%s %d %d %u", text, each->name, each->is_unreadable, each->guard.negated,
                      each->result_count);
        for (const Operand *operand = each->operands;
             operand < each->operands + each->operand_count; operand++)
            text = format("%s %d:%" PRIu64 ":%" PRId64, text, operand->kind, operand->value,
                          (int64_t)operand->offset);
    }
    return text;
}

static const char *describe(const Module *module) {
    const char *text = format("%s %zu", module->error ? "error" : "read", module->variable_count);
    for (size_t i = 0; i < module->function_count; i++)
        text = format("%s\n%s", text, describe_function(module->functions[i]));
    return text;
}

static bool reads_sample(void) {
    const Module *module = parse(SAMPLE);
    const char *text = describe(module);
    return starts_with(text, "read 3\n") && strstr(text, "\nk 17 24 64\n") &&
           strstr(text, "\nld.global.v2.f32 0 0 2 1:0:0 1:0:0 1:0:-8\n") &&
           strstr(text, " 2:1065353216:0 ") && strstr(text, "\nbra 0 1 0 ") &&
           module->functions[1]->code[0].source->inlined_at->line == 9;
}

static bool ignores_blanks(Random *random) {
    static const char *const BLANKS[] = {" ",      "\t",          "\n",          "\r\n",
                                         "  \n\n", " // ; }\r\n", " /* ;\n} */ "};
    Words tokens = {0};
    add_split(&tokens, SAMPLE, " ");
    const char *text = "";
    for (size_t i = 0; i < tokens.count; i++)
        text =
            format("%s%s%s", text, tokens.items[i], BLANKS[random_below(random, COUNT_OF(BLANKS))]);
    return strcmp(describe(parse(text)), describe(parse(SAMPLE))) == 0;
}

static bool reads_numbers(Random *random) {
    static const char *const FORMS[] = {"%" PRId64, "0x%" PRIx64, "0%" PRIo64, "%" PRIu64 "U",
                                        "0d%016" PRIX64};
    uint64_t value = random_bits(random) >> random_below(random, 64);
    if (random_below(random, 2)) value = -value;
    char number[32];
    unsigned form = random_below(random, COUNT_OF(FORMS));
    snprintf(number, sizeof number, FORMS[form], value);
    const Module *module = parse(
        format(".entry k() { .reg .b64 x; mov.%s x, %s; }", form == 4 ? "f64" : "u64", number));
    return !module->error && module->functions[0]->code[0].operands[1].value == value;
}

// Whatever is read of it has its labels and registers within bounds.
static bool survives_damage(Random *random) {
    static const char SIGNS[] = "{}[]()<>,;:|!@.%\"+-09 \n";
    char text[sizeof SAMPLE];
    memcpy(text, SAMPLE, sizeof text);
    size_t length = random_below(random, 4) ? sizeof text - 1 : random_below(random, sizeof text);
    for (unsigned count = random_below(random, 4); count > 0; count--)
        text[random_below(random, sizeof text - 1)] = SIGNS[random_below(random, sizeof SIGNS - 1)];
    const Module *module = parse_module(text, length);
    bool is_sound = true;
    for (size_t i = 0; !module->error && i < module->function_count; i++) {
        const Function *function = module->functions[i];
        for (const Instruction *each = function->code; each < function->code + function->code_count;
             each++) {
            for (const Operand *operand = each->operands;
                 operand < each->operands + each->operand_count; operand++) {
                if (operand->kind == LABEL) is_sound &= operand->index < function->code_count;
                if (operand->kind == REGISTER)
                    is_sound &= operand->index < function->register_count;
            }
        }
    }
    return is_sound;
}

// The numbers of the blocks that a thread passes, whose predicate changes at each by the seed.
static const char *trace_of(const Function *function, Random seed) {
    const char *trace = "";
    bool truth = false;
    for (size_t at = 0, steps = 0; steps < STEPS && !is_named(function->code[at].name, "ret");) {
        const Instruction *each = &function->code[at++];
        if (is_named(each->name, "mov")) {
            trace = format("%s %" PRIu64, trace, each->operands[1].value);
            truth = random_below(&seed, 2);
            steps++;
        } else if (!each->guard.kind || truth != each->guard.negated) {
            at = each->operands[0].index;
        }
    }
    return trace;
}

static bool orders_any_flow(Random *random) {
    unsigned blocks = 1 + random_below(random, MOST_BLOCKS);
    const char *text = ".entry k() { .reg .pred p; .reg .b32 x;";
    for (unsigned i = 0; i < blocks; i++) {
        static const char *const GUARDS[] = {"@p", "@!p", "@p", ""};
        text = format("%s b%u: mov.u32 x, %u; %s bra b%u;", text, i, i,
                      GUARDS[random_below(random, 4)], random_below(random, blocks + 1));
    }
    Function *function = parse(format("%s b%u: ret; }", text, blocks))->functions[0];
    const char *before = trace_of(function, *random);
    order_code(function);
    bool goes_forward = true;
    for (size_t i = 0; i < function->code_count; i++) {
        const Instruction *each = &function->code[i];
        if (is_named(each->name, "bra")) goes_forward &= each->operands[0].index > i;
    }
    return goes_forward && strcmp(before, trace_of(function, *random)) == 0;
}

static bool holds(const char *property, bool (*test)(Random *random), int rounds) {
    Random random = {1};
    int round = 0;
    while (round < rounds && test(&random)) round++;
    printf("%s: %s\n", round == rounds ? "ok" : "FAIL", property);
    return round == rounds;
}

int main(void) {
    bool all = reads_sample();
    printf("%s: a module's variables, registers, operands and inlined calls are read\n",
           all ? "ok" : "FAIL");
    all &= holds("blanks, comments and line ends change nothing", ignores_blanks, ROUNDS / 8);
    all &= holds("a number is the same in every base", reads_numbers, ROUNDS);
    all &= holds("damaged text is refused, or read within bounds", survives_damage, 8 * ROUNDS);
    all &= holds("ordered code takes the same way, and only loops go back", orders_any_flow,
                 4 * ROUNDS);
    return !all;
}
