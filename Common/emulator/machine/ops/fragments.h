// How a matrix is spread over a warp's registers. It is cut into pieces of eight lines, each of
// which four lanes share, so that every lane has a short run of neighbouring elements of each
// piece.
#pragma once

#include "ops.h"

enum { LONGEST_SIDE = 32 };
#define ELEMENT_TYPES (ONE(F16) | ONE(BF16) | ONE(TF32) | FLOATS | ONE(S8) | ONE(U8) | ONE(S32))
#define WMMA_SHAPES "m16n16k16 m32n8k16 m8n32k16 m16n16k8 m8n8k4"

typedef struct Fragment {
    Type type;
    unsigned lines, length, run; // `length` is that of a line.
    bool lines_are_rows;
    bool pairs_lines; // Each piece is followed by the one eight lines on.
} Fragment;

// The bits of its elements, by line.
typedef uint64_t Elements[LONGEST_SIDE][LONGEST_SIDE];

typedef struct Corner {
    unsigned line, start;
} Corner;

// `role` is 'a' or 'b' for a factor. No lines if the op has no shape that the machine knows.
Fragment fragment_of(const Op *op, char role, Type type);
unsigned piece_count(const Fragment *fragment);
Corner corner_of(const Fragment *fragment, unsigned piece);
void read_fragment(const Warp *warp, const Slot *slots, const Fragment *fragment,
                   Elements elements);
// More registers than it needs hold it again.
void write_fragment(const Warp *warp, const Slot *slots, unsigned count, const Fragment *fragment,
                    Elements elements);

// Ends the launch, unless a tool takes the fault.
void matrix_fault(Warp *warp, MatrixFault fault);
// False, after that fault, unless all 32 lanes are running.
bool is_whole_warp(const Op *op, Warp *warp);
