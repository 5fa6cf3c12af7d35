#include "galaxy.h"
#include "formats/image.h"
#include "utils.cuh"

#include <math.h>

enum { TIME_STEPS = 200, SIDE = 800 };
#define TIME_STEP 0.008f
#define VIEW 1.25f // The picture reaches this far from the centre.

void scatter_galaxy(Body *bodies, size_t n, Random *random) {
    for (size_t i = 0; i < n; i++) {
        float radius = powf(random_between(random, 0.0f, 1.0f), 0.8f);
        float angle = random_between(random, 0.0f, 6.2831853f);
        float mass = random_between(random, 0.5f, 1.5f) / (float)n;
        bodies[i] = (Body){radius * cosf(angle), 0.8f * radius * sinf(angle), mass};
    }
}

// The velocity at which the inward part of `pull` would hold the body on a circle.
static float2 orbit(Body body, float2 pull) {
    float squared = body.x * body.x + body.y * body.y + SOFTENING * SOFTENING;
    float spin = sqrtf(fmaxf(-(pull.x * body.x + pull.y * body.y), 0.0f) / squared);
    return make_float2(-spin * body.y, spin * body.x);
}

void evolve_galaxy(const Job *job, Buffer *bodies, Buffer *acceleration) {
    size_t n = job->size[0];
    Body *body = bodies->host.any;
    float2 *pull = acceleration->got.any;
    float2 *velocity = acceleration->expected.any; // The reference has served its purpose.
    for (size_t i = 0; i < n; i++) velocity[i] = orbit(body[i], pull[i]);

    for (int step = 0; step < TIME_STEPS; step++) {
        for (size_t i = 0; i < n; i++) {
            velocity[i].x += TIME_STEP * pull[i].x;
            velocity[i].y += TIME_STEP * pull[i].y;
            body[i].x += TIME_STEP * velocity[i].x;
            body[i].y += TIME_STEP * velocity[i].y;
        }
        CHECK_CUDA(cudaMemcpy(bodies->device, body, n * sizeof *body, cudaMemcpyHostToDevice));
        exercise.launch(job, job->step->launcher);
        CHECK_CUDA(
            cudaMemcpy(pull, acceleration->device, n * sizeof *pull, cudaMemcpyDeviceToHost));
    }
}

void draw_galaxy(const Body *bodies, size_t n, const char *path) {
    static float light[SIDE][SIDE];
    static uint8_t pixels[SIDE][SIDE][3];
    for (size_t i = 0; i < n; i++) {
        float column = (bodies[i].x / VIEW + 1.0f) * SIDE / 2;
        float row = (1.0f - bodies[i].y / VIEW) * SIDE / 2;
        if (!(column >= 0 && column < SIDE - 1 && row >= 0 && row < SIDE - 1)) continue;
        for (int dot = 0; dot < 4; dot++)
            light[(int)row + dot / 2][(int)column + dot % 2] += bodies[i].mass;
    }
    // Blue saturates first, so thin regions are blue and dense ones white.
    static const float gains[3] = {8e3f, 14e3f, 32e3f};
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            for (int c = 0; c < 3; c++) {
                pixels[row][column][c] =
                    (uint8_t)(255 * (1 - expf(-gains[c] * light[row][column])));
            }
        }
    }
    image_write(path, &(Image){SIDE, SIDE, 3, &pixels[0][0][0], NULL});
}
