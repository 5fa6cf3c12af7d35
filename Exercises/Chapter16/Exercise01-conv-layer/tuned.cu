// Beyond the book: Winograd's method F(2x2, 3x3), which makes a 2x2 tile of outputs from 16
// multiplications in place of 36. With d the tile's 4x4 inputs in a channel, and g its filter,
//
//     outputs = A' (sum over the channels of (G g G') * (B' d B)) A
//
// where * multiplies element by element. So each of the 16 positions of a 4x4 is a matrix product
// of its own, maps x channels times channels x tiles. One kernel does all 16, and the transforms by
// B and A as well, so that neither the transformed inputs nor the products reach global memory.
#include "implicit.cuh"

constexpr int POSITIONS = 16;
constexpr int MAPS = 64;    // Of a block.
constexpr int TILES = 32;   // Of a block.
constexpr int CHANNELS = 4; // Of a phase.
constexpr int COPIES = CHANNELS * POSITIONS * MAPS / 4 / THREADS;

// The three transforms along one axis: G of three weights, B' of four inputs, A' of four products.
static __device__ float4 transform_weights(float a, float b, float c) {
    return make_float4(a, 0.5f * (a + b + c), 0.5f * (a - b + c), c);
}

static __device__ float4 transform_inputs(float a, float b, float c, float d) {
    return make_float4(a - c, b + c, c - b, b - d);
}

static __device__ float2 transform_products(float a, float b, float c, float d) {
    return make_float2(a + b + c, b - c - d);
}

static __device__ void store_four(float *to, int stride, float4 values) {
    to[0] = values.x;
    to[stride] = values.y;
    to[2 * stride] = values.z;
    to[3 * stride] = values.w;
}

// A thread transforms one filter, into the order in which the blocks will read them:
// [group of maps][channel][position][map]. The padding's filters are 0.
__global__ void transform_filters(const float *w, float *filters, Layer layer) {
    int channel = blockIdx.x;
    int map = blockIdx.y * MAPS + threadIdx.x;
    bool exists = channel < layer.channels && map < layer.maps;
    float g[9];
    for (int i = 0; i < 9; i++) g[i] = exists ? w[(map * layer.channels + channel) * 9 + i] : 0.0f;
    float mixed[4][3];
    for (int j = 0; j < 3; j++) {
        store_four(&mixed[0][j], 3, transform_weights(g[j], g[3 + j], g[6 + j]));
    }
    float *to = &filters[(blockIdx.y * gridDim.x + channel) * POSITIONS * MAPS + threadIdx.x];
    for (int i = 0; i < 4; i++) {
        store_four(&to[4 * i * MAPS], MAPS,
                   transform_weights(mixed[i][0], mixed[i][1], mixed[i][2]));
    }
}

// The transformed operands of one phase.
struct Stage {
    float filters[CHANNELS][POSITIONS][MAPS];
    float inputs[CHANNELS][POSITIONS][TILES];
};

// What a thread holds of the next phase while this one is multiplied. All threads copy filters,
// and the first CHANNELS x TILES also have the inputs of one tile in one channel.
struct Pending {
    float4 filters[COPIES];
    float d[4][4];
};

static __device__ void load_phase(Pending &next, const float4 *filters, const float *window,
                                  Layer layer, int first, int t) {
    filters += first * POSITIONS * MAPS / 4;
    for (int i = 0; i < COPIES; i++) next.filters[i] = filters[i * THREADS + t];
    if (t >= CHANNELS * TILES) return;
    int channel = min(first + t / TILES, layer.channels - 1);
    for (int i = 0; i < 4; i++) {
        const float *row = &window[(channel * (layer.height + 2) + i) * (layer.width + 2)];
        for (int j = 0; j < 4; j++) next.d[i][j] = row[j];
    }
}

static __device__ void store_phase(Stage &stage, const Pending &next, int t) {
    for (int i = 0; i < COPIES; i++) ((float4 *)stage.filters)[i * THREADS + t] = next.filters[i];
    if (t >= CHANNELS * TILES) return;
    const float(*d)[4] = next.d;
    float mixed[4][4];
    for (int j = 0; j < 4; j++) {
        store_four(&mixed[0][j], 4, transform_inputs(d[0][j], d[1][j], d[2][j], d[3][j]));
    }
    for (int i = 0; i < 4; i++) {
        store_four(&stage.inputs[t / TILES][4 * i][t % TILES], TILES,
                   transform_inputs(mixed[i][0], mixed[i][1], mixed[i][2], mixed[i][3]));
    }
}

// Half a warp has one position's product, and a thread 16 maps by 8 tiles of it, in runs of 4 that
// alternate with those of the threads `down` and `across` from it.
static __device__ void multiply_stage(float (*acc)[8], const Stage &stage, int position, int down,
                                      int across) {
#pragma unroll
    for (int channel = 0; channel < CHANNELS; channel++) {
        const float4 *filter_runs = (const float4 *)stage.filters[channel][position] + down;
        const float4 *input_runs = (const float4 *)stage.inputs[channel][position] + across;
        float4 filters[4] = {filter_runs[0], filter_runs[4], filter_runs[8], filter_runs[12]};
        float4 inputs[2] = {input_runs[0], input_runs[4]};
#pragma unroll
        for (int i = 0; i < 16; i++) {
            for (int j = 0; j < 8; j++) acc[i][j] += ((float *)filters)[i] * ((float *)inputs)[j];
        }
    }
}

