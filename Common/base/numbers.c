#include "numbers.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static size_t times(size_t a, size_t b) {
    return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

// Appends the digits at *at to *value, and returns how many there were.
static size_t read_digits(const char **at, size_t *value) {
    size_t count = 0;
    for (; isdigit((unsigned char)**at); (*at)++, count++) {
        size_t digit = (size_t)(**at - '0');
        *value = times(*value, 10) > SIZE_MAX - digit ? SIZE_MAX : *value * 10 + digit;
    }
    return count;
}

static size_t power(size_t base, size_t exponent) {
    size_t result = 1;
    for (size_t i = 0; i < exponent && i < 64; i++) result = times(result, base);
    return result;
}

static bool accept(const char **at, char letter) {
    if (tolower((unsigned char)**at) != letter) return false;
    (*at)++;
    return true;
}

static bool read_number(const char **at, size_t *value) {
    size_t exponent = 0;
    size_t decimals = 0;
    *value = 0;
    if (!read_digits(at, value)) return false;
    if (accept(at, '^')) {
        if (!read_digits(at, &exponent)) return false;
        *value = power(*value, exponent);
        return true;
    }
    if (accept(at, '.') && !(decimals = read_digits(at, value))) return false;
    if (accept(at, 'e')) {
        accept(at, '+');
        if (!read_digits(at, &exponent)) return false;
    }
    // Without enough of an exponent, 1.000 could as well mean a thousand.
    if (exponent < decimals) return false;
    *value = times(*value, power(10, exponent - decimals));
    return true;
}

static void skip_spaces(const char **at) {
    while (isspace((unsigned char)**at)) (*at)++;
}

int parse_dimensions(const char *text, size_t *values, int capacity) {
    int count = 0;
    do {
        skip_spaces(&text);
        if (count == capacity || !read_number(&text, &values[count++])) return 0;
        skip_spaces(&text);
    } while (accept(&text, 'x'));
    return *text == '\0' ? count : 0;
}

const char *parse_list(const char *text, List *list) {
    list->count = 0;
    do {
        skip_spaces(&text);
        const char *start = text;
        size_t length = strcspn(text, ",");
        text += length;
        while (length > 0 && isspace((unsigned char)start[length - 1])) length--;
        if (length == 0) return "it has an empty item";
        if (length > MAX_ITEM_LENGTH) return "an item is too long";
        if (list->count == MAX_ITEMS) return "it has more than 32 items";
        if (list->count > 0 && start[0] == '0' && isdigit((unsigned char)start[1]))
            return "commas part its items, not thousands";
        memcpy(list->items[list->count], start, length);
        list->items[list->count++][length] = '\0';
    } while (accept(&text, ','));
    return NULL;
}
