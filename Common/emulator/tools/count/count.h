// The counters: the parts of the tool, as they call each other. Each worker counts by itself, and
// the sums are taken when the launch ends.
#pragma once

#include "cuemu_counts.h"
#include "machine/memory.h"
#include "ptx/table.h"
#include "runtime/launch.h"

// Neighbouring bytes of a request.
typedef struct Run {
    uint64_t distance, bytes; // The first is from the first lane's address.
} Run;

// A request, but for where it starts. Most instructions make the same one again and again.
typedef struct Pattern {
    Lanes lanes; // None if it is not to be repeated.
    Space space;
    uint64_t phase;   // What of the first lane's address can change the cost.
    uint64_t repeats; // Those that the tally does not have yet.
    Spread spread;
    unsigned run_count;
    Run runs[WARP];
    CuemuCounters cost;
} Pattern;

// What one worker has counted at one instruction.
typedef struct Tally {
    uint64_t passes, lanes, length; // Of the stretch that starts there.
    Pattern last;
    const Source *source;
    CuemuCounters counters;
    CuemuSample worst;
    Table atomics; // By global address.
} Tally;

// A bit for each byte of global memory that has been read, and one for each written.
typedef struct Footprint {
    Table chunks;
} Footprint;

static inline uint64_t phase_of(uint64_t address) {
    return address & (space_of(address) == GLOBAL ? 31 : 3 | UINT64_MAX << SPACE_SHIFT);
}

// measure.c. Adds a request to global, constant or shared memory, and makes it the last.
void count_request(Tally *tally, const Access *access, Space space);
// Brings its counters up to date.
void settle_tally(Tally *tally);
// Keeps the more wasteful of the two; of equals, the fuller, and then the earlier.
void keep_worse(CuemuSample *kept, const CuemuSample *sample);

// footprint.c
void leave_footprint(Footprint *footprint, bool writes, uint64_t address, uint64_t bytes);
// Both empty their last argument.
void merge_footprints(Footprint *into, Footprint *from);
uint64_t take_footprint_bytes(Footprint *footprint);

// A launch's counts, line by line.
typedef struct Sheet {
    CuemuLaunchCounts launch;
    CuemuLineCounts *lines;
    Table places; // By file and line: one more than the index.
} Sheet;

// output.c. The line moves when another is added.
CuemuLineCounts *line_of(Sheet *sheet, const Source *source);
// Hands the counts over.
void write_counts(const Launch *launch, Sheet *sheet);
