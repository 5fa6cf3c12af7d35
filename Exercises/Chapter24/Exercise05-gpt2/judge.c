// What a step must have generated, and how closely.
#include "driver.h"

#include <math.h>

static size_t index_of_largest(const float *values, size_t count) {
    size_t index = 0;
    for (size_t i = 0; i < count; i++) index = values[i] > values[index] ? i : index;
    return index;
}

// Each layer adds the error of sums of 4 x width terms, relative to the largest value about.
static double allowed_error(Shape shape, const float *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) largest = fmax(largest, fabsf(values[i]));
    return (shape.layers + 1) * (32 + sqrt(4.0 * shape.heads * shape.head_size)) * ROUNDOFF *
           largest;
}

// Where two logits tie, either token is right, and all that follows depends on which. So a position
// is judged by what follows from the step's own earlier tokens, keys and values. If all positions
// pass, all are right by induction; and each can be checked without computing those before it.
void expect_generation(Shape shape, float *weights, const Buffer *prompt, Buffer *cache,
                       Buffer *logits, Buffer *tokens) {
    Model model = model_at(shape, weights, NULL, NULL);
    int first = (int)prompt->count - 1; // The first position that chooses.
    for (size_t i = 0; i < tokens->count; i++) {
        int own = tokens->got.i32[i];
        tokens->expected.i32[i] = own >= 0 && own < shape.vocabulary ? own : 0;
    }
    for (size_t row = 0; row < cache->rows; row = next_row(cache, row)) {
        int position = (int)row;
        int token = position <= first ? prompt->host.i32[position]
                                      : tokens->expected.i32[position - first - 1];
        float *scores = position >= first ? logits->expected.f32 : NULL;
        reference_pass(&model, token, position, cache->got.f32,
                       cache->expected.f32 + row * cache->columns, scores);
        if (!scores) continue;
        logits->tolerance.absolute = allowed_error(shape, scores, logits->count);
        int *next = &tokens->expected.i32[position - first];
        size_t best = index_of_largest(scores, logits->count);
        if (scores[*next] < scores[best] - 2 * logits->tolerance.absolute) *next = (int)best;
    }
    cache->tolerance.absolute = allowed_error(shape, cache->expected.f32, cache->count);
}
