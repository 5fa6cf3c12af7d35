// This should compute the last row of the table that solution.h defines. Find the one mistake.
#include "solution.h"
#include "utils.cuh"

static __device__ int cell_from(int above, int left, int above_left, bool same_letter) {
    return min(min(above, left) + 1, above_left + (same_letter ? 0 : 1));
}

// The table is cut into square tiles, a row of which is a strip. Only the border between
// the finished tiles and the rest is kept, and each tile moves its part of that border.
struct Border {
    volatile int *row; // [j]: the lowest finished cell of column j. It passes between strips.
    int *column;       // [i - 1]: the rightmost finished cell of row i.
    int *corners;      // [strip]: the cell above and left of the strip's next tile.
};

static Border border_in(int *row, int *scratch, int m) {
    return {row, scratch, scratch + m};
}

// No tile touches column 0, so its last cell is written here.
__global__ void start_border(Strings strings, Border border) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= strings.n) border.row[i] = i == 0 ? strings.m : i;
    if (i < strings.m) border.column[i] = i + 1;
    if (i < strings.m && threadIdx.x == 0) border.corners[blockIdx.x] = i;
}

static size_t tile_bytes(int block) {
    return 4 * block * sizeof(int);
}

// Thread t has row t of the tile, and runs one column behind thread t - 1.
static __device__ void sweep_tile(Strings strings, Border border, int strip, int tile) {
    extern __shared__ int shared[];
    int side = blockDim.x;
    int *letters = shared;
    int *edge = shared + side;       // The row above the tile, and then its own last row.
    int *passed = shared + 2 * side; // Two arrays alternate, so one barrier a step is enough.
    int t = threadIdx.x;
    int top = strip * side;
    int first = tile * side;
    int height = min(side, strings.m - top);
    int width = min(side, strings.n - first);

    if (t < width) {
        letters[t] = strings.b[first + t];
        edge[t] = border.row[first + t + 1];
    }
    int letter = 0;
    int cell = 0;
    int above_left = 0;
    if (t < height) {
        letter = strings.a[top + t];
        cell = border.column[top + t];
        above_left = t == 0 ? border.corners[strip] : border.column[top + t - 1];
    }
    __syncthreads();
    for (int step = 0; step < height + width - 1; step++) {
        int j = step - t;
        if (t < height && j >= 0 && j < width) {
            int above = t == 0 ? edge[j] : passed[(step + 1) % 2 * side + t - 1];
            cell = cell_from(above, cell, above_left, letter == letters[j]);
            above_left = above;
            passed[step % 2 * side + t] = cell;
            if (t == height - 1) edge[j] = cell;
        }
        __syncthreads();
    }
    if (t < width) border.row[first + t + 1] = edge[t];
    if (t < height) border.column[top + t] = cell;
}

// Tiles depend on each other as cells do, so those of one diagonal can run together.
__global__ void diagonal_of_tiles(Strings strings, Border border, int diagonal, int first_strip) {
    int strip = first_strip + blockIdx.x;
    sweep_tile(strings, border, strip, diagonal - strip);
}

void distance_mine(Strings strings, int *row, int *scratch, int block, int /*blocks*/) {
    Border border = border_in(row, scratch, strings.m);
    start_border<<<ceil_div(max(strings.m, strings.n + 1), block), block>>>(strings, border);
    int strips = ceil_div(strings.m, block);
    int across = ceil_div(strings.n, block);
    for (int diagonal = 0; diagonal < strips + across - 1; diagonal++) {
        int first_strip = max(0, diagonal - across + 1);
        int tiles = min(diagonal, strips - 1) - first_strip + 1;
        if (tiles == 0) break; // One of the strings is empty.
        diagonal_of_tiles<<<tiles, block, tile_bytes(block)>>>(strings, border, diagonal,
                                                               first_strip);
    }
    CHECK_LAST_CUDA_ERROR();
}
