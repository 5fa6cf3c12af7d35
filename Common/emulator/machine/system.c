// The machine's clock, and its last words.
#include "base/json.h"
#include "events.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

MachineObserver machine_observer;
bool machine_is_observed;

long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

void stop_program(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    flockfile(stderr); // Of several workers, only one speaks.
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}

void stop_for_lack(const char *file, int line, const char *what) {
    flockfile(stderr);
    record("lack", "what", what);
    if (!file) stop_program("cuemu: error: the emulator does not have %s; this needs a GPU", what);
    stop_program("%s:%d: error: the emulator does not have %s; this needs a GPU", short_path(file),
                 line, what);
}
