#include "words.h"
#include "arrays.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    char *text = new_array(size, 1);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

void fail(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    vfprintf(stderr, pattern, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) && !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

bool among(const char *word, size_t length, const char *list) {
    while (*list) {
        const char *end = list;
        while (*end && *end != ' ') end++;
        if ((size_t)(end - list) == length && memcmp(list, word, length) == 0) return true;
        list = *end ? end + 1 : end;
    }
    return false;
}

void add_word(Words *words, const char *word) {
    if (!words->items) words->items = new_array(1, sizeof(char *));
    words->items = grow_array(words->items, words->count + 1, sizeof(char *));
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void add_words(Words *words, const Words *more) {
    for (size_t i = 0; i < more->count; i++) add_word(words, more->items[i]);
}

void add_split(Words *words, const char *text, const char *separators) {
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        add_word(words, format("%.*s", (int)length, text));
        text += length;
    }
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *read_text(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) fail("error: %s: %s", path, strerror(errno));
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = new_array(size + 1, 1);
    text[fread(text, 1, size, file)] = '\0';
    fclose(file);
    return text;
}
