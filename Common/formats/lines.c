#include "lines.h"
#include "base/file.h"
#include "base/system.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static const char *why_not_text(Bytes file) {
    if (bytes_match(file, 0, "\x1f\x8b") || bytes_match(file, 0, "PK\3\4") ||
        bytes_match(file, 0, "BZh") || bytes_match(file, 0, "\3757zXZ")) {
        return "it is compressed; unpack it first";
    }
    if (bytes_match(file, 0, "\xff\xfe") || bytes_match(file, 0, "\xfe\xff")) {
        return "it is in UTF-16 or UTF-32; save it as UTF-8";
    }
    bool has_zero = memchr(file.data, 0, file.size < 1024 ? file.size : 1024);
    return has_zero ? "it is not text in ASCII or UTF-8" : NULL;
}

void *room_for(const char *path, size_t count, size_t bytes) {
    void *memory = with_large_pages(calloc(count + 1, bytes), count * bytes);
    if (!memory) refuse("%s: there is not enough memory", path);
    return memory;
}

Lines lines_open(const char *path) {
    Lines lines = {.path = path};
    const char *failure = file_read(path, &lines.file);
    if (!failure) failure = why_not_text(lines.file);
    if (failure) refuse("cannot read %s: %s", path, failure);
    lines.file.data[lines.file.size] = '\n';
    lines.end = (const char *)lines.file.data + lines.file.size;
    lines_rewind(&lines);
    return lines;
}

void lines_close(Lines *lines) {
    free(lines->file.data);
    lines->file = (Bytes){0};
}

void lines_rewind(Lines *lines) {
    size_t mark = bytes_match(lines->file, 0, "\xef\xbb\xbf") ? 3 : 0;
    lines->at = (const char *)lines->file.data + mark;
    lines->number = 0;
}

void lines_refuse(const Lines *lines, const char *format, ...) {
    FORMATTED(cause, format);
    refuse("%s, line %zu: %s", lines->path, lines->number ? lines->number : 1, cause.chars);
}

static inline bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

static inline bool starts_comment(char c) {
    return c == '%' || c == '#';
}

static inline bool parts_words(const Lines *lines, char c) {
    return c == ' ' || c == '\t' || (c == ',' && lines->commas);
}

// Not at a # or %, or "5%" and Windows' "1.#INF" would pass for numbers.
static inline bool ends_number(const Lines *lines, char c) {
    return parts_words(lines, c) || ends_line(c);
}

static inline const char *next_word(const Lines *lines) {
    const char *at = lines->at;
    while (parts_words(lines, *at)) at++;
    return at;
}

bool lines_next(Lines *lines) {
    do {
        if (lines->number > 0) {
            const char *at = lines->at;
            while (!ends_line(*at)) at++;
            at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
            if (at >= lines->end) return false;
            lines->at = at;
        }
        lines->number++;
        lines->at = next_word(lines);
    } while (ends_line(*lines->at));
    return true;
}

bool lines_next_data(Lines *lines) {
    while (lines_next(lines)) {
        if (!starts_comment(*lines->at)) return true;
    }
    return false;
}

bool lines_has_word(Lines *lines) {
    lines->at = next_word(lines);
    return !ends_line(*lines->at) && !starts_comment(*lines->at);
}

Word lines_word(Lines *lines) {
    const char *start = next_word(lines);
    const char *at = start;
    while (!parts_words(lines, *at) && !ends_line(*at)) at++;
    lines->at = at;
    return (Word){start, (size_t)(at - start)};
}

bool word_is(Word word, const char *wanted) {
    if (word.length != strlen(wanted)) return false;
    for (size_t i = 0; i < word.length; i++) {
        if (tolower((unsigned char)word.start[i]) != wanted[i]) return false;
    }
    return true;
}

// Bytes beyond ASCII are spelled out, or a no-break space would look like a plain one.
Text word_shown(Word word) {
    enum { MOST = 40 };
    Text shown = text("'");
    for (size_t i = 0; i < word.length && i < MOST; i++) {
        unsigned char c = (unsigned char)word.start[i];
        append(&shown, c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    }
    append(&shown, word.length > MOST ? "...'" : "'");
    return shown;
}

static _Noreturn void refuse_word(Lines *lines, const char *what, const char *wanted) {
    if (!lines_has_word(lines)) lines_refuse(lines, "%s is missing", what);
    lines_refuse(lines, "%s is %s, which is not %s", what, word_shown(lines_word(lines)).chars,
                 wanted);
}

static double times_power_of_ten(double number, int64_t exponent) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (; exponent > 22 && number != 0 && isfinite(number); exponent -= 22) number *= exact[22];
    for (; exponent < -22 && number != 0; exponent += 22) number /= exact[22];
    if (exponent > 22 || exponent < -22) return number;
    return exponent < 0 ? number / exact[-exponent] : number * exact[exponent];
}

// Adds what follows the E to `exponent`. Returns where it ends, or NULL if it has no digit.
static const char *scan_exponent(const char *at, int64_t *exponent) {
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at)) return NULL;
    int64_t written = 0;
    for (; is_digit(*at); at++) {
        if (written < INT64_MAX / 100) written = 10 * written + (*at - '0');
    }
    *exponent += negative ? -written : written;
    return at;
}

// Returns where the number ends, or NULL if there is none. strtod would take several times as
// long, knows no D, and accepts hexadecimal and "nan".
static const char *scan_real(const char *at, double *number) {
    const int64_t full = INT64_MAX / 10 - 1; // Further digits are beyond a double's precision.
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(at[*at == '.'])) return NULL;
    int64_t digits = 0;
    int64_t exponent = 0;
    for (; is_digit(*at) && digits < full; at++) digits = 10 * digits + (*at - '0');
    for (; is_digit(*at); at++) exponent++;
    if (*at == '.') {
        for (at++; is_digit(*at) && digits < full; at++, exponent--) {
            digits = 10 * digits + (*at - '0');
        }
        while (is_digit(*at)) at++;
    }
    if (*at == 'e' || *at == 'E' || *at == 'd' || *at == 'D') at = scan_exponent(at + 1, &exponent);
    *number = times_power_of_ten((double)(negative ? -digits : digits), exponent);
    return at;
}

double lines_real(Lines *lines, const char *what) {
    double number = 0;
    const char *end = scan_real(next_word(lines), &number);
    if (!end || !ends_number(lines, *end) || !isfinite(number)) {
        refuse_word(lines, what, "a finite number like -1.5 or 2e-3");
    }
    lines->at = end;
    return number;
}

// MATLAB's save and NumPy's savetxt write whole numbers as reals. Past 15 digits those may have
// been rounded on the way.
static uint64_t whole_written_as_real(Lines *lines, const char *what) {
    double number = 0;
    const char *end = scan_real(next_word(lines), &number);
    if (!end || !ends_number(lines, *end) || number < 0 || number >= 1e15 ||
        fabs(number - round(number)) > 4e-16 * number) {
        refuse_word(lines, what, "a whole number from 0 to 2^64 - 1");
    }
    lines->at = end;
    return (uint64_t)round(number);
}

uint64_t lines_whole(Lines *lines, const char *what) {
    const char *start = next_word(lines);
    const char *at = start;
    uint64_t number = 0;
    for (; is_digit(*at); at++) {
        unsigned digit = (unsigned)(*at - '0');
        if (number >= UINT64_MAX / 10 && number > (UINT64_MAX - digit) / 10) break;
        number = 10 * number + digit;
    }
    if (at == start || !ends_number(lines, *at)) return whole_written_as_real(lines, what);
    lines->at = at;
    return number;
}
