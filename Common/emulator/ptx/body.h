// The state of the parser inside a function.
#pragma once

#include "parser.h"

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

// `number` gets the digits at the end of a name such as %r12.
const Symbol *look_up(const Body *body, size_t scope, Token name, size_t *number);
Operand take_operand(Body *body, Type type);
// One that cannot be read is kept, and stops the program only if it is reached.
void parse_instruction(Body *body, Token name, Operand guard);
