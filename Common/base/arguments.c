#include "arguments.h"
#include "json.h"
#include "numbers.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>

static const char *program, *command;
static Words variables;

void read_arguments(int count, char **arguments) {
    prepare_terminal();
    bool has_command = count > 1 && !strchr(arguments[1], '=');
    program = arguments[0];
    command = has_command ? arguments[1] : "run";
    for (int i = 1 + has_command; i < count; i++) add_word(&variables, arguments[i]);
}

const char *program_path(void) {
    return program;
}

const char *command_name(void) {
    return command;
}

Words typed_variables(void) {
    return variables;
}

const char *argument_or(const char *name, const char *otherwise) {
    const char *value = "";
    EACH_WORD (word, variables) {
        if (starts_with(*word, name) && (*word)[strlen(name)] == '=')
            value = *word + strlen(name) + 1;
    }
    return *value ? value : otherwise;
}

const char *argument(const char *name) {
    return argument_or(name, NULL);
}

size_t whole_argument(const char *name, size_t usual, size_t least, size_t most) {
    const char *typed = argument(name);
    size_t value = usual;
    if (typed && (!parse_dimensions(typed, &value, 1) || value < least || value > most)) {
        refuse("%s=%s: give a whole number from %s to %s", name, typed, grouped(least).chars,
               grouped(most).chars);
    }
    return value;
}

bool wants_json(void) {
    const char *format = argument("FORMAT");
    if (!format || strcmp(format, "table") == 0) return false;
    if (strcmp(format, "json") != 0) refuse("FORMAT=%s: the formats are table and json", format);
    return true;
}

void not_applicable(const char *format, ...) {
    FORMATTED(message, format);
    if (!argument("AMONG_MANY")) refuse("%s", message.chars);
    record("unfit", "reason", message.chars);
    fprintf(stderr, "left out: %s\n", message.chars);
    exit(EXIT_NOT_APPLICABLE);
}
