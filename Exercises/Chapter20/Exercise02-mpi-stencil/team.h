// How the test driver has a step run by ranks. The test driver is not a rank: it starts them with
// mpirun, hands each its planes over a local socket, and judges what comes back. So it alone reads
// the variables and prints, and it outlives a rank that fails. Halos travel by MPI only.
#pragma once

#include "harness/harness.h"
#include "solution.h"

enum { MAX_RANKS = 16 };

typedef void Launcher(Slab slab, int sweeps, dim3 block);

typedef struct Order {
    int step; // Its place in the list of steps.
    int nx, ny, nz, sweeps;
    dim3 block;
    bool exact; // As in Job.
} Order;

typedef struct Reply {
    double ms;
    int checker_errors;
} Reply;

// A rank's own planes, and those that it is sent: the same with the halos that exist.
typedef struct Share {
    int first, planes;
    int first_sent, planes_sent;
} Share;

// The first nz % ranks ranks get one plane more. So ranks without a plane are the last ones.
static inline Share share_of(const Order *order, int rank, int ranks) {
    int nz = order->nx > 0 && order->ny > 0 ? order->nz : 0;
    int extra = nz % ranks;
    Share share = {.first = rank * (nz / ranks) + (rank < extra ? rank : extra),
                   .planes = nz / ranks + (rank < extra)};
    if (share.planes == 0) return share;
    share.first_sent = share.first - (share.first > 0);
    share.planes_sent = share.planes + (share.first > 0) + (share.first + share.planes < nz);
    return share;
}

// mpirun.c
Text mpirun_name(void);
bool mpirun_is_installed(void);
// Starts the ranks as workers that call back through `folder`. Returns mpirun's process id.
int start_mpirun(int ranks, const char *folder, int log);

// link.c. These return -1 or false on failure, as when the other end is gone.
int listen_in(const char *folder);
int connect_in(const char *folder);
bool send_all(int link, const void *data, size_t bytes);
bool receive_all(int link, void *data, size_t bytes);

// team.c. Returns the slowest rank's time in ms. If a rank ends, so does the program.
double run_on_ranks(int ranks, const Order *order, const float *in, float *out);

// rank.c
int rank_main(void);

// waits.c. A rank that waits longer than this for a message gives up.
void set_patience(double seconds);
