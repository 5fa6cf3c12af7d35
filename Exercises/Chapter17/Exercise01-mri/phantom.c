#define _XOPEN_SOURCE 700
#include "phantom.h"
#include "formats/image.h"
#include "utils.cuh"

#include <math.h>

enum { PICTURE_SIDE = 512, MOST_SIDE = 256, MOST_VOXELS = MOST_SIDE * MOST_SIDE };

// The picture reaches from -0.5 to 0.5, with y up. Brightnesses add where ellipses overlap.
typedef struct Ellipse {
    double x, y, half_width, half_height, tilt, brightness;
} Ellipse;

static const Ellipse head[] = {
    {0.0, 0.0, 0.36, 0.45, 0.0, 0.9},      // The skull,
    {0.0, -0.005, 0.325, 0.41, 0.0, -0.5}, // the brain,
    {-0.09, 0.03, 0.05, 0.17, 0.3, -0.3},  // two ventricles,
    {0.10, 0.02, 0.04, 0.13, -0.35, -0.3},
    {0.03, 0.27, 0.11, 0.06, 0.2, 0.2}, // and lesions of falling size.
    {-0.12, -0.25, 0.04, 0.04, 0.0, 0.4},
    {0.0, -0.28, 0.025, 0.025, 0.0, 0.4},
    {0.09, -0.26, 0.015, 0.015, 0.0, 0.4},
};

// What a scanner measures at k: the head's Fourier transform. A disc's is a Bessel function.
static float2 measure(float2 k) {
    double real = 0.0;
    double imaginary = 0.0;
    for (const Ellipse *part = head; part < head + sizeof head / sizeof *head; part++) {
        double radius = hypot(part->half_width * (k.x * cos(part->tilt) + k.y * sin(part->tilt)),
                              part->half_height * (k.y * cos(part->tilt) - k.x * sin(part->tilt)));
        double size = part->brightness * part->half_width * part->half_height *
                      j1(2 * M_PI * radius) / radius;
        double angle = -2 * M_PI * (k.x * part->x + k.y * part->y);
        real += size * cos(angle);
        imaginary += size * sin(angle);
    }
    return make_float2((float)real, (float)imaginary);
}

// A sunflower's spiral gives each sample the same area of k-space, and with that area as the weight
// F^H D is close to the picture itself. The weight tapers at the rim, or edges would ring.
static void take_samples(float2 *k, float2 *phi, float2 *d, int samples) {
    const double area = 0.7;
    for (int s = 0; s < samples; s++) {
        double radius = sqrt((s + 0.5) * area / M_PI);
        double angle = s * M_PI * (3 - sqrt(5));
        k[s] = make_float2((float)(radius * cos(angle)), (float)(radius * sin(angle)));
        phi[s] = make_float2((float)(area * cos(M_PI / 2 * s / samples)), 0.0f);
        d[s] = measure(k[s]);
    }
}

typedef struct Study {
    float4 scratch[MOST_VOXELS];
    float2 k[MOST_VOXELS], phi[MOST_VOXELS], d[MOST_VOXELS];
    float2 position[MOST_VOXELS], image[MOST_VOXELS];
} Study;

static void draw(const float2 *image, int side, const char *path) {
    static uint8_t pixels[PICTURE_SIDE * PICTURE_SIDE];
    int zoom = PICTURE_SIDE / side;
    for (int i = 0; i < PICTURE_SIDE * PICTURE_SIDE; i++) {
        float2 voxel = image[i / PICTURE_SIDE / zoom * side + i % PICTURE_SIDE / zoom];
        pixels[i] = (uint8_t)lroundf(255.0f * fminf(hypotf(voxel.x, voxel.y), 1.0f));
    }
    image_write(path, &(Image){PICTURE_SIDE, PICTURE_SIDE, 1, pixels, NULL});
}

void reconstruct_phantom(Job *job, const char *path) {
    static Study study;
    int side = job->emulated ? MOST_SIDE / 2 : MOST_SIDE;
    int voxels = side * side;
    int samples = voxels / 2;
    take_samples(study.k, study.phi, study.d, samples);
    for (int v = 0; v < voxels; v++) {
        int row = v / side;
        study.position[v] =
            make_float2((float)(v % side) / (float)side - 0.5f, 0.5f - (float)row / (float)side);
    }

    Study *device = NULL;
    CHECK_CUDA(cudaMalloc((void **)&device, sizeof study));
    CHECK_CUDA(cudaMemcpy(device, &study, sizeof study, cudaMemcpyHostToDevice));
    Scan scan = {samples, device->k, device->phi, device->d};
    ((Launcher *)job->step->launcher)(scan, device->position, device->image, voxels,
                                      device->scratch, job->block.x);
    CHECK_CUDA(cudaMemcpy(study.image, device->image, sizeof study.image, cudaMemcpyDeviceToHost));
    CHECK_CUDA(cudaFree(device));
    draw(study.image, side, path);
}
