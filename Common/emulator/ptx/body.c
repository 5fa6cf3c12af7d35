// A function: its parameters, registers, labels and instructions.
#include "base/arrays.h"
#include "base/words.h"
#include "parser.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REGISTERS = 1 << 22, LARGEST_PARAMETER = 1 << 20, LARGEST_LOCAL = 1 << 24 };

// What a name stands for. `count` is that of %r<count>, or of a branch's list of targets.
typedef struct Symbol {
    Operand meaning;
    size_t count;
    Token *targets;
} Symbol;

// A label may be used before it is defined, so it is looked up at the function's end.
typedef struct LabelUse {
    size_t instruction, operand, scope;
    Token name;
} LabelUse;

typedef struct Body {
    Parser *parser;
    Function *function;
    Function *declared; // What it becomes; null if that has a definition already.
    Table symbols;      // By name and scope.
    size_t *parents;    // Of each scope; the outermost is 0.
    size_t scope_count, scope;
    LabelUse *uses;
    size_t use_count;
    const Source *source;
    bool stays_rolled; // For the next instruction.
} Body;

static Symbol *define(Body *body, Token name, Operand meaning) {
    Symbol *symbol = NEW(Symbol);
    symbol->meaning = meaning;
    table_add(&body->symbols, text_key(name.start, name.length, body->scope))->pointer = symbol;
    return symbol;
}

static Token token_of(const char *text) {
    return (Token){text, strlen(text)};
}

// `number` gets the digits at the end of a name such as %r12.
static const Symbol *look_up(const Body *body, size_t scope, Token name, size_t *number) {
    size_t stem = name.length;
    while (stem > 0 && name.start[stem - 1] >= '0' && name.start[stem - 1] <= '9') stem--;
    for (;; scope = body->parents[scope]) {
        const Symbol *symbol =
            table_pointer(&body->symbols, text_key(name.start, name.length, scope));
        *number = 0;
        if (symbol) return symbol;
        for (size_t cut = stem; cut < name.length && name.length - cut < 9; cut++) {
            symbol = table_pointer(&body->symbols, text_key(name.start, cut, ~scope));
            *number = 0;
            for (size_t i = cut; i < name.length; i++) *number = *number * 10 + name.start[i] - '0';
            if (symbol && *number < symbol->count) return symbol;
        }
        if (scope == 0) return NULL;
    }
}

static Operand add_registers(Body *body, Register like, size_t count) {
    Function *function = body->function;
    if (count > MAX_REGISTERS - function->register_count) refuse(body->parser);
    Operand first = {.kind = REGISTER, .index = function->register_count};
    while (count-- > 0) *PUSH(function->registers, function->register_count) = like;
    return first;
}

static void parse_registers(Body *body) {
    Parser *parser = body->parser;
    Type type = NO_TYPE;
    const Variable *declared = take_declaration(parser, GENERIC, &type);
    Register like = {type, (unsigned)declared->bytes, false};
    for (Token name = token_of(declared->name);; name = take_name(parser)) {
        if (accept(parser, "<")) {
            Symbol *range = NEW(Symbol);
            range->count = take_number(parser, NO_TYPE);
            range->meaning = add_registers(body, like, range->count);
            table_add(&body->symbols, text_key(name.start, name.length, ~body->scope))->pointer =
                range;
            expect(parser, ">");
        } else {
            define(body, name, add_registers(body, like, 1));
        }
        if (!accept(parser, ",")) return;
    }
}

static Variable *parse_variable(Body *body, Space space, bool is_register) {
    Parser *parser = body->parser;
    Type type = NO_TYPE;
    Variable *variable = take_declaration(parser, space, &type);
    finish_declaration(parser, variable, type);
    if (variable->bytes > (space == PARAMETER ? LARGEST_PARAMETER : LARGEST_LOCAL)) refuse(parser);
    Operand meaning = {.kind = VARIABLE, .variable = variable};
    if (is_register)
        meaning = add_registers(body, (Register){type, (unsigned)variable->bytes, true}, 1);
    const Symbol *symbol = define(body, token_of(variable->name), meaning);
    if (space == PARAMETER) return variable;
    // The debug information names it from outside the function.
    uint64_t key = text_key(variable->name, strlen(variable->name), 0);
    if (!table_get(&parser->symbols, key))
        table_add(&parser->symbols, key)->pointer = (void *)&symbol->meaning;
    return variable;
}

