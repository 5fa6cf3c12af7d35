// With CUEMU_PATIENCE set, a long launch leaves a record of its progress now and then. Unless that
// is 0, a worker that ends no block in so many seconds of processor time stops the program.
#include "base/json.h"
#include "base/words.h"
#include "schedule.h"

#include <stdlib.h>
#include <time.h>

double patience = -1;

__attribute__((constructor)) static void read_patience(void) {
    const char *setting = getenv("CUEMU_PATIENCE");
    if (setting) patience = strtod(setting, NULL);
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// A loop's end may have no line of its own.
static Text place_of(const Warp *warp, const Op *loop) {
    const Source *source = NULL;
    for (const Op *op = loop; !source && op >= loop->target; op--)
        source = own_source_at(warp->frame, op);
    return source ? text("%s:%d", short_path(source->file->path), source->line) : text("cuemu");
}

void watch_block(const Block *block, const Warp *warp, const Op *loop) {
    static _Thread_local double next_look;
    static _Thread_local double busy_before;
    static _Thread_local bool has_ended_one = true;
    has_ended_one |= !warp;
    double now = seconds_on(CLOCK_MONOTONIC_COARSE);
    if (now < next_look) return;
    double busy = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    if (has_ended_one) busy_before = busy;
    has_ended_one = false;
    next_look = now + 0.25;

    const Grid *grid = block->grid;
    const char *kernel = plain_name(grid->program->kernel->name);
    flockfile(stderr); // One worker speaks at a time.
    Text doing = text("%s is at block %llu of %llu", kernel, (unsigned long long)block->number,
                      (unsigned long long)grid->blocks);
    if (warp) append(&doing, ", in the loop at %s", place_of(warp, loop).chars);
    record("progress", "what", doing.chars);
    if (warp && patience > 0 && busy - busy_before >= patience) {
        record("stuck", "where", place_of(warp, loop).chars);
        stop_program(
            "%s: error: block %llu of %s is still in this loop after %g s, and has been stopped",
            place_of(warp, loop).chars, (unsigned long long)block->number, kernel, patience);
    }
    funlockfile(stderr);
}
