// What the tests of every file format share: verdicts, files, and expected refusals.
#pragma once

#include "base/bytes.h"
#include "base/random.h"
#include "tests/formats/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static Random generator = {1};
static int failures;

PRINTF_LIKE(2) static void expect(bool holds, const char *format, ...) {
    if (holds) return;
    va_list arguments;
    va_start(arguments, format);
    printf("FAIL: ");
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    failures++;
}

// Returns the path.
static const char *store(const char *path, Bytes bytes) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0) {
        refuse("cannot write the fixture %s", path);
    }
    return path;
}

// `action` must be refused in one line that holds both the path and `words`.
static void expect_refusal(void (*action)(const char *path), const char *path, const char *words) {
    Text said = outcome_of(action, path);
    said.chars[strcspn(said.chars, "\n")] = '\0';
    expect(strstr(said.chars, path) && strstr(said.chars, words),
           "%s: expected a refusal with \"%s\", got \"%s\"", path, words, said.chars);
}
