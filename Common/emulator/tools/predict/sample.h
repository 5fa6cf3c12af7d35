// What some of a launch's blocks did: the model's input.
#pragma once

#include "cards.h"
#include "code.h"
#include "runtime/launch.h"

enum { LINE_BYTES = 128, SECTOR_BYTES = 32, HALF_LINE = 64, MAX_REGIONS = 32, MBARRIERS = 64 };

// A request's part in one line of global memory.
typedef struct Touch {
    uint64_t line : 48;
    uint64_t sectors : 4;
    uint64_t region : 5;
    uint64_t depth : 7; // Of atomics: the turns that they take.
} Touch;

typedef struct Request {
    uint32_t first; // Among its block's touches.
    uint32_t bytes;
    uint16_t count; // 0 outside global memory.
    uint8_t turns;  // In the SM's memory unit; of a wgmma, the 16x8x16 products that it lasts.
    uint8_t depth;  // The most lanes of an atomic on one address; in local memory, the addresses.
    bool passes_l1 : 1, is_real : 1;
} Request;

// What the atomics of a request take in one line. Floats at one address wait for each other longer.
static inline double queue_ns(const Request *request, const Touch *touch) {
    const Speeds *speeds = card_speeds();
    double sectors = touch->depth * speeds->atomic_ns;
    double chain =
        (request->depth < touch->depth ? request->depth : touch->depth) * speeds->real_atomic_ns;
    return request->is_real && chain > sectors ? chain : sectors;
}

typedef struct Note {
    Landmark *landmark;
    uint32_t request; // One more than its index; 0 for a stretch.
} Note;

typedef struct WarpTrace {
    Note *notes;
    size_t note_count;
    uint64_t instructions, traced, effort; // The first two count the PTX's.
    const Op *stretch; // The latest, and whether it reads a volatile word, or only waits for one.
    bool polls, waits;
    // What the notes become: each piece that it runs, followed by a request for each slot.
    uint32_t *course;
    size_t course_length;
} WarpTrace;

// One allocation, as the sample reads it or as it writes it.
typedef struct Region {
    Allocation *allocation;
    uint64_t low, high;
    bool is_written, is_scattered;
    double bytes, sectors, halves; // The last are those of lines, distinct within each block.
    // traffic.c: the share of those that go to DRAM, and what half a line costs there, in bytes.
    double dram_share, half_cost, rounds;
    bool is_common; // Every block goes to the same places.
} Region;

typedef struct BlockTrace {
    uint64_t number;
    WarpTrace warps[MAX_BLOCK_THREADS / WARP];
    Request *requests;
    Touch *touches;
    size_t request_count, touch_count;
    Region regions[MAX_REGIONS];
    unsigned region_count;
    uint64_t most_effort;           // A warp's trace ends at so many instructions and touches.
    uint32_t last_bulks[MBARRIERS]; // The notes of the copies that they count, by their addresses.
    bool has_full_warp, has_bulks;
    bool is_cut;   // The rest of it is only counted.
    bool is_count; // All of it is, and it is not in the sample.
    double instructions, traced, longest_warp, effort;
    double product_effort; // Its wgmmas take the emulator as long as so many instructions.
} BlockTrace;

// What is known of all of a launch's blocks, in instructions of the PTX; else zeros.
typedef struct Totals {
    double instructions, longest_warp;
} Totals;

typedef struct Sample {
    Code *code;
    unsigned warps;              // Of a block.
    uint64_t blocks, blocks_run; // Of the launch that it is from; the second where only some run.
    Totals totals;
    BlockTrace **traces;
    size_t count;
    BlockTrace *first; // Block 0, if it is not among the others. Sorted work makes it the longest.
    Region regions[MAX_REGIONS];
    unsigned region_count;
    double hot_ns, atomic_requests; // For each block: what it adds to the longest queue of atomics.
} Sample;

// trace.c. These are the machine's events, for a block that has a trace.
void trace_stretch(const Code *code, BlockTrace *trace, const Warp *warp);
void trace_barrier(const Code *code, BlockTrace *trace, const Warp *warp);
// Whether trace_access is wanted.
bool wants_access(const Code *code, BlockTrace *trace, const Warp *warp);
void trace_access(const Code *code, BlockTrace *trace, const Access *access);
void trace_bulk(const Code *code, BlockTrace *trace, const Bulk *bulk);
void trace_bulk_range(const Code *code, BlockTrace *trace, const Bulk *bulk, Action action,
                      uint64_t address, size_t bytes);
void trace_phase(const Code *code, BlockTrace *trace, const Warp *warp, uint64_t mbarrier);
void trace_product(const Code *code, BlockTrace *trace, const GroupProduct *product);
void end_trace(BlockTrace *trace, unsigned warps);
void free_sample(Sample *sample);
// The index of the region like this one, which is widened or added.
unsigned merge_region(Region *regions, unsigned *count, const Region *like);

// course.c
void plot_course(Code *code, WarpTrace *warp);

// The launch that is predicted, which may be larger than the sample's.
typedef struct Scale {
    double blocks;
    double work;        // Of a block, as a multiple of the sample's.
    double spans;       // The same for its allocations.
    bool is_understudy; // The sample is from another job, with other allocations.
} Scale;

// traffic.c
void gather_regions(Sample *sample);
// For each prediction. It returns the time that pinned memory takes on the link, in microseconds.
double share_traffic(Sample *sample, Scale scale);
// The bytes from its first to its last, in all blocks.
double span_of_region(const Sample *sample, const Region *region);
// The L2 cache between launches.
void empty_l2(void);
void pass_through_l2(Allocation *allocation, double bytes);
