#include "base/system.h"
#include "core.h"
#include "timer.h"
#include "workspace.h"

#ifdef __CUEMU__
#include <cuemu.h>
#endif

// Input guards are NaN as floats, so reading one spoils the result. Output guards differ from them,
// so copying one element too many shows.
enum { GUARD_BYTES = 16 << 10, INPUT_GUARD = 0xff, OUTPUT_GUARD = 0xa5, MAX_GRID_Y = 65535 };

static size_t bytes_of(const Buffer *buffer) {
    return buffer->count * type_bytes(buffer->type);
}

static int guard_of(const Buffer *buffer) {
    return buffer->role == INPUT ? INPUT_GUARD : OUTPUT_GUARD;
}

static void *host_memory(size_t bytes) {
    void *memory = with_large_pages(calloc(bytes + 1, 1), bytes);
    if (!memory)
        refuse("the host has no room for %s; choose a smaller SIZE", in_bytes((double)bytes).chars);
    return memory;
}

static double declared_bytes(const Job *job) {
    double bytes = 0;
    for (int i = 0; i < job->buffer_count; i++) bytes += (double)bytes_of(&job->buffers[i]);
    return bytes;
}

double job_room(const Job *job) {
    size_t available = 0;
    CHECK_CUDA(cudaMemGetInfo(&available, &(size_t){0}));
    // The host holds up to two copies of a buffer, and the emulator's device memory as a third.
    double host = (double)physical_memory() / (job->emulated ? 3.5 : 2.5) - declared_bytes(job);
    return (double)available < host ? (double)available : host;
}

// Memory is promised lazily, so a job that cannot fit has to be refused before it is touched.
static void vet_size(const Job *job, const char *name, double count, Type type) {
    Text size = size_text(job->size);
    if (exercise.max_elements && count > (double)exercise.max_elements) {
        refuse("size %s: %s would have %.4g elements, and %s's kernels can index %s", size.chars,
               name, count, exercise.topic, grouped(exercise.max_elements).chars);
    }
    double bytes = count * (double)type_bytes(type);
    double earlier = declared_bytes(job);
    double room = job_room(job);
    if (bytes > room) {
        refuse("size %s needs at least %s of memory, and there is room for %s", size.chars,
               in_bytes(earlier + bytes).chars, in_bytes(earlier + room).chars);
    }
}

Buffer *add_buffer(Job *job, const char *name, Role role, Type type, size_t rows, size_t columns,
                   const char *file, int line) {
    if (job->buffer_count == MAX_BUFFERS)
        refuse("a test driver may declare %d buffers", MAX_BUFFERS);
    vet_size(job, name, (double)rows * (double)columns, type);
    Buffer *buffer = &job->buffers[job->buffer_count++];
    *buffer = (Buffer){.name = name,
                       .file = file,
                       .line = line,
                       .type = type,
                       .role = role,
                       .rows = rows,
                       .columns = columns,
                       .count = rows * columns,
                       .compared = rows * columns,
                       .row_stride = 1,
                       .is_hollow = job->is_hollow,
                       .guard_bytes = job->exact ? 0 : GUARD_BYTES};
    size_t bytes = bytes_of(buffer);
    if (role != SCRATCH) buffer->host.any = host_memory(bytes);
    if (role == OUTPUT) buffer->got.any = host_memory(bytes);
    if (cudaMalloc((void **)&buffer->on_device, bytes + 2 * buffer->guard_bytes) != cudaSuccess) {
        refuse("size %s: the device has no room for %s (%s)", size_text(job->size).chars, name,
               in_bytes((double)bytes).chars);
    }
    return buffer;
}

Job job_from(const Options *options) {
    Job job = {.block = options->block, .exact = options->checking};
    memcpy(job.size, options->size, sizeof job.size);
    memcpy(job.parameters, options->parameters, sizeof job.parameters);
    return job;
}

void job_prepare(Job *job, const Options *options) {
    // Each size gets other values, so that no run can pass on what an earlier one left behind.
    job->random.state = options->seed;
    for (int i = 0; i < MAX_DIMENSIONS; i++)
        job->random.state = random_bits(&job->random) + job->size[i];
    exercise.prepare(job);
    if (ceil_div(job->grid_rows, (size_t)job->block.y) > MAX_GRID_Y) {
        refuse(
            "size %s: a grid is at most 65,535 blocks high, which covers %s rows with this BLOCK",
            size_text(job->size).chars, grouped((size_t)MAX_GRID_Y * (size_t)job->block.y).chars);
    }
}

double job_open(Job *job, const Options *options) {
    job->emulated = IS_EMULATED;
    if (options->input) exercise.load(job, options->input);
    // What the learner's kernel has printed in the cases that passed is of no use.
    if (argument("PRINTS") && !freopen(argument("PRINTS"), "w", stdout))
        refuse("cannot write %s", argument("PRINTS"));
    record("case", "variables", job_variables(job, options).chars);
    job_prepare(job, options);

    double share = 1.0;
    for (Buffer *buffer = job->buffers; buffer < job->buffers + job->buffer_count; buffer++) {
        if (buffer->role != OUTPUT) continue;
        // Touching the pages now keeps their first use out of the CPU's time.
        for (size_t i = 0; i < bytes_of(buffer); i += 4096) buffer->expected.u8[i] = 0;
        if (sampled_share(buffer) < share) share = sampled_share(buffer);
    }
    double start = host_ms();
    exercise.reference(job);
    return (host_ms() - start) / share;
}

