// Finds each operand of a program its slot.
#pragma once

#include "ptx/table.h"
#include "state.h"

// A value that is the same for a whole block: a kernel's parameter, or a special register.
typedef struct Broadcast {
    int special; // Negative for a parameter.
    uint64_t argument;
    Slot slot;
} Broadcast;

// A program that is being linked.
typedef struct Linker {
    Program *program;
    ServiceFinder *find_service;
    Routine *routine; // The one whose ops are being made.
    bool *is_brief;   // For each of its registers: whether no path ever waits while it is in use.
    Table slots;      // Of constants and broadcasts.
    size_t constant_bytes, constant_room;
    const char *lacking; // Set by slot_for.
} Linker;

// registers.c. Gives the routine's registers their slots, and sets `is_brief`. Its ops must have
// their opcodes.
void allocate_registers(Linker *linker);

// operands.c. A register has a width of its own; anything else gets `bytes` a lane.
Slot slot_for(Linker *linker, const Operand *operand, unsigned bytes);
// Those that the blocks of a grid have in common are filled only `for_grid`.
void fill_broadcasts(Block *block, bool for_grid);

// link.c. Null unless the program can call it.
const Routine *routine_of(const Program *program, const Function *function);
