// The online softmax of a warp's 16 queries, on scores that stay in their fragments.
// It is what solution.cu spells out, with fewer instructions for each score.
#pragma once

#include "fragments.cuh"

#include <limits.h>
#include <math.h>

// The special-function unit has only this base. exp2f would add steps for results below 1e-38.
__device__ inline float power_of_two(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

// Gives no weight to the keys past the end, nor under the mask to those after a query.
template <int COUNT>
__device__ inline void hide_keys(float (&scores)[COUNT], const Attention &job, int first_query,
                                 int first_key) {
    int last[2]; // Counted from this lane's first column, so that the rest are constants.
#pragma unroll
    for (int half = 0; half < 2; half++) {
        int last_key = min(job.causal ? first_query + row_of(half) : INT_MAX, job.tokens - 1);
        last[half] = last_key - first_key - column_of(0);
    }
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
        if (i / 4 * 8 + i % 2 > last[half_of(i)]) scores[i] = -INFINITY;
    }
}

// A lane's part of its two rows. Each row must see a key in its first tile.
template <int DIM>
struct Softmax {
    static_assert(DIM == 64 || DIM == 128, "SCALE is log2(e) / sqrt(DIM)");
    static constexpr float SCALE = DIM == 64 ? 0.18033688f : 0.12751743f;

    float largest[2] = {-INFINITY, -INFINITY}; // Of the scores so far, times SCALE.
    float total[2] = {};                       // Of this lane's weights.
    float shrink[2] = {};                      // What the last tile did to all earlier weights.

    // Turns a tile's scores into weights, each with one multiply-add and one power.
    template <int COUNT>
    __device__ void weigh(float (&scores)[COUNT]) {
        float most[2] = {scores[0], scores[2]};
#pragma unroll
        for (int i = 0; i < COUNT; i++) most[half_of(i)] = fmaxf(most[half_of(i)], scores[i]);
#pragma unroll
        for (int half = 0; half < 2; half++) {
            most[half] = fmaxf(most[half], __shfl_xor_sync(ALL_LANES, most[half], 1));
            most[half] = fmaxf(most[half], __shfl_xor_sync(ALL_LANES, most[half], 2));
            float new_largest = fmaxf(largest[half], most[half] * SCALE);
            shrink[half] = power_of_two(largest[half] - new_largest);
            largest[half] = new_largest;
            total[half] *= shrink[half];
        }
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            scores[i] = power_of_two(fmaf(scores[i], SCALE, -largest[half_of(i)]));
            total[half_of(i)] += scores[i];
        }
    }

    __device__ void rescale(float (&accumulators)[DIM / 2]) const {
#pragma unroll
        for (int i = 0; i < DIM / 2; i++) accumulators[i] *= shrink[half_of(i)];
    }

    // After the last tile: divides the accumulators by the weights of all four lanes.
    __device__ void normalize(float (&accumulators)[DIM / 2]) {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            total[half] += __shfl_xor_sync(ALL_LANES, total[half], 1);
            total[half] += __shfl_xor_sync(ALL_LANES, total[half], 2);
        }
        float share[2] = {__fdividef(1.0f, total[0]), __fdividef(1.0f, total[1])};
#pragma unroll
        for (int i = 0; i < DIM / 2; i++) accumulators[i] *= share[half_of(i)];
    }
};

// Accumulators and first operands have the same layout, so no number changes its lane.
template <int COUNT>
__device__ inline void round_to_operands(uint32_t *operands, const float *accumulators) {
#pragma unroll
    for (int i = 0; i < COUNT; i += 2) operands[i / 2] = pack(accumulators[i], accumulators[i + 1]);
}
