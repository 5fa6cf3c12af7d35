#include "matrix_product.h"

#include <math.h>

// The reference works on this many columns at a time, so that their part of B stays in the cache.
enum { STRIP = 256 };

static Buffer *a, *b, *c;

// K roundings of random sign, on sums near sqrt(K), come to about K * ROUNDOFF at worst.
// Up to K = 8,192, eight times that still fails most sums that drop a term or multiply in TF32.
double dot_product_tolerance(size_t terms) {
    return 8.0 * (double)terms * ROUNDOFF;
}

static void prepare_factors_of(Job *job, Type type) {
    size_t m = job->size[0];
    size_t n = job->size[1];
    size_t k = job->size[2];
    a = job_input(job, "A", type, m, k);
    b = job_input(job, "B", type, k, n);
    c = job_output(job, "C", FLOAT32, m, n);
    fill_uniform(a, &job->random, -1.0f, 1.0f);
    fill_uniform(b, &job->random, -1.0f, 1.0f);
    c->tolerance.absolute = dot_product_tolerance(k);

    double flops_per_row = 2.0 * (double)n * (double)k;
    sample_rows(c, flops_per_row);
    job->title = text("a %zux%zu matrix times a %zux%zu matrix", m, k, k, n);
    job->bytes = (double)(type_bytes(type) * (a->count + b->count) + sizeof(float) * c->count);
    job->flops = (double)m * flops_per_row;
    if (blocks_are_2d()) job->grid_rows = m;
}

void product_prepare(Job *job) {
    prepare_factors_of(job, FLOAT32);
}

// Tensor cores cut a sum off instead of rounding it, so these errors do not cancel: they grow with
// the sum, by a further factor near sqrt(K) / 16.
void product_prepare_bfloat16(Job *job) {
    prepare_factors_of(job, BFLOAT16);
    c->tolerance.absolute *= 1.0 + sqrt((double)job->size[2]) / 16.0;
}

// The inner loop runs along a row of B, the way it lies in memory.
static void multiply_strip(size_t row, size_t first_column, size_t width) {
    double sums[STRIP] = {0};
    for (size_t i = 0; i < a->columns; i++) {
        double factor = value_at(a->type, a->host, row * a->columns + i);
        size_t first = i * b->columns + first_column;
        if (b->type == BFLOAT16) {
            const uint16_t *b_strip = &b->host.bf16[first];
            for (size_t j = 0; j < width; j++) sums[j] += factor * from_bfloat16(b_strip[j]);
        } else {
            const float *b_strip = &b->host.f32[first];
            for (size_t j = 0; j < width; j++) sums[j] += factor * b_strip[j];
        }
    }
    float *c_strip = &c->expected.f32[row * c->columns + first_column];
    for (size_t j = 0; j < width; j++) c_strip[j] = (float)sums[j];
}

void product_reference(Job *job) {
    size_t n = job->size[1];
    for (size_t column = 0; column < n; column += STRIP) {
        size_t width = n - column < STRIP ? n - column : STRIP;
        for (size_t row = 0; row < c->rows; row = next_row(c, row)) {
            multiply_strip(row, column, width);
        }
    }
}

void product_launch(const Job *job, AnyLauncher launcher) {
    dim3 block = {(unsigned)job->block.x, (unsigned)job->block.y, 1};
    ((ProductLauncher *)launcher)(a->device, b->device, c->device, (int)job->size[0],
                                  (int)job->size[1], (int)job->size[2], block);
}

void product_launch_bfloat16(const Job *job, AnyLauncher launcher) {
    ((Bfloat16ProductLauncher *)launcher)(a->device, b->device, c->device, (int)job->size[0],
                                          (int)job->size[1], (int)job->size[2], job->block.x);
}
