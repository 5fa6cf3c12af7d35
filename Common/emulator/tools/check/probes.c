// A shuffle from a lane that takes no part is a fault only if its value is used. To find out, the
// process forks: each copy finishes the launch with another value, and their stores and output are
// compared.
#include "kernel_code.h"
#include "ptx/table.h"
#include "runtime/host.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Zero, and large values of both signs as integers and as floats, odd and even: one of them upsets
// a sum, a minimum, a maximum or a test of a bit.
static const uint32_t VALUES[] = {0, 0x7e7e7e7eu, 0xfe818181u};
enum { TWINS = COUNT_OF(VALUES), MAX_PROBES = 16, LAUNCHES_PER_SITE = 8 };

// A silent copy of this process. `process` is negative if there could be none.
typedef struct Twin {
    int process, channel;
} Twin;

typedef struct Probe {
    Site *site;
    Twin twins[TWINS];
    bool harmless;
} Probe;

static Probe probes[MAX_PROBES];
static int probe_count;
static long long started;

// In a copy: the site whose value it changes, and a hash of what the launch has left.
static const Probe *own_probe;
static int own_twin;
static uint64_t results;

// True in the copy.
static bool fork_twin(Twin *twin) {
    int ends[2];
    twin->process = -1;
    if (pipe(ends) != 0) return false;
    twin->process = fork();
    bool is_copy = twin->process == 0;
    twin->channel = ends[is_copy];
    close(ends[!is_copy]);
    if (twin->process < 0) close(twin->channel);
    if (!is_copy) return false;
    forget_host_sources();
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    return true;
}

// False if the copy crashed or ran out of time. Either way it is gone afterwards.
static bool wait_for_twin(const Twin *twin, int milliseconds, uint64_t *answer) {
    struct pollfd channel = {.fd = twin->channel, .events = POLLIN};
    bool answered = poll(&channel, 1, milliseconds) > 0 &&
                    read(twin->channel, answer, sizeof *answer) == sizeof *answer;
    kill(twin->process, SIGKILL);
    waitpid(twin->process, NULL, 0);
    close(twin->channel);
    return answered;
}

static void start_probe(const Meeting *meeting, Site *site, unsigned lane, unsigned source) {
    Thread thread = thread_of(meeting->warp, lane);
    site->probed_launch = thread.block->launch->start;
    site->probes++;
    if (probe_count == 0) started = nanoseconds();
    Probe *probe = &probes[probe_count++];
    *probe = (Probe){.site = site, .harmless = true};
    for (int i = 0; i < TWINS && !own_probe; i++) {
        if (!fork_twin(&probe->twins[i])) continue;
        own_probe = probe;
        own_twin = i;
    }
    Cause cause = !(meeting->warp->present >> source & 1) ? SOURCE_NOT_IN_BLOCK
                  : meeting->masks[lane] >> source & 1    ? SOURCE_NOT_IN_CALL
                                                          : SOURCE_NOT_IN_MASK;
    report_again((Finding){cause, site, .party = party_of(thread, READ), .figures = {source},
                           .unless = &probe->harmless});
}

void probe_shuffle(const Meeting *meeting, unsigned lane, unsigned source, uint32_t *value) {
    Site *site = checked_warp(meeting->warp)->lanes[lane].call;
    if (!own_probe && site->probed_launch != thread_of(meeting->warp, lane).block->launch->start &&
        site->probes < LAUNCHES_PER_SITE && probe_count < MAX_PROBES &&
        !is_reported(site, WARP_MASK))
        start_probe(meeting, site, lane, source);
    if (own_probe && own_probe->site == site) *value = VALUES[own_twin];
}

bool is_probing(void) {
    return own_probe;
}

// The order of the stores does not count.
void note_result(uint64_t place, const char *bytes, size_t count) {
    for (size_t i = 0; own_probe && i < count; i++) results += mix(place + i, (uint8_t)bytes[i]);
}

static bool twins_agree(const Probe *probe, int patience) {
    bool agree = true;
    int count = 0;
    uint64_t answers[TWINS] = {0};
    for (const Twin *twin = probe->twins; twin < probe->twins + TWINS; twin++) {
        if (twin->process < 0) continue;
        agree &= wait_for_twin(twin, agree ? patience : 0, &answers[count]);
        agree &= answers[count++] == answers[0];
    }
    return agree;
}

void end_probes(Fault fault) {
    results += fault;
    if (own_probe) _exit(write(own_probe->twins[own_twin].channel, &results, sizeof results) < 0);
    // A copy that takes far longer than the original has been sent round a loop by its value.
    int patience = 10000 + (int)((nanoseconds() - started) / 1000000 % 100000) * 20;
    for (Probe *probe = probes; probe < probes + probe_count; probe++)
        probe->harmless = twins_agree(probe, patience);
    probe_count = 0;
}