void job_close(Job *job) {
    for (Buffer *buffer = job->buffers; buffer < job->buffers + job->buffer_count; buffer++) {
        free(buffer->host.any);
        free(buffer->got.any);
        free(buffer->on_host);
        cudaFree(buffer->on_device);
    }
    job->buffer_count = 0;
}

static void fill(const Job *job, void *start, int byte, size_t bytes) {
    if (job->step->on_host) {
        memset(start, byte, bytes);
    } else if (bytes > 0) {
        CHECK_CUDA(cudaMemset(start, byte, bytes));
    }
}

static void copy(void *to, const void *from, size_t bytes) {
    if (bytes > 0) CHECK_CUDA(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

void job_stage(Job *job, const Step *step) {
    job->step = step;
    for (Buffer *buffer = job->buffers; buffer < job->buffers + job->buffer_count; buffer++) {
        size_t guard = buffer->guard_bytes;
        free(buffer->on_host);
        buffer->on_host = step->on_host ? host_memory(bytes_of(buffer) + 2 * guard) : NULL;
        if (job->exact) { // Only a new buffer is unwritten in a checker's eyes.
            CHECK_CUDA(cudaFree(buffer->on_device));
            CHECK_CUDA(cudaMalloc((void **)&buffer->on_device, bytes_of(buffer)));
#ifdef __CUEMU__
            cuemu_label(buffer->on_device, buffer->name, buffer->file, buffer->line);
#endif
        }
        char *start = step->on_host ? buffer->on_host : buffer->on_device;
        buffer->device = start + guard;
        fill(job, start, guard_of(buffer), guard);
        fill(job, start + guard + bytes_of(buffer), guard_of(buffer), guard);
    }
    job_upload(job);
}

void job_upload(Job *job) {
    for (Buffer *buffer = job->buffers; buffer < job->buffers + job->buffer_count; buffer++) {
        if (buffer->role == INPUT && !job->is_hollow)
            copy(buffer->device, buffer->host.any, bytes_of(buffer));
    }
}

void job_download(Job *job) {
    job->downloaded = true;
    for (Buffer *buffer = job->buffers; buffer < job->buffers + job->buffer_count; buffer++) {
        if (buffer->role != OUTPUT) continue;
        copy(buffer->got.any, buffer->device, buffer->compared * type_bytes(buffer->type));
    }
}

void job_poison(Job *job, int byte) {
    // compute-sanitizer misses bulk stores, which NVIDIA's libraries use too, and would call what
    // they write unwritten.
    bool hides_stores = job->step->bulk_stores || job->step->kind == LIBRARY_STEP;
    if (job->exact && (job->emulated || !hides_stores)) return;
    for (Buffer *buffer = job->buffers; buffer < job->buffers + job->buffer_count; buffer++) {
        if (buffer->role != INPUT) fill(job, buffer->device, byte, bytes_of(buffer));
    }
    poison_tuned_workspace(byte);
}

// The offset of the first byte that differs from `wanted`, or `bytes` if none does.
static size_t first_change(const char *device, const char *wanted, size_t bytes) {
    static char chunk[4 << 20];
    for (size_t done = 0; done < bytes; done += sizeof chunk) {
        size_t length = bytes - done < sizeof chunk ? bytes - done : sizeof chunk;
        copy(chunk, device + done, length);
        if (memcmp(chunk, wanted + done, length) == 0) continue;
        size_t at = 0;
        while (chunk[at] == wanted[done + at]) at++;
        return done + at;
    }
    return bytes;
}

static bool buffer_intact(const Buffer *buffer, Text *damage) {
    char guard[GUARD_BYTES];
    memset(guard, guard_of(buffer), sizeof guard);
    const char *start = buffer->device;
    size_t bytes = bytes_of(buffer);
    size_t element = type_bytes(buffer->type);
    size_t zone = buffer->guard_bytes;

    size_t at = first_change(start + bytes, guard, zone);
    if (at < zone) {
        *damage = text("wrote past the end of %s, at index %zu; its size is %s", buffer->name,
                       (bytes + at) / element, grouped(buffer->count).chars);
    } else if ((at = first_change(start - zone, guard, zone)) < zone) {
        *damage = text("wrote before the start of %s, at index -%zu", buffer->name,
                       ceil_div(zone - at, element));
    } else if (buffer->role == INPUT &&
               (at = first_change(start, buffer->host.any, bytes)) < bytes) {
        *damage = text("changed its input %s, first at index %zu", buffer->name, at / element);
    } else {
        return true;
    }
    return false;
}

bool job_intact(const Job *job, Text *damage) {
    for (int i = 0; i < job->buffer_count; i++) {
        if (!buffer_intact(&job->buffers[i], damage)) return false;
    }
    return true;
}
