// Streams and events. Work runs when it is issued, which is one of the orders that streams allow.
#pragma once

#include "api.h"

// Neither is ever freed, so a destroyed handle is refused instead of dangling.
struct CUstream_st {
    unsigned tag;
    int priority;
    bool blocking;           // Whether it synchronizes with the default stream.
    struct Capture *capture; // The one that it is part of, or null,
    size_t lane;             // and its number there.
    void *observed;
};

struct CUevent_st {
    unsigned tag;
    bool timed, recorded;
    long long nanoseconds;
    struct Capture *capture; // The one in which it was last recorded, or null,
    size_t edge;             // and the index of that record's node.
    void *observed;
};
