// PTX's tokens and constant expressions.
#include "base/arrays.h"
#include "parser.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_EXPRESSION = 64 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' || c == '%';
}

static char peek(const Parser *parser, size_t ahead) {
    return ahead < (size_t)(parser->end - parser->at) ? parser->at[ahead] : '\0';
}

static void skip_blanks(Parser *parser) {
    while (parser->at < parser->end) {
        if (peek(parser, 0) == '/' && peek(parser, 1) == '/') {
            while (parser->at < parser->end && *parser->at != '\n') parser->at++;
        } else if (peek(parser, 0) == '/' && peek(parser, 1) == '*') {
            size_t length = 4;
            while (peek(parser, length) && strncmp(parser->at + length - 2, "*/", 2) != 0) length++;
            parser->at = peek(parser, length) ? parser->at + length : parser->end;
        } else if ((unsigned char)*parser->at <= ' ') {
            parser->at++;
        } else {
            return;
        }
    }
}

// A directive ends at the next dot, as in .reg.b32. Other words take their dots with them.
static size_t word_length(const Parser *parser) {
    char first = *parser->at;
    bool is_decimal = is_digit(first) && !(first == '0' && is_letter(peek(parser, 1)));
    for (size_t length = 1;; length++) {
        char c = peek(parser, length);
        bool signs_exponent =
            is_decimal && (c == '-' || c == '+') && (peek(parser, length - 1) | 32) == 'e';
        if (c == ':' && peek(parser, length + 1) == ':') {
            length++;
        } else if (!is_letter(c) && !is_digit(c) && !signs_exponent && (c != '.' || first == '.')) {
            return length;
        }
    }
}

void advance(Parser *parser) {
    skip_blanks(parser);
    char first = peek(parser, 0);
    size_t length = parser->at < parser->end;
    if (is_letter(first) || is_digit(first) || first == '.') {
        length = word_length(parser);
    } else if (first == '"') {
        while (peek(parser, length) && peek(parser, length) != '"')
            length += peek(parser, length) == '\\' && peek(parser, length + 1) ? 2 : 1;
        length += peek(parser, length) == '"';
    } else if ((first == '<' || first == '>') && peek(parser, 1) == first) {
        length = 2;
    }
    parser->token = (Token){parser->at, length};
    parser->at += length;
}

bool looks_at(const Parser *parser, const char *text) {
    Token token = parser->token;
    return token.length && *token.start == *text && strlen(text) == token.length &&
           memcmp(token.start, text, token.length) == 0;
}

bool accept(Parser *parser, const char *text) {
    bool found = looks_at(parser, text);
    if (found) advance(parser);
    return found;
}

void refuse_syntax(const Parser *parser) {
    longjmp(*parser->on_error, 1);
}

void expect(Parser *parser, const char *text) {
    if (!accept(parser, text)) refuse_syntax(parser);
}

bool looks_at_name(const Parser *parser) {
    return parser->token.length && is_letter(*parser->token.start) && !looks_at(parser, "WARP_SZ");
}

Token take_name(Parser *parser) {
    if (!looks_at_name(parser)) refuse_syntax(parser);
    Token name = parser->token;
    advance(parser);
    return name;
}

char *text_of(Token token) {
    return memcpy(new_array(token.length + 1, 1), token.start, token.length);
}

void skip_statement(Parser *parser) {
    while (parser->token.length && !accept(parser, ";")) advance(parser);
}

typedef struct Number {
    uint64_t bits;
    Type type; // F32, F64, or NO_TYPE for an integer.
} Number;

static Number take_literal(Parser *parser) {
    if (accept(parser, "WARP_SZ")) return (Number){32, NO_TYPE};
    char text[80] = "";
    Token token = parser->token;
    if (!token.length || !is_digit(*token.start) || token.length >= sizeof text)
        refuse_syntax(parser);
    memcpy(text, token.start, token.length);
    int base = text[0] == '0' ? text[1] | 32 : 0;
    char *rest = NULL;
    Number number = {.type = base == 'f' ? F32 : base == 'd' ? F64 : NO_TYPE};
    if (number.type || base == 'x' || base == 'b') {
        number.bits = strtoull(text + 2, &rest, base == 'b' ? 2 : 16);
    } else if (strpbrk(text, ".eE")) {
        number.type = F64;
        memcpy(&number.bits, &(double){strtod(text, &rest)}, sizeof(double));
    } else {
        number.bits = strtoull(text, &rest, 0);
    }
    if (rest[*rest == 'U']) refuse_syntax(parser);
    advance(parser);
    return number;
}

static Number take_expression(Parser *parser, int level, int depth);

static Number take_factor(Parser *parser, int depth) {
    if (depth > DEEPEST_EXPRESSION) refuse_syntax(parser);
    if (accept(parser, "(")) {
        Number number = take_expression(parser, 0, depth + 1);
        expect(parser, ")");
        return number;
    }
    if (accept(parser, "+")) return take_factor(parser, depth + 1);
    if (accept(parser, "~")) return (Number){~take_factor(parser, depth + 1).bits, NO_TYPE};
    if (!accept(parser, "-")) return take_literal(parser);
    Number number = take_factor(parser, depth + 1);
    number.bits = number.type ? number.bits ^ 1ull << (TYPES[number.type].bits - 1) : -number.bits;
    return number;
}

// From the loosest operator to the tightest. With any other, a statement is left unread.
static Number take_expression(Parser *parser, int level, int depth) {
    static const char *const LEVELS[][2] = {{"|"}, {"&"}, {"<<"}, {"+", "-"}, {"*"}};
    if (level == COUNT_OF(LEVELS)) return take_factor(parser, depth);
    Number left = take_expression(parser, level + 1, depth);
    while (looks_at(parser, LEVELS[level][0]) ||
           (LEVELS[level][1] && looks_at(parser, LEVELS[level][1]))) {
        char sign = *parser->token.start;
        advance(parser);
        Number right = take_expression(parser, level + 1, depth);
        if (left.type || right.type) refuse_syntax(parser);
        switch (sign) {
        case '|': left.bits |= right.bits; break;
        case '&': left.bits &= right.bits; break;
        case '<': left.bits <<= right.bits % 64; break;
        case '+': left.bits += right.bits; break;
        case '-': left.bits -= right.bits; break;
        default: left.bits *= right.bits;
        }
    }
    return left;
}

uint64_t take_number(Parser *parser, Type wanted) {
    Number number = take_expression(parser, 0, 0);
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } given = {number.bits}, converted = {0};
    if (number.type == F64 && wanted == F32) {
        converted.narrow = (float)given.wide;
    } else if (number.type == F32 && wanted == F64) {
        converted.wide = given.narrow;
    } else {
        converted = given;
    }
    return converted.bits;
}
