// Running the compilers, and what cuemu adds to their command lines.
#pragma once

#include "options.h"

// A compiler may come with arguments, as in "ccache g++".
Words command_for(const char *compiler);
// The program of such a command: its last word that is no option.
const char *program_of(const char *compiler);
// The same for the C++ compiler that cuemu uses unless -ccbin names another.
const char *default_cxx_compiler(void);

// Null if the command succeeds, and then its messages are passed on; else these messages.
const char *attempt(const Options *options, const Words *command);
// Passes the messages on, or one line if they come of something that the emulator lacks.
__attribute__((noreturn)) void give_up(const Options *options, const char *messages);
void run_tool(const Options *options, const Words *command);
// Tries once more, if the code uses names that the toolkit has dropped.
void run_host_compiler(const Options *options, Words *command);

// The path of a part of cuemu, such as "lib/libcuemu.a".
const char *installed(const char *part);
// For a host compiler: the folders of cuemu's and the toolkit's headers.
void add_emulator_headers(Words *command);
// The start of every command for nvcc.
Words nvcc_command(const Options *options);
// The folder above the one that holds this program.
const char *installation_prefix(void);
