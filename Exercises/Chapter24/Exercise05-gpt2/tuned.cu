// The graph's kernels take a few microseconds each, and memory idles while one ends and the next
// starts. But the weights depend on no earlier kernel. With programmatic dependent launch, a kernel
// starts while those before it still run, loads its weights into registers, and only then waits for
// its input.
#include "early_launch.cuh"
#include "fusing.cuh"

constexpr int THREADS = 128;

static __device__ float add_parts(float sum, float4 a) {
    return sum + ((a.x + a.y) + (a.z + a.w));
}

// A lane's part of one output. With w' = w * gain, the product with a normalized x is
//   (w' . x - mean * sum(w')) / deviation + w . bias
// so all that needs x can be summed in one go, before the mean is known.
struct Accumulators {
    float dot, weights, offset;
};

// Loads four weights of each of the warp's rows, and folds the norm into them. __ldcs marks them as
// the first to leave the L2 cache, which then keeps the keys and values.
template <bool NORMALIZES, int ROWS>
static __device__ void load_weights(Normalizer norm, const float4 *const (&rows)[ROWS], int i,
                                    float4 (&weights)[ROWS], Accumulators (&accumulators)[ROWS]) {
    for (int r = 0; r < ROWS; r++) weights[r] = __ldcs(rows[r] + i);
    if (!NORMALIZES) return;
    float4 gain = in_fours(norm.gain)[i];
    float4 bias = in_fours(norm.bias)[i];
    for (int r = 0; r < ROWS; r++) {
        float4 w = weights[r];
        accumulators[r].offset = add_dot(accumulators[r].offset, w, bias);
        accumulators[r].weights = add_dot(accumulators[r].weights, w, gain);
        weights[r] = {w.x * gain.x, w.y * gain.y, w.z * gain.z, w.w * gain.w};
    }
}

// A warp has ROWS outputs, and each lane holds HELD float4 of each one's weights before the wait:
// a whole row of GPT-2 small. What a row has beyond them is loaded afterwards.
template <bool NORMALIZES, int ROWS, int HELD>
static __global__ void __launch_bounds__(THREADS)
    early_multiply(Normalizer norm, Linear linear, const float *in, Target target) {
    let_next_kernel_start();
    int lane = threadIdx.x % WARP;
    int first = (blockIdx.x * THREADS + threadIdx.x) / WARP * ROWS;
    int fours = linear.inputs / 4;
    const float4 *rows[ROWS];
    for (int r = 0; r < ROWS; r++)
        rows[r] = in_fours(linear.weights) + (size_t)min(first + r, linear.outputs - 1) * fours;

    // Lane r will finish row r.
    bool finishes = lane < ROWS && first + lane < linear.outputs;
    float *place = finishes ? place_of(target, first + lane) : nullptr;
    float bias = finishes && linear.bias ? linear.bias[first + lane] : 0.0f;
    float4 held[HELD][ROWS];
    Accumulators accumulators[ROWS] = {};
    int done = fours >= HELD * WARP ? HELD * WARP : 0;
    if (done) {
#pragma unroll
        for (int k = 0; k < HELD; k++)
            load_weights<NORMALIZES>(norm, rows, k * WARP + lane, held[k], accumulators);
    }

    wait_for_earlier_kernels();
    if (finishes && target.ending == ADD) bias += *place;
    float total = 0.0f;
    float squares = 0.0f;
    auto take_input = [&](int i, const float4(&weights)[ROWS]) {
        float4 x = in_fours(in)[i];
        for (int r = 0; r < ROWS; r++)
            accumulators[r].dot = add_dot(accumulators[r].dot, weights[r], x);
        total = add_parts(total, x);
        squares = add_dot(squares, x, x);
    };
    if (done) {
#pragma unroll
        for (int k = 0; k < HELD; k++) take_input(k * WARP + lane, held[k]);
    }
    for (int i = done + lane; i < fours; i += WARP) {
        float4 weights[ROWS];
        load_weights<NORMALIZES>(norm, rows, i, weights, accumulators);
        take_input(i, weights);
    }

    // A difference of squares is exact enough here: x's mean is far smaller than its deviation.
    float share = 1.0f / (float)linear.inputs;
    float mean = NORMALIZES ? warp_sum(total) * share : 0.0f;
    float variance = NORMALIZES ? fmaxf(warp_sum(squares) * share - mean * mean, 0.0f) : 0.0f;
    float scale = rsqrtf(variance + norm.epsilon);
    float result = 0.0f;
    for (int r = 0; r < ROWS; r++) {
        Accumulators own = accumulators[r];
        float sum =
            warp_sum(NORMALIZES ? (own.dot - mean * own.weights) * scale + own.offset : own.dot);
        if (lane == r) result = sum + bias;
    }
    if (finishes) *place = target.ending == ACTIVATE ? gelu(result) : result;
}

// A block has one head. A group of PARTS lanes shares a key, a float4 each, and holds KEYS keys and
// values at a time. Those of earlier positions are loaded before the wait.
constexpr int PARTS = MAX_HEAD_SIZE / 4, GROUPS = WARP, KEYS = 8, HEAD_THREADS = GROUPS * PARTS;

// a * s + b * t
static __device__ float4 mix(float4 a, float s, float4 b, float t) {
    return {a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t};
}

