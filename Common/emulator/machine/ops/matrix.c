// The tensor cores' products.
#include "base/arrays.h"
#include "floats.h"
#include "fragments.h"

// A tensor core cuts each term off this many bits below the largest exponent among them, adds
// them exactly, and cuts the sum off to a float.
enum { KEPT_BITS = 25, NO_EXPONENT = -1000 };

typedef struct Product {
    Fragment a, b, c, d;
    unsigned depth; // The products that are added at once.
} Product;

typedef struct Line {
    double values[LONGEST_SIDE];
    int exponents[LONGEST_SIDE];
} Line;

// A denormal number counts as having the least normal exponent.
static int exponent_of(Type type, double value) {
    int exponent = (int)(bits_of_double(value) >> 52 & 0x7ff) - 1023;
    int least = type == F16 ? -14 : -126;
    return value == 0 ? NO_EXPONENT : exponent < least ? least : exponent;
}

static void take_lines(const Warp *warp, const Slot *slots, const Fragment *fragment, Line *lines) {
    Elements elements;
    Type type = fragment->type;
    read_fragment(warp, slots, fragment, elements);
    for (unsigned line = 0; line < fragment->lines; line++) {
        for (unsigned k = 0; k < fragment->length; k++) {
            double value = TYPES[type].class == FLOATING
                               ? decode_float(type, elements[line][k], 0)
                               : (double)(int64_t)extend(type, elements[line][k]);
            lines[line].values[k] = value;
            lines[line].exponents[k] = exponent_of(type, value);
        }
    }
}

// NOLINTBEGIN(clang-analyzer-core.*): both factors have the same length.
static double add_terms(const Line *a, const Line *b, unsigned first, unsigned end, double sum,
                        int top) {
    double plain = sum;
    for (unsigned k = first; k < end; k++) {
        plain += a->values[k] * b->values[k];
        if (a->exponents[k] + b->exponents[k] > top) top = a->exponents[k] + b->exponents[k];
    }
    if (!isfinite(plain) || top < NO_EXPONENT / 2) return plain;
    double scale = double_from((uint64_t)(1023 + KEPT_BITS - top) << 52);
    int64_t total = (int32_t)(sum * scale);
    for (unsigned k = first; k < end; k++) total += (int32_t)(a->values[k] * b->values[k] * scale);
    return (double)total / scale;
}

static uint64_t inner_product(const Op *op, const Line *a, const Line *b, uint64_t bits) {
    const Product *product = op->detail;
    Type type = product->c.type;
    if (type == S32) {
        double sum = (int32_t)bits;
        for (unsigned k = 0; k < product->a.length; k++) sum += a->values[k] * b->values[k];
        return op->flags & STAYS_FINITE ? saturate(S32, (int64_t)sum) : (uint64_t)(int64_t)sum;
    }
    for (unsigned k = 0; k < product->a.length; k += product->depth) {
        double sum = decode_float(type, bits, 0);
        sum = type == F64 ? fma(a->values[k], b->values[k], sum)
                          : add_terms(a, b, k, k + product->depth, sum, exponent_of(type, sum));
        type = product->d.type;
        bits =
            encode_float(type, sum, type == F32 && fabs(sum) < 0x1p128 ? TO_ZERO : TO_NEAREST, 0);
    }
    return bits;
}

// NOLINTEND(clang-analyzer-core.*)

static const Op *multiply(const Op *op, Warp *warp) {
    const Product *product = op->detail;
    const unsigned *counts = op->instruction->groups;
    if (!is_whole_warp(op, warp)) return op + 1;
    Line rows[LONGEST_SIDE];
    Line columns[LONGEST_SIDE];
    Elements sums;
    take_lines(warp, op->slots + counts[0], &product->a, rows);
    take_lines(warp, op->slots + counts[0] + counts[1], &product->b, columns);
    read_fragment(warp, op->slots + counts[0] + counts[1] + counts[2], &product->c, sums);
    for (unsigned row = 0; row < product->a.lines; row++) {
        for (unsigned column = 0; column < product->b.lines; column++) {
            uint64_t *sum = product->c.lines_are_rows ? &sums[row][column] : &sums[column][row];
            *sum = inner_product(op, &rows[row], &columns[column], *sum);
        }
    }
    write_fragment(warp, op->slots, counts[0], &product->d, sums);
    return op + 1;
}

// WMMA on halves names only the types of the sums.
static bool bind_product(Linker *linker, Op *op) {
    const char *name = op->instruction->name;
    bool names_factors = type_in(name, 3) != NO_TYPE;
    Product *product = NEW(Product);
    (void)linker;
    product->d = fragment_of(op, 'd', op->type);
    product->a = fragment_of(op, 'a', names_factors ? type_in(name, 1) : F16);
    product->b = fragment_of(op, 'b', names_factors ? type_in(name, 2) : F16);
    product->c = fragment_of(op, 'c', type_in(name, names_factors ? 3 : 1));
    product->depth = op->type == F64 ? 1 : product->a.length;
    if (product->a.type == TF32 && is_named(name, "wmma")) product->depth = 4;
    op->detail = product;
    op->run = multiply;
    return product->a.lines > 0 && product->b.lines > 0;
}

const Opcode MATRIX_OPCODES[] = {
    {"wmma.mma", ELEMENT_TYPES, "sync aligned row col rn satfinite " WMMA_SHAPES, NULL,
     bind_product, 0, NULL},
    {"mma", ELEMENT_TYPES,
     "sync aligned row col rn satfinite m16n8k4 m16n8k8 m16n8k16 m16n8k32 m8n8k4 m8n8k16", NULL,
     bind_product, 0, NULL},
    {0}};
