// What the files of gpt2's test driver share.
#pragma once

#include "harness/harness.h"
#include "solution.h"

typedef struct Shape {
    int layers, heads, head_size, vocabulary;
    int context; // The positions that have an embedding.
    float epsilon;
} Shape;

// weights.c: all weights lie in one array, tensor after tensor.
typedef enum Purpose { GAIN, BIAS, MATRIX, TOKEN_TABLE, POSITION_TABLE } Purpose;

typedef struct Tensor {
    const char *name; // In a checkpoint.
    Purpose purpose;
    size_t rows, columns;
    float *values;
} Tensor;

size_t weight_count(Shape shape);
// The model whose weights start at `start`. `fill`, unless null, is called for each tensor.
Model model_at(Shape shape, float *start, void (*fill)(Tensor tensor, void *source), void *source);
// Its source is a Random.
void fill_randomly(Tensor tensor, void *source);

// reference.c: one pass, in double. It takes the earlier positions' keys and values from `cache`,
// which has a row for each, and writes this one's to `row`. `logits` may be null.
void reference_pass(const Model *model, int token, int position, const float *cache, float *row,
                    float *logits);

// judge.c: sets the expected values and tolerances of the last three, from what a step has left
// there.
void expect_generation(Shape shape, float *weights, const Buffer *prompt, Buffer *cache,
                       Buffer *logits, Buffer *tokens);

// pretrained.c: the model that MODEL names, and the text that goes in and comes out.
typedef struct Pretrained {
    Shape shape;
    int *prompt;
    size_t prompt_length;
} Pretrained;

// Reads all but the weights.
Pretrained open_pretrained(const char *model, const char *prompt);
void read_weights(const char *model, Shape shape, float *weights);
// Prints the prompt, or whatever these chosen tokens add to those of the last call.
void print_text(const int *tokens, size_t count, bool is_all);
void json_of_text(const int *tokens, size_t count);

// borrowed.c: puts in the learner's kernels that WITH names, and refuses those that it cannot.
void borrow_kernels(Generation *generation);