static __global__ void __launch_bounds__(HEAD_THREADS)
    early_attend(const float *queries, Cache cache, const int *position, float *blend) {
    let_next_kernel_start();
    int group = threadIdx.x / PARTS;
    int part = threadIdx.x % PARTS;
    int newest = *position;
    int offset = blockIdx.x * cache.head_size + 4 * part;
    auto load = [&](const float *from, bool exists) {
        return exists && 4 * part < cache.head_size ? *in_fours(from + offset) : float4{};
    };
    float4 keys[KEYS];
    float4 values[KEYS];
    auto load_from = [&](int start) {
#pragma unroll
        for (int k = 0; k < KEYS; k++) {
            int p = start + k * GROUPS + group;
            keys[k] = load(cache.start + p * cache.stride, p < newest);
            values[k] = load(cache.start + p * cache.stride + cache.width, p < newest);
        }
    };
    load_from(0);

    // An online softmax in each group. All start from the newest score, and the first counts it.
    wait_for_earlier_kernels();
    float scale = rsqrtf((float)cache.head_size);
    float4 query = load(queries, true);
    float4 key = load(cache.start + newest * cache.stride, true);
    float4 sum = load(cache.start + newest * cache.stride + cache.width, group == 0);
    float total = group == 0 ? 1.0f : 0.0f;
    float largest = warp_sum(add_dot(0.0f, query, key), PARTS) * scale;
    for (int start = 0; start < newest; start += KEYS * GROUPS) {
        if (start > 0) load_from(start);
        float scores[KEYS];
        float before = largest;
#pragma unroll
        for (int k = 0; k < KEYS; k++) {
            float score = warp_sum(add_dot(0.0f, query, keys[k]), PARTS) * scale;
            scores[k] = start + k * GROUPS + group < newest ? score : -INFINITY;
            largest = fmaxf(largest, scores[k]);
        }
        float shrink = __expf(before - largest);
#pragma unroll
        for (int k = 0; k < KEYS; k++) {
            float weight = __expf(scores[k] - largest);
            total = total * (k == 0 ? shrink : 1.0f) + weight;
            sum = mix(sum, k == 0 ? shrink : 1.0f, values[k], weight);
        }
    }

    // The roles change: a warp now has one part, and its lanes are the groups.
    __shared__ float4 partial_sums[PARTS][GROUPS + 1];
    __shared__ float2 statistics[GROUPS];
    partial_sums[part][group] = sum;
    if (part == 0) statistics[group] = {largest, total};
    __syncthreads();
    part = threadIdx.x / GROUPS;
    group = threadIdx.x % GROUPS;
    float2 own = statistics[group];
    float shrink = __expf(own.x - warp_max(own.x));
    sum = partial_sums[part][group];
    total = warp_sum(own.y * shrink);
    sum = {warp_sum(sum.x * shrink), warp_sum(sum.y * shrink), warp_sum(sum.z * shrink),
           warp_sum(sum.w * shrink)};
    if (group == 0 && 4 * part < cache.head_size) {
        reinterpret_cast<float4 *>(blend + blockIdx.x * cache.head_size)[part] =
            mix(sum, 1.0f / total, float4{}, 0.0f);
    }
}

static __global__ void __launch_bounds__(1024) early_advance(Progress progress, bool starts) {
    wait_for_earlier_kernels();
    advance(progress, starts);
}

static void early_pass(const Generation *job, bool chooses, bool overlaps, cudaStream_t stream) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    // The first kernel waits in the usual way, so the position and the cache are safe to read.
    cudaLaunchConfig_t config = {{}, {}, 0, stream, &early, 0};
    auto launch = [&](auto kernel, int blocks, int threads, auto... arguments) {
        config.gridDim = blocks;
        config.blockDim = threads;
        CHECK_CUDA(cudaLaunchKernelEx(&config, kernel, arguments...));
        config.numAttrs = overlaps;
    };
    auto norm_and_multiply = [&](Normalizer norm, Linear linear, Target target) {
        launch(early_multiply<true, 2, 6>, ceil_div(linear.outputs, 2 * THREADS / WARP), THREADS,
               norm, linear, job->x, target);
    };
    auto multiply_and_add = [&](auto kernel, Linear linear, const float *in) {
        launch(kernel, ceil_div(linear.outputs, THREADS / WARP), THREADS, Normalizer{}, linear, in,
               Target{ADD, job->x});
    };

    const Model *model = job->model;
    for (int i = 0; i < model->layer_count; i++) {
        const Layer &layer = model->layers[i];
        norm_and_multiply(layer.attention_norm, layer.qkv,
                          {STORE, job->query, job->caches[i], job->position});
        launch(early_attend, model->heads, HEAD_THREADS, job->query, job->caches[i], job->position,
               job->blend);
        multiply_and_add(early_multiply<false, 1, 6>, layer.merge, job->blend);
        norm_and_multiply(layer.mlp_norm, layer.expand, {ACTIVATE, job->hidden});
        multiply_and_add(early_multiply<false, 1, 24>, layer.contract, job->hidden);
    }
    if (chooses) norm_and_multiply(model->final_norm, model->head, {STORE, job->logits});
    launch(early_advance, 1, 1024, progress_of(job), false);
}

void gpt2_tuned(const Generation *job, int) {
    if (job->positions == 0) return;
    // Graphs keep early launches from CUDA 12.3 on.
    bool overlaps = CUDART_VERSION >= 12030 && can_start_early(early_advance);
    early_advance<<<1, 1024>>>(progress_of(job), true);
    for (int p = 1; p < job->sequence.prompt_length; p++) early_pass(job, false, overlaps, nullptr);
    replay(job, [&](cudaStream_t stream) { early_pass(job, true, overlaps, stream); });
}
