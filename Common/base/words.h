// Strings and lists of strings, for what lasts as long as its process. Nothing here is freed.
#pragma once

#include "text.h"

#include <stdbool.h>

// Always followed by a null pointer, as exec wants it.
typedef struct Words {
    const char **items;
    size_t count;
} Words;

PRINTF_LIKE(1) char *format(const char *pattern, ...);
// Prints a line on stderr, and exits with 1.
PRINTF_LIKE(1) _Noreturn void fail(const char *pattern, ...);

// False if either is null.
bool same(const char *one, const char *other);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
// Whether `list`, a string of words separated by spaces, has these `length` characters as a word.
bool among(const char *word, size_t length, const char *list);
bool is_among(const char *word, const char *list);
// The text up to the mark, or all of it.
const char *before(const char *text, const char *mark);
// What stands between the mark and the next of the characters in `ends`; null without a mark.
const char *after(const char *text, const char *mark, const char *ends);
// The first run of digits, or 0.
int number_in(const char *text);
// With a backslash before each of the special characters.
const char *escaped(const char *text, const char *special);

// Null pointers among the arguments of these two are left out.
#define WORDS(...) words_of((const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}))
#define ADD(words, ...) add_words(words, WORDS(__VA_ARGS__))
#define EACH_WORD(word, words)                                                                     \
    for (const char **(word) = (words).items; (word) && *(word); (word)++)

Words words_of(const char *const *array, size_t bytes);
void add_word(Words *words, const char *word);
void add_words(Words *words, Words more);
Words both(Words first, Words second);
const char *last_word(Words words, const char *otherwise);
const char *joined(Words words, const char *separator);
// Adds the pieces of `text` between any of the `separators`.
void add_split(Words *words, const char *text, const char *separators);
Words split(const char *text, const char *separators);

// What follows the last slash.
const char *file_name(const char *path);
// In any letter case. `ending` is in lower case.
bool has_ending(const char *path, const char *ending);
char *read_text(const char *path);
