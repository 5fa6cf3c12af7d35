// Launches from a kernel. A launch by the host and all that descend from it are a family. A child
// runs after its parent's last block and before its next sibling, and tail launches go last: one of
// the orders that CUDA allows.
#pragma once

#include "launch.h"

// Streams and events that kernels make have numbers, which are never 0 and never used again.
typedef uint64_t Handle;

typedef struct Child {
    Launch launch;
    bool is_tail;
    Handle stream;    // 0 for a tail launch, and if the stream does not exist.
    const Warp *warp; // While it is being launched: by this thread.
    unsigned lane;

    bool has_run;
    struct Child *next;
    void *observed;
} Child;

// Runs an admitted launch and its descendants, and gives their first fault.
Fault run_family(Launch *launch);
// Gives the running grid a child, whose arguments are copied, or says why it cannot have it.
cudaError_t add_child(Child request);
