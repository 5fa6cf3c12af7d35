// Beyond the book: Myers' bit-vector method, in the form that Hyyrö gave it. Neighbouring cells
// differ by -1, 0 or +1, so two words describe a column of 32 cells, and about 15 instructions
// compute the next column from them.
//
// A lane owns 32 rows, and a warp a strip of 1,024. In one step a lane moves COLUMNS columns to the
// right, which is a chunk, and it stays one chunk behind the lane above it.
#include "solution.h"
#include "utils.cuh"
#include "workspace.h"

enum { COLUMNS = 8, BATCH = 16 }; // At most 8 and 32.
enum { STRIP = 32 * 32, LETTERS = 256, EVERY_COLUMN = (1 << COLUMNS) - 1 };

// A bit for each cell that is one more than its neighbour, and one for each that is one less.
struct Differences {
    unsigned plus, minus;
};

// One chunk of the lowest finished row. It is stored as one word, so a reader that finds the right
// number of strips in it has the rest too, without a fence:
//   bits 63-32   the cell to the left of the chunk
//   bits 31-16   how many strips have passed, modulo 65,536, which is more than can run at once
//   bits 15-0    the differences along the row: plus, then minus, the first column highest in each
typedef unsigned long long Edge;

static __device__ Edge edge_of(int cell, int strips, unsigned differences) {
    return (Edge)cell << 32 | (unsigned)strips << 16 | differences;
}

static __device__ bool has_passed(Edge edge, int strips) {
    return (unsigned short)(edge >> 16) == (unsigned short)strips;
}

// How much the row rises over the chunk's first `columns` columns.
static __device__ int rise(unsigned differences, int columns) {
    unsigned first = EVERY_COLUMN & ~(EVERY_COLUMN >> columns);
    return __popc(differences >> COLUMNS & first) - __popc(differences & first);
}

// Row 0 rises by one in every column. A chunk's letters of b are packed, to be read by one load.
__global__ void start_edges(Strings strings, int chunks, uint2 *letters, Edge *edges,
                            int *tickets) {
    int chunk = blockIdx.x * blockDim.x + threadIdx.x;
    if (chunk == 0) *tickets = 0;
    if (chunk >= chunks) return;
    unsigned long long packed = 0;
    for (int k = 0; k < COLUMNS && chunk * COLUMNS + k < strings.n; k++) {
        packed |= (unsigned long long)strings.b[chunk * COLUMNS + k] << 8 * k;
    }
    letters[chunk] = make_uint2((unsigned)packed, (unsigned)(packed >> 32));
    edges[chunk] = edge_of(chunk * COLUMNS, 0, EVERY_COLUMN << COLUMNS);
}

// Moves 32 rows one column on. `down` compares each cell with the one above it, the first row in
// bit 0. `along` is a queue of comparisons with the cell to the left: that of the row above leaves
// at the top, and that of the last row enters at the bottom.
static __device__ void next_column(unsigned matches, Differences &down, Differences &along) {
    // A cell equals the one above left of it if the letters match, or if the cell to its left or
    // the one above is less than that. The last case can run down the column, as a carry does.
    unsigned starts = matches | along.minus >> 31;
    unsigned same = (((starts & down.plus) + down.plus) ^ down.plus) | starts | down.minus;

    Differences own = {down.minus | ~(same | down.plus), down.plus & same};
    Differences above = {__funnelshift_l(along.plus, own.plus, 1),
                         __funnelshift_l(along.minus, own.minus, 1)};
    along = {__funnelshift_l(own.plus, along.plus, 1), __funnelshift_l(own.minus, along.minus, 1)};
    down = {above.minus | ~(same | above.plus), above.plus & same};
}

// Takes the chunk's differences along the row above, and returns those along the lane's last row.
static __device__ unsigned next_chunk(const unsigned *matches, uint2 letters, Differences &down,
                                      unsigned above) {
    Differences along = {above >> COLUMNS << (32 - COLUMNS), above << (32 - COLUMNS)};
#pragma unroll
    for (int k = 0; k < COLUMNS; k++) {
        unsigned letter = __byte_perm(k < 4 ? letters.x : letters.y, 0, 0x4440 + k % 4);
        next_column(matches[32 * letter], down, along);
    }
    return along.plus << COLUMNS | along.minus;
}

