#include "words.h"
#include "arrays.h"

#include <ctype.h>
#include <errno.h>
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
    FORMATTED(message, pattern);
    fprintf(stderr, "%s\n", message.chars);
    exit(1);
}

bool same(const char *one, const char *other) {
    return one && other && strcmp(one, other) == 0;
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

bool is_among(const char *word, const char *list) {
    return among(word, strlen(word), list);
}

const char *before(const char *text, const char *mark) {
    return strstr(text, mark) ? format("%.*s", (int)(strstr(text, mark) - text), text) : text;
}

const char *after(const char *text, const char *mark, const char *ends) {
    const char *found = strstr(text, mark);
    if (!found) return NULL;
    found += strlen(mark);
    return format("%.*s", (int)strcspn(found, ends), found);
}

int number_in(const char *text) {
    return (int)strtol(text + strcspn(text, "0123456789"), NULL, 10);
}

const char *escaped(const char *text, const char *special) {
    char *result = new_array(2 * strlen(text) + 1, 1);
    for (char *to = result; *text; *to++ = *text++) {
        if (strchr(special, *text)) *to++ = '\\';
    }
    return result;
}

void add_word(Words *words, const char *word) {
    if (!words->items) words->items = new_array(1, sizeof(char *));
    words->items = grow_array(words->items, words->count + 1, sizeof(char *));
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

Words words_of(const char *const *array, size_t bytes) {
    Words words = {0};
    for (size_t i = 0; i < bytes / sizeof(char *); i++) {
        if (array[i]) add_word(&words, array[i]);
    }
    return words;
}

void add_words(Words *words, Words more) {
    EACH_WORD (word, more) add_word(words, *word);
}

Words both(Words first, Words second) {
    Words words = words_of(first.items, first.count * sizeof(char *));
    add_words(&words, second);
    return words;
}

const char *last_word(Words words, const char *otherwise) {
    return words.count ? words.items[words.count - 1] : otherwise;
}

const char *joined(Words words, const char *separator) {
    const char *all = NULL;
    EACH_WORD (word, words) all = all ? format("%s%s%s", all, separator, *word) : *word;
    return all ? all : "";
}

void add_split(Words *words, const char *text, const char *separators) {
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        add_word(words, format("%.*s", (int)length, text));
        text += length;
    }
}

Words split(const char *text, const char *separators) {
    Words words = {0};
    add_split(&words, text, separators);
    return words;
}

bool has_ending(const char *path, const char *ending) {
    Text lower = text("%s", strrchr(path, '.') ? strrchr(path, '.') : "");
    for (char *at = lower.chars; *at; at++) *at = (char)tolower((unsigned char)*at);
    return same(lower.chars, ending);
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