static void place(Variable *variable, size_t *end) {
    variable->address = round_up(*end, variable->alignment);
    *end = variable->address + variable->bytes;
}

static size_t parse_parameters(Body *body) {
    Parser *parser = body->parser;
    Function *function = body->function;
    size_t count = 0;
    if (!accept(parser, "(")) return 0;
    for (; !accept(parser, ")"); count++) {
        if (count > 0) expect(parser, ",");
        expect(parser, ".param");
        Variable *variable = parse_variable(body, PARAMETER, !function->is_kernel);
        if (!function->is_kernel) continue;
        place(variable, &function->argument_bytes);
        *PUSH(function->arguments, function->argument_count) = variable;
    }
    return count;
}

static uint64_t take_place(Parser *parser, Source *source) {
    source->file = file_numbered(parser, take_number(parser, NO_TYPE));
    source->line = (int)take_number(parser, NO_TYPE);
    source->column = (int)take_number(parser, NO_TYPE);
    return mix((uintptr_t)source->file, (uint64_t)source->line << 32 | (unsigned)source->column) |
           1;
}

// Code that belongs to no line stays with the one before it.
static void parse_location(Body *body) {
    Parser *parser = body->parser;
    Function *function = body->function;
    Source *source = NEW(Source);
    uint64_t key = take_place(parser, source);
    while (accept(parser, ",")) {
        if (accept(parser, "inlined_at")) {
            Source *call = NEW(Source);
            const Source *known = table_pointer(&parser->sources, take_place(parser, call));
            source->inlined_at = known ? known : call;
        } else {
            expect(parser, "function_name");
            advance(parser);
            if (accept(parser, "+")) advance(parser);
        }
    }
    table_add(&parser->sources, key)->pointer = source;
    if (source->line == 0) return;
    body->source = source;
    if (!function->source) function->source = source;
    if (!source->inlined_at && source->file == function->source->file &&
        source->line > function->last_line) {
        function->last_line = source->line;
    }
}

static void add_label(Body *body, Instruction *instruction, Token name) {
    *PUSH(body->uses, body->use_count) =
        (LabelUse){body->function->code_count, instruction->operand_count, body->scope, name};
    *PUSH(instruction->operands, instruction->operand_count) = (Operand){.kind = LABEL};
}

static Operand meaning_of(Body *body, Token name) {
    size_t number = 0;
    const Symbol *symbol = look_up(body, body->scope, name, &number);
    const Operand *known = symbol ? &symbol->meaning : module_symbol(body->parser, name);
    if (!known && *name.start != '%') refuse(body->parser);
    Operand operand = known ? *known : (Operand){.kind = SPECIAL, .name = text_of(name)};
    if (operand.kind == LABEL) refuse(body->parser);
    if (operand.kind == REGISTER) operand.index += number;
    return operand;
}

static Operand take_operand(Body *body, Type type) {
    Parser *parser = body->parser;
    bool is_address = accept(parser, "[");
    bool negated = accept(parser, "!");
    Operand operand = {.kind = IMMEDIATE};
    if (accept(parser, "_")) {
        operand.kind = NO_OPERAND;
    } else if (!looks_at_name(parser)) {
        operand.value = take_number(parser, type);
    } else {
        operand = meaning_of(body, take_name(parser));
        if (looks_at(parser, "+") || looks_at(parser, "-")) {
            if (!is_address && operand.kind != VARIABLE) refuse(parser);
            *(is_address ? &operand.offset : &operand.value) = take_number(parser, NO_TYPE);
        }
    }
    if (is_address) expect(parser, "]");
    operand.is_address = is_address;
    operand.negated = negated;
    return operand;
}

