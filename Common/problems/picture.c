#include "picture.h"
#include "base/arrays.h"
#include "formats/drawing.h"
#include "formats/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Both wait here for picture_input: the first for its buffer, the second for the size.
static Image loaded;
static const char *output_path;

void picture_load(Job *job, const char *path) {
    free(loaded.alpha);
    loaded = image_read(path);
    job->size[0] = loaded.width;
    job->size[1] = loaded.height;
}

void picture_vet_output(const char *path) {
    image_vet_output(path);
    output_path = path;
}

Buffer *picture_input(Job *job) {
    size_t width = job->size[0];
    size_t height = job->size[1];
    if (output_path) image_vet_size(output_path, width, height);
    Buffer *rgb = job_input(job, "rgb", UINT8, height, 3 * width);
    job->grid_rows = height;
    if (loaded.pixels) {
        memcpy(rgb->host.u8, loaded.pixels, rgb->count);
        free(loaded.pixels);
        loaded.pixels = NULL;
    } else if (!job->is_hollow) {
        draw_test_picture(&(Image){width, height, 3, rgb->host.u8, NULL}, &job->random);
    }
    return rgb;
}

Buffer *picture_gray_input(Job *job) {
    size_t width = job->size[0];
    size_t height = job->size[1];
    if (output_path) image_vet_size(output_path, width, height);
    Buffer *gray = job_input(job, "gray", FLOAT32, height, width);
    job->grid_rows = height;
    if (job->is_hollow) return gray;
    if (!loaded.pixels) {
        loaded = (Image){width, height, 3, new_array(3 * gray->count, 1), NULL};
        draw_test_picture(&loaded, &job->random);
    }
    for (size_t i = 0; i < gray->count; i++) {
        const uint8_t *rgb = &loaded.pixels[3 * i];
        gray->host.f32[i] = (float)(299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2]) / 1000.0f;
    }
    free(loaded.pixels);
    loaded.pixels = NULL;
    return gray;
}

void picture_save(Job *job, const char *path) {
    const Buffer *output = job->buffers;
    while (output->role != OUTPUT) output++;
    int channels = (int)(output->columns / job->size[0]);
    uint8_t *bytes = output->type == FLOAT32 ? new_array(output->count, 1) : NULL;
    for (size_t i = 0; bytes && i < output->count; i++) {
        bytes[i] = (uint8_t)lroundf(fminf(fmaxf(output->got.f32[i], 0.0f), 255.0f));
    }
    image_write(path, &(Image){job->size[0], job->size[1], channels, bytes ? bytes : output->got.u8,
                               loaded.alpha});
    free(bytes);
}
