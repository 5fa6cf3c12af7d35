#include "map.h"
#include "base/file.h"
#include "formats/image.h"
#include "formats/lines.h"

#include <math.h>
#include <stdlib.h>

#define MARGIN 5.0          // Å
#define VOLUME_AN_ATOM 10.0 // Å^3
#define KT_PER_E 560.4593   // 1 e/Å in a vacuum, at 298.15 K.
enum { PICTURE_SIDE = 768 };

static PqrAtom atom_in_ball(Random *random) {
    PqrAtom atom = {.charge = random_between(random, 0.1f, 0.8f)};
    double *at = atom.position;
    do {
        for (int axis = 0; axis < 3; axis++) at[axis] = random_between(random, -1.0f, 1.0f);
    } while (at[0] * at[0] + at[1] * at[1] + at[2] * at[2] > 1.0);
    return atom;
}

Molecule make_molecule(size_t n, Random *random) {
    static const double shape[] = {1.0, 0.745, 0.515};
    double radius = cbrt((double)n * VOLUME_AN_ATOM / (4.19 * shape[1] * shape[2]));
    PqrAtom *atoms = room_for("the map", n, sizeof *atoms);
    for (size_t i = 0; i < n; i++) {
        atoms[i] = atom_in_ball(random);
        double *at = atoms[i].position;
        if (i % 2 == 0) {
            for (int axis = 0; axis < 3; axis++) at[axis] *= radius * shape[axis];
        } else {
            for (int axis = 0; axis < 3; axis++) at[axis] += atoms[i - 1].position[axis];
            atoms[i].charge = -atoms[i - 1].charge * random_between(random, 0.9f, 1.1f);
        }
    }
    return (Molecule){atoms, n, 1};
}

Volume grid_around(const Molecule *molecule, int points) {
    double middle[3];
    double extent[3];
    for (int axis = 0; axis < 3; axis++) {
        double low = molecule->count ? molecule->atoms[0].position[axis] : 0.0;
        double high = low;
        for (size_t i = 0; i < molecule->count; i++) {
            low = fmin(low, molecule->atoms[i].position[axis]);
            high = fmax(high, molecule->atoms[i].position[axis]);
        }
        middle[axis] = (low + high) / 2;
        extent[axis] = high - low + 2 * MARGIN;
    }
    double longest = fmax(fmax(extent[0], extent[1]), extent[2]);
    int exponent = 0;
    double fraction = frexp(longest / (points - 1), &exponent);
    Volume grid = {.spacing = ldexp(ceil(fraction * 1024) / 1024, exponent)};
    for (int axis = 0; axis < 3; axis++) {
        double steps = ceil(extent[axis] / longest * (points - 1));
        grid.counts[axis] = (size_t)steps + 1;
        grid.origin[axis] = round((middle[axis] - steps * grid.spacing / 2) * 1000) / 1000;
    }
    return grid;
}

int usual_points(const Molecule *molecule, bool emulated) {
    double most_pairs = emulated ? 5e7 : 2e10;
    int points = emulated ? 32 : 128;
    Volume grid = grid_around(molecule, points);
    double pairs =
        (double)molecule->count * (double)(grid.counts[0] * grid.counts[1] * grid.counts[2]);
    return pairs <= most_pairs ? points : (int)fmax(points * cbrt(most_pairs / pairs), 2);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && word_is((Word){dot, strlen(dot)}, extension);
}

void map_vet_output(const char *path) {
    if (has_extension(path, ".dx")) {
        vet_output_file(path);
    } else if (has_extension(path, ".png")) {
        image_vet_output(path);
    } else {
        refuse("OUTPUT=%s: end the name with .dx for the whole map, or .png for a slice", path);
    }
}

static double between_points(const float *plane, const size_t *counts, double x, double y) {
    size_t left = (size_t)fmin(x, (double)counts[0] - 2);
    size_t low = (size_t)fmin(y, (double)counts[1] - 2);
    const float *near = &plane[low * counts[0] + left];
    const float *far = near + counts[0];
    double right = x - (double)left;
    double up = y - (double)low;
    return (1 - up) * ((1 - right) * near[0] + right * near[1]) +
           up * ((1 - right) * far[0] + right * far[1]);
}

// Red is negative and blue positive, as chemists draw it. The scale follows the mean size, since
// the largest value only says how close a point came to an atom.
static void draw_slice(const char *path, const Volume *map) {
    const size_t *counts = map->counts;
    size_t area = counts[0] * counts[1];
    const float *plane = map->values + counts[2] / 2 * area;
    double mean = 0.0;
    for (size_t i = 0; i < area; i++) mean += fabsf(plane[i]) / (double)area;

    size_t zoom = PICTURE_SIDE / (counts[0] > counts[1] ? counts[0] : counts[1]);
    Image image = {(counts[0] - 1) * zoom + 1, (counts[1] - 1) * zoom + 1, 3, NULL, NULL};
    image.pixels = room_for("the map", image.width * image.height, 3);
    for (size_t i = 0; i < image.width * image.height; i++) {
        size_t row = image.height - 1 - i / image.width; // y points up.
        double value = between_points(plane, counts, (double)(i % image.width) / (double)zoom,
                                      (double)row / (double)zoom);
        double strength = mean > 0 ? tanh(fabs(value) / (2 * mean)) : 0.0;
        memset(&image.pixels[3 * i], (int)lround(255 * (1 - strength)), 3);
        image.pixels[3 * i + (value < 0 ? 0 : 2)] = 255;
    }
    image_write(path, &image);
    free(image.pixels);
}

void map_write(const char *path, const Volume *map) {
    if (has_extension(path, ".dx")) {
        opendx_write(path, map, KT_PER_E, "Coulomb potential in a vacuum, in kT/e at 298.15 K");
    } else {
        draw_slice(path, map);
    }
}
