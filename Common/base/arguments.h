// The command line of lab and of a driver: a command, then make's variables as NAME=value.
#pragma once

#include "words.h"

// The exit status of an exercise that sits out a run of many, since a variable does not suit it.
enum { EXIT_NOT_APPLICABLE = 3 };

void read_arguments(int count, char **arguments);
const char *program_path(void);
const char *command_name(void);
Words typed_variables(void);

// Null if the variable is absent or empty.
const char *argument(const char *name);
const char *argument_or(const char *name, const char *otherwise);
size_t whole_argument(const char *name, size_t usual, size_t least, size_t most);
bool wants_json(void);

// Refuses a value that is well formed but that this exercise has no use for.
PRINTF_LIKE(1) _Noreturn void not_applicable(const char *format, ...);
