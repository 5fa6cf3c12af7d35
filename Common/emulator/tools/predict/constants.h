// What the model takes to be the same on every card, in cycles unless said otherwise.
// Blogs/manual/prediction.md says where they come from.
#pragma once

// From an instruction's issue or turn until
enum {
    OPERANDS_READ = 12,
    UNIT_RESULT = 12,  // a unit of varying latency has its result,
    OTHER_RESULT = 24, // or a special register has been read,
    CONSTANT_RESULT = 30,
    SHARED_RESULT = 19,
    L1_RESULT = 32,
    SKIPPED_RESULT = 12 // or an access that no lane makes is over.
};

enum {
    JUMP = 8,
    BARRIER = 26,
    TURNAROUND = 175
}; // The last is from a block's end to the next's start.
#define WARP_START 2.5
#define LAUNCH_US 2.0

// The memory unit: the turns that may wait for it, and those that a global request, a line that
// arrives and an atomic's lane add.
enum { MEMORY_QUEUE = 24, ATOMIC_TURNS = 2 };
#define GLOBAL_TURNS 0.2
#define FILL_TURNS 0.5
enum { RETRY = 60, CONSTANT_REPLAY = 8 };

// What an SM moves in a cycle; how far it may run ahead of its share, and leave stores behind.
enum { PORT_BYTES = 64, BURST = 300, BACKLOG = 1000 };
// The mean of the latencies' tails, and what a fully loaded DRAM adds to its latency and its tail.
enum { L2_TAIL = 30, DRAM_TAIL = 125, CROWDED = 165, CROWDED_TAIL = 125, LOAD_MEMORY = 3000 };
// A write holds reads up as much as this many reads.
#define WRITE_CROWD 2.25
