// Text files of numbers, read line by line and word by word, as any editor or system saves them:
// with or without a byte-order mark, and with LF, CRLF or CR. Whatever is wrong is refused in one
// line that gives the file, the line and the cause, which ends the program.
#pragma once

#include "base/bytes.h"
#include "base/text.h"

typedef struct Lines {
    const char *path;
    Bytes file;
    const char *at, *end; // `end` points at a newline, which stops every scan.
    size_t number;        // Of the current line, from 1. It is 0 before the first.
    bool commas;          // Set it to let commas part words, as spaces and tabs do.
} Lines;

typedef struct Word {
    const char *start;
    size_t length;
} Word;

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Zeroed memory for what a file holds, with one element to spare; or else a refusal.
void *room_for(const char *path, size_t count, size_t bytes);

Lines lines_open(const char *path);
void lines_close(Lines *lines);

// Goes back to before the first line.
void lines_rewind(Lines *lines);

// Each drops the rest of the current line, and returns false at the end of the file. The first
// passes over blank lines, and the second over comments too, which run from a # or % to the end.
bool lines_next(Lines *lines);
bool lines_next_data(Lines *lines);

// Whether the line has another word before its end or a comment.
bool lines_has_word(Lines *lines);

// The next word, even of a comment. It is empty at the end of the line.
Word lines_word(Lines *lines);
// In any letter case. `wanted` is in lower case.
bool word_is(Word word, const char *wanted);
// Quoted, and cut short if it is long.
Text word_shown(Word word);

// The next word as a number, which a refusal calls `what`, such as "the row".
// A whole number is not negative, and may be written as 12, +12, 12.0 or 1.2e1.
uint64_t lines_whole(Lines *lines, const char *what);
// Decimal and finite, with an exponent after E or Fortran's D. It is right to about 15 digits.
double lines_real(Lines *lines, const char *what);

PRINTF_LIKE(2) _Noreturn void lines_refuse(const Lines *lines, const char *format, ...);
