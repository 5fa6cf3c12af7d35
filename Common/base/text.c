#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Text text(const char *format, ...) {
    FORMATTED(result, format);
    return result;
}

void append(Text *to, const char *format, ...) {
    size_t used = strlen(to->chars);
    va_list rest;
    va_start(rest, format);
    vsnprintf(to->chars + used, sizeof to->chars - used, format, rest);
    va_end(rest);
}

Text grouped(size_t number) {
    if (number < 1000) return text("%zu", number);
    return text("%s,%03zu", grouped(number / 1000).chars, number % 1000);
}

Text in_bytes(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit < 6; unit++) bytes /= 1024;
    return text("%.4g %s", bytes, units[unit]);
}

Text rounded(double number) {
    int decimals = number > 0 ? 2 - (int)floor(log10(number)) : 0;
    return text("%.*f", decimals < 0 ? 0 : decimals > 4 ? 4 : decimals, number);
}

Text quoted(const char *word) {
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,^";
    if (*word && word[strspn(word, plain)] == '\0') return text("%s", word);
    Text result = text("'");
    for (; *word; word++) {
        if (*word == '\'') append(&result, "'\\'");
        append(&result, "%c", *word);
    }
    append(&result, "'");
    return result;
}

void refuse(const char *format, ...) {
    FORMATTED(message, format);
    for (char *at = message.chars; *at; at++) {
        if ((unsigned char)*at < ' ') *at = '?';
    }
    fflush(stdout);
    fprintf(stderr, "error: %s\n", message.chars);
    exit(EXIT_REFUSED);
}

int checked_status(int status) {
    if (fflush(stdout) != 0 || ferror(stdout))
        refuse("the results could not be written; is the disk full?");
    return status;
}