// Where a tile lies. In a map of odd width or height the last one moves back by one, so that no
// load needs a bounds check, and leaves the outputs that it repeats to its neighbour.
struct Place {
    int image, top, left;
    bool moved_up, moved_left;
};

static __device__ Place place_of(Layer layer, int tile) {
    int across = (layer.width + 1) / 2;
    int down = (layer.height + 1) / 2;
    int top = tile / across % down * 2;
    int left = tile % across * 2;
    return {tile / (across * down), min(top, layer.height - 2), min(left, layer.width - 2),
            top > layer.height - 2, left > layer.width - 2};
}

// The finished products of 16 maps. The padding spreads the threads' stores over the banks.
typedef float Products[POSITIONS][16][TILES + 4];

static __device__ void store_tile(float *map, int width, Place place, const Products &products,
                                  int row, int column) {
    float2 mixed[4];
    for (int i = 0; i < 4; i++) {
        mixed[i] =
            transform_products(products[4 * i][row][column], products[4 * i + 1][row][column],
                               products[4 * i + 2][row][column], products[4 * i + 3][row][column]);
    }
    float2 left = transform_products(mixed[0].x, mixed[1].x, mixed[2].x, mixed[3].x);
    float2 right = transform_products(mixed[0].y, mixed[1].y, mixed[2].y, mixed[3].y);
    float *to = &map[place.top * width + place.left];
    if (!place.moved_up && !place.moved_left) to[0] = left.x;
    if (!place.moved_up) to[1] = right.x;
    if (!place.moved_left) to[width] = left.y;
    to[width + 1] = right.y;
}

// `channels` counts the padding too.
__global__ void __launch_bounds__(THREADS, 1)
    winograd(const float *__restrict__ x, const float4 *__restrict__ filters, float *__restrict__ y,
             Layer layer, int channels) {
    __shared__ __align__(16) union {
        Stage stages[2];
        Products products;
    } shared;
    int t = threadIdx.x;
    int position = t / 16;
    int down = t / 4 % 4;
    int across = t % 4;
    // Tiles past the end read the last image, and are never stored.
    Place place = place_of(layer, blockIdx.x * TILES + t % TILES);
    int plane = min(place.image, layer.batch - 1) * layer.channels;
    const float *window =
        &x[(plane * (layer.height + 2) + place.top) * (layer.width + 2) + place.left];
    filters += blockIdx.y * channels * POSITIONS * MAPS / 4;

    float acc[16][8] = {};
    Pending next;
    load_phase(next, filters, window, layer, 0, t);
    for (int first = 0; first < channels; first += CHANNELS) {
        Stage &stage = shared.stages[first / CHANNELS % 2];
        store_phase(stage, next, t);
        __syncthreads();
        int following = first + CHANNELS;
        if (following < channels) load_phase(next, filters, window, layer, following, t);
        multiply_stage(acc, stage, position, down, across);
    }

    // An output needs all 16 positions, which different threads hold. They meet in shared memory.
#pragma unroll
    for (int part = 0; part < MAPS / 16; part++) {
        __syncthreads();
        for (int i = 0; i < 4; i++) {
            const float *from = acc[4 * part + i];
            float4 *runs = (float4 *)shared.products[position][4 * down + i] + across;
            runs[0] = make_float4(from[0], from[1], from[2], from[3]);
            runs[4] = make_float4(from[4], from[5], from[6], from[7]);
        }
        __syncthreads();
        for (int row = t / TILES; row < 16; row += THREADS / TILES) {
            int map = blockIdx.y * MAPS + 16 * part + row;
            if (map >= layer.maps || place.image >= layer.batch) break;
            float *to = &y[(place.image * layer.maps + map) * layer.height * layer.width];
            store_tile(to, layer.width, place, shared.products, row, t % TILES);
        }
    }
}

void conv_tuned(const float *x, const float *w, float *y, float *scratch, Layer layer, dim3 block) {
    if (layer.filter != 3 || layer.width < 2 || layer.height < 2) {
        conv_implicit(x, w, y, scratch, layer, block);
        return;
    }
    int channels = ceil_div(layer.channels, CHANNELS) * CHANNELS;
    int groups = ceil_div(layer.maps, MAPS);
    transform_filters<<<dim3(channels, groups), MAPS>>>(w, scratch, layer);
    size_t tiles = layer.batch * ceil_div(layer.width, 2) * ceil_div(layer.height, 2);
    dim3 grid(ceil_div(tiles, TILES), groups);
    winograd<<<grid, THREADS>>>(x, (const float4 *)scratch, y, layer, channels);
    CHECK_LAST_CUDA_ERROR();
}