// A block is one warp. Strips go by ticket, so it waits only for a block that has started.
__global__ void __launch_bounds__(32)
    sweep_strips(Strings strings, int chunks, const uint2 *__restrict__ letters,
                 volatile Edge *edges, int *tickets) {
    // For each letter and lane, the rows that have this letter. A lane uses only its own bank.
    __shared__ unsigned rows_with[LETTERS * 32];
    int lane = threadIdx.x;
    int strip = __shfl_sync(~0u, lane == 0 ? atomicAdd(tickets, 1) : 0, 0);

    // The strips are counted back from row m, so that the last one ends there. The spare rows at
    // the top match nothing and start level with row 0, which makes them copies of it.
    int last_row = strings.m - ((int)gridDim.x - 1 - strip) * STRIP;
    int first = last_row - STRIP + 32 * lane;
    unsigned *matches = &rows_with[lane];
    Differences down = {0, 0};
    for (int letter = 0; letter < LETTERS; letter++) matches[32 * letter] = 0;
#pragma unroll
    for (int k = 0; k < 32; k++) {
        unsigned bit = first + k >= 0 ? 1u << k : 0;
        matches[32 * strings.a[max(first + k, 0)]] |= bit;
        down.plus |= bit;
    }

    int cell = last_row; // For lane 31: the cell to the left of its next chunk.
    unsigned passed = 0;
    uint2 next_letters = letters[0];
    for (int start = 0; start < chunks + 31; start += BATCH) {
        // One trip to the L2 cache fetches what lane 0 needs from the strip above for BATCH steps.
        Edge edge = 0;
        if (lane < BATCH && start + lane < chunks) {
            do edge = edges[start + lane];
            while (!has_passed(edge, strip));
        }
        for (int step = 0; step < BATCH; step++) {
            unsigned from_strip = __shfl_sync(~0u, (unsigned)edge, step);
            unsigned from_lane = __shfl_up_sync(~0u, passed, 1);
            int chunk = start + step - lane;
            uint2 own_letters = next_letters;
            next_letters = letters[max(0, min(chunk + 1, chunks - 1))];

            // A lane that is not yet in the table computes too, and drops the result. With no
            // branch here, the compiler can schedule the whole step as one piece.
            Differences moved = down;
            passed = next_chunk(matches, own_letters, moved, lane == 0 ? from_strip : from_lane);
            if (chunk >= 0) down = moved;
            if (lane == 31 && chunk >= 0 && chunk < chunks) {
                edges[chunk] = edge_of(cell, strip + 1, passed);
            }
            if (chunk >= 0) cell += rise(passed, COLUMNS);
        }
    }
}

__global__ void write_row(const Edge *edges, int n, int *row) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    if (j > n) return;
    Edge edge = edges[j / COLUMNS];
    row[j] = (int)(edge >> 32) + rise((unsigned)edge, j % COLUMNS);
}

void distance_tuned(Strings strings, int *row, int *scratch, int /*block*/, int /*blocks*/) {
    int chunks = strings.n / COLUMNS + 1; // Column n needs an edge even where it starts a chunk.
    int strips = (int)ceil_div(strings.m, STRIP);
    Edge *edges = (Edge *)tuned_workspace(chunks * (sizeof(Edge) + sizeof(uint2)));
    uint2 *letters = (uint2 *)(edges + chunks);
    start_edges<<<ceil_div(chunks, 256), 256>>>(strings, chunks, letters, edges, scratch);
    if (strips > 0) sweep_strips<<<strips, 32>>>(strings, chunks, letters, edges, scratch);
    write_row<<<ceil_div(strings.n + 1, 256), 256>>>(edges, strings.n, row);
    CHECK_LAST_CUDA_ERROR();
}
