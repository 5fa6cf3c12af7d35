// Strings and lists of strings, for what lasts as long as its process. Nothing here is freed.
#ifndef PMPP_BASE_WORDS_H
#define PMPP_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

// Always followed by a null pointer, as exec wants it.
typedef struct Words {
    const char **items;
    size_t count;
} Words;

__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);
// Prints a line on stderr, and exits with 1.
__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *pattern, ...);

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
// Whether `list`, a string of words separated by spaces, has these `length` characters as a word.
bool among(const char *word, size_t length, const char *list);

void add_word(Words *words, const char *word);
void add_words(Words *words, const Words *more);
// Adds the pieces of `text` between any of the `separators`.
void add_split(Words *words, const char *text, const char *separators);

// What follows the last slash.
const char *file_name(const char *path);
char *read_text(const char *path);

#endif
