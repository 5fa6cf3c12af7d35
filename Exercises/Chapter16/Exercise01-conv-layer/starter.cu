// Your task: the layer that solution.h defines, with each block's inputs in shared memory. The
// launcher is ready; write its kernel.
//
// `make try` tests this file, and `make hint` helps.
// Budget: at most one byte of global traffic for each multiply-add.
#include "solution.h"
#include "utils.cuh"

// Each input that a thread reads from shared memory serves this many maps.
enum { MAPS_A_BLOCK = 4 };

// A grid has three dimensions and the output four, so x counts the tiles of a map row by row.
static dim3 grid_of_tiles(Layer layer, dim3 block) {
    size_t tiles = ceil_div(layer.width, block.x) * ceil_div(layer.height, block.y);
    return dim3(tiles, ceil_div(layer.maps, MAPS_A_BLOCK), layer.batch);
}

// A block computes one tile of the image blockIdx.z, in the maps from MAPS_A_BLOCK * blockIdx.y on.
// The last block may have fewer maps.
__global__ void tiled(const float *x, const float *w, float *y, Layer layer) {
    // TODO: for each channel, load its weights and the tile with its halo into
    // `extern __shared__ float shared[]`, and add that channel's products to the accumulators.
    (void)x, (void)w, (void)y, (void)layer; // Keeps the compiler quiet until you use them.
}

void conv_mine(const float *x, const float *w, float *y, float * /*scratch*/, Layer layer,
               dim3 block) {
    if (pixels_of(layer) == 0) return;
    int halo = layer.filter - 1;
    size_t floats =
        MAPS_A_BLOCK * layer.filter * layer.filter + (block.x + halo) * (block.y + halo);
    tiled<<<grid_of_tiles(layer, block), block, floats * sizeof(float)>>>(x, w, y, layer);
    CHECK_LAST_CUDA_ERROR();
}
