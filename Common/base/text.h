// Short texts held by value, and the way to refuse bad input.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#if defined(__MINGW32__) && !defined(__clang__) // Its plain `printf` is one without %zu.
#define PRINTF_LIKE(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define PRINTF_LIKE(position)
#endif

// What does not fit is cut off. A returned Text's `chars` last until the end of the expression.
typedef struct Text {
    char chars[2048];
} Text;

// In a function like printf: declares a Text that holds what it was given.
#define FORMATTED(name, pattern)                                                                   \
    Text name;                                                                                     \
    va_list rest;                                                                                  \
    va_start(rest, pattern);                                                                       \
    vsnprintf((name).chars, sizeof(name).chars, pattern, rest);                                    \
    va_end(rest)

PRINTF_LIKE(1) Text text(const char *format, ...);
PRINTF_LIKE(2) void append(Text *to, const char *format, ...);

// 81,920,000
Text grouped(size_t number);
// 1.5 GiB
Text in_bytes(double bytes);
// Three significant digits or more, never with an exponent: 0.0123, 1.57, 1569.
Text rounded(double number);
// As one word for a POSIX shell.
Text quoted(const char *word);

enum { EXIT_REFUSED = 2 };

// The status to exit with: this one, unless what was printed has not reached stdout.
int checked_status(int status);

// Prints "error: " and the message as one line on stderr, and exits with EXIT_REFUSED.
PRINTF_LIKE(1) _Noreturn void refuse(const char *format, ...);