static void take_group(Body *body, Instruction *instruction, Type type) {
    Parser *parser = body->parser;
    bool is_call = is_named(instruction->name, "call");
    const char *end = accept(parser, "{") ? "}" : is_call && accept(parser, "(") ? ")" : NULL;
    unsigned first = instruction->operand_count;
    if (instruction->group_count == MAX_GROUPS) refuse(parser);
    if (end && accept(parser, end)) return;
    do {
        Operand operand = take_operand(body, type);
        if (operand.kind == FUNCTION && !is_call) operand.function->address_is_taken = true;
        *PUSH(instruction->operands, instruction->operand_count) = operand;
    } while (accept(parser, end ? "," : "|"));
    if (end) expect(parser, end);
    instruction->groups[instruction->group_count++] = instruction->operand_count - first;
}

static void take_targets(Body *body, Instruction *instruction) {
    size_t number = 0;
    const Symbol *list = look_up(body, body->scope, take_name(body->parser), &number);
    if (!list || !list->targets) refuse(body->parser);
    for (size_t i = 0; i < list->count; i++) add_label(body, instruction, list->targets[i]);
}

// A call's operands are its results, its function, and its arguments. A prototype is left out.
static void take_operands(Body *body, Instruction *instruction) {
    Parser *parser = body->parser;
    const char *name = instruction->name;
    Type type = type_in(name, 1) && !is_named(name, "slct") ? type_in(name, 1) : type_in(name, 0);
    bool is_call = is_named(name, "call");
    bool waits = (is_named(name, "bar") || is_named(name, "barrier")) && !has_part(name, "red");
    bool has_results = is_call ? looks_at(parser, "(")
                               : !looks_at(parser, "[") && !waits && !is_named(name, "brx") &&
                                     !is_named(name, "nanosleep");
    if (is_named(name, "bra")) add_label(body, instruction, take_name(parser));
    while (!is_named(name, "bra") && !looks_at(parser, ";")) {
        size_t number = 0;
        const Symbol *symbol = is_call ? look_up(body, body->scope, parser->token, &number) : NULL;
        if (symbol && symbol->meaning.kind == NO_OPERAND) {
            advance(parser);
        } else if (is_named(name, "brx") && instruction->group_count == 1) {
            take_targets(body, instruction);
        } else {
            take_group(body, instruction, type);
        }
        if (!accept(parser, ",")) break;
    }
    if (is_named(name, "brx") && instruction->operand_count < 2) refuse(parser);
    if (has_results && instruction->group_count > 0 && instruction->operands[0].kind != IMMEDIATE)
        instruction->result_count = instruction->groups[0];
    expect(parser, ";");
}

// One that cannot be read is kept, and stops the program only if it is reached.
static void parse_instruction(Body *body, Token name, Operand guard) {
    Parser *parser = body->parser;
    Instruction *instruction = NEW(Instruction);
    *instruction = (Instruction){.name = text_of(name), .guard = guard, .source = body->source};
    for (; parser->token.length && *parser->token.start == '.'; advance(parser))
        instruction->name = format("%s%s", instruction->name, text_of(parser->token));
    jmp_buf on_error;
    jmp_buf *outer = parser->on_error;
    size_t use_count = body->use_count;
    parser->on_error = &on_error;
    if (setjmp(on_error) == 0) {
        take_operands(body, instruction);
    } else {
        instruction->is_unreadable = true;
        instruction->operand_count = instruction->group_count = instruction->result_count = 0;
        body->use_count = use_count;
        skip_statement(parser);
    }
    parser->on_error = outer;
    instruction->stays_rolled = body->stays_rolled;
    body->stays_rolled = false;
    *PUSH(body->function->code, body->function->code_count) = *instruction;
    free(instruction);
}

static void parse_labelled(Body *body, Token name) {
    Parser *parser = body->parser;
    if (accept(parser, ".branchtargets")) {
        Symbol *list = define(body, name, (Operand){0});
        do {
            Token target = take_name(parser);
            *PUSH(list->targets, list->count) = target;
        } while (accept(parser, ","));
        expect(parser, ";");
    } else if (accept(parser, ".callprototype") || accept(parser, ".calltargets")) {
        define(body, name, (Operand){0});
        skip_statement(parser);
    } else {
        define(body, name, (Operand){.kind = LABEL, .index = body->function->code_count});
        if (!parser->module->is_debug || !body->declared) return;
        Mark *mark = table_add(&parser->marks, text_key(name.start, name.length, 0))->pointer =
            NEW(Mark);
        *mark = (Mark){body->declared, body->function->code_count};
    }
}

static void parse_statement(Body *body) {
    Parser *parser = body->parser;
    if (accept(parser, ".loc")) {
        parse_location(body);
    } else if (accept(parser, ".pragma")) {
        body->stays_rolled |= accept(parser, "\"nounroll\"");
        skip_statement(parser);
    } else if (accept(parser, ".reg")) {
        parse_registers(body);
    } else if (accept(parser, ".param")) {
        parse_variable(body, PARAMETER, true);
    } else if (accept(parser, ".local")) {
        place(parse_variable(body, LOCAL, false), &body->function->local_bytes);
    } else if (accept(parser, ".shared")) {
        Variable *variable = parse_variable(body, SHARED, false);
        *PUSH(parser->module->variables, parser->module->variable_count) = variable;
    } else if (accept(parser, "@")) {
        Operand guard = take_operand(body, PRED);
        parse_instruction(body, take_name(parser), guard);
    } else if (!accept(parser, ";")) {
        Token name = take_name(parser);
        if (accept(parser, ":")) {
            parse_labelled(body, name);
        } else {
            parse_instruction(body, name, (Operand){0});
        }
    }
}

static void parse_statements(Body *body) {
    Function *function = body->function;
    while (body->scope > 0 || !accept(body->parser, "}")) {
        if (accept(body->parser, "{")) {
            *PUSH(body->parents, body->scope_count) = body->scope;
            body->scope = body->scope_count - 1;
        } else if (accept(body->parser, "}")) {
            body->scope = body->parents[body->scope];
        } else {
            parse_statement(body);
        }
    }
    *PUSH(function->code, function->code_count) =
        (Instruction){.name = "ret", .source = body->source};
    for (const LabelUse *use = body->uses; use < body->uses + body->use_count; use++) {
        size_t number = 0;
        const Symbol *label = look_up(body, use->scope, use->name, &number);
        if (!label || label->meaning.kind != LABEL) {
            body->parser->token = use->name;
            refuse(body->parser);
        }
        function->code[use->instruction].operands[use->operand] = label->meaning;
    }
}

// Those that only guide ptxas, such as .maxnreg, are passed over.
static void parse_limits(Parser *parser, Function *function) {
    while (parser->token.length && *parser->token.start == '.') {
        unsigned sides[3] = {1, 1, 1};
        Token directive = parser->token;
        if (accept(parser, ".pragma")) {
            skip_statement(parser);
            continue;
        }
        advance(parser);
        for (int i = 0; i < 3 && parser->token.length && !strchr(".{;", *parser->token.start);
             i++) {
            sides[i] = (unsigned)take_number(parser, NO_TYPE);
            if (!accept(parser, ",")) break;
        }
        if (among(directive.start, directive.length, ".maxntid .reqntid"))
            function->max_threads = sides[0] * sides[1] * sides[2];
        if (among(directive.start, directive.length, ".reqntid"))
            memcpy(function->required_threads, sides, sizeof sides);
        if (among(directive.start, directive.length, ".reqnctapercluster"))
            memcpy(function->cluster, sides, sizeof sides);
    }
}

void parse_function(Parser *parser, bool is_kernel, bool is_visible) {
    Function read = {.is_kernel = is_kernel, .module = parser->module};
    Body body = {.parser = parser, .function = &read};
    *PUSH(body.parents, body.scope_count) = 0;
    if (!is_kernel) read.result_count = parse_parameters(&body);
    Function *function = declare_function(parser, take_name(parser));
    if (!function->is_defined) body.declared = function;
    size_t parameter_count = parse_parameters(&body);
    if (!is_kernel) read.parameter_count = parameter_count;
    parse_limits(parser, &read);
    read.is_defined = accept(parser, "{");
    if (read.is_defined) parse_statements(&body);
    if (!read.is_defined) expect(parser, ";");
    if (function->is_defined) return;
    read.name = function->name;
    read.definition = function->definition;
    read.address_is_taken = function->address_is_taken;
    read.is_visible = is_visible;
    *function = read;
    table_clear(&body.symbols);
}
