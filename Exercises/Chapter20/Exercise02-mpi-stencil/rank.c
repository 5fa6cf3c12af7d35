// A rank: takes a GPU, and for each order sets up its slab, then runs and times the step.
#define _DEFAULT_SOURCE
#ifdef HAVE_MPI
#include "base/arguments.h"
#include "harness/harness.h"
#include "team.h"
#include "utils.cuh"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#ifdef __CUEMU__
#include <cuemu.h>
#else
enum { cuemu_errors_found };
#endif

enum { POISON = 0xff }; // NaN as floats.

static int rank, ranks;
static cudaStream_t edge_stream, inner_stream;

static Side open_side(int neighbour, int edge, int halo, size_t plane_bytes) {
    Side side = {.rank = neighbour, .edge = edge, .halo = halo};
    CHECK_CUDA(cudaMallocHost((void **)&side.outgoing, plane_bytes));
    CHECK_CUDA(cudaMallocHost((void **)&side.incoming, plane_bytes));
    memset(side.outgoing, POISON, plane_bytes);
    memset(side.incoming, POISON, plane_bytes);
    return side;
}

static Slab open_slab(const Order *order, Share share, const float *values) {
    size_t points = (size_t)order->nx * (size_t)order->ny;
    size_t plane_bytes = points * sizeof(float);
    bool has_below = share.first > 0;
    bool has_above = share.first + share.planes < order->nz;
    Slab slab = {.nx = order->nx,
                 .ny = order->ny,
                 .planes = share.planes,
                 .below = open_side(has_below ? rank - 1 : MPI_PROC_NULL, 1, 0, plane_bytes),
                 .above = open_side(has_above ? rank + 1 : MPI_PROC_NULL, share.planes,
                                    share.planes + 1, plane_bytes),
                 .edge_stream = edge_stream,
                 .inner_stream = inner_stream};
    size_t bytes = (share.planes + 2) * plane_bytes;
    for (int i = 0; i < 2; i++) {
        CHECK_CUDA(cudaMalloc((void **)&slab.grid[i], bytes));
        if (!order->exact) CHECK_CUDA(cudaMemset(slab.grid[i], POISON, bytes));
    }
    CHECK_CUDA(cudaMemcpy(slab.grid[0] + (has_below ? 0 : points), values,
                          share.planes_sent * plane_bytes, cudaMemcpyHostToDevice));
    CHECK_CUDA(cudaDeviceSynchronize());
    return slab;
}

static void close_slab(Slab slab) {
    float *pinned[] = {slab.below.outgoing, slab.below.incoming, slab.above.outgoing,
                       slab.above.incoming};
    for (int i = 0; i < 4; i++) CHECK_CUDA(cudaFreeHost(pinned[i]));
    for (int i = 0; i < 2; i++) CHECK_CUDA(cudaFree(slab.grid[i]));
}

// The two barriers keep one rank's setting up and clearing away out of another's time.
static double time_step(const Order *order, Slab slab) {
    Launcher *step = (Launcher *)all_steps()[order->step].launcher;
#if defined(HAVE_NCCL) && !defined(PMPP_MINE)
    if (step == sweeps_nccl) nccl_join();
#endif
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    if (slab.planes > 0) step(slab, order->sweeps, order->block);
    CHECK_LAST_CUDA_ERROR();
    CHECK_CUDA(cudaDeviceSynchronize());
    double ms = 1e3 * (MPI_Wtime() - start);
    MPI_Barrier(MPI_COMM_WORLD);
    return ms;
}

static bool serve(int link, const Order *order) {
    Share share = share_of(order, rank, ranks);
    size_t points = (size_t)order->nx * (size_t)order->ny;
    size_t own_bytes = share.planes * points * sizeof(float);
    size_t sent_bytes = share.planes_sent * points * sizeof(float);
    // Far more than the slowest back end, the checker, needs for the whole job.
    set_patience(20 + 1e-6 * (double)points * order->nz * order->sweeps);
    float *values = malloc(sent_bytes + 1);
    if (!values) refuse("rank %d has no room for its planes; choose a smaller SIZE", rank);
    bool linked = receive_all(link, values, sent_bytes);
    if (linked) {
        int errors = cuemu_errors_found;
        Slab slab = share.planes > 0 ? open_slab(order, share, values) : (Slab){0};
        Reply reply = {.ms = time_step(order, slab)};
        if (slab.planes > 0) {
            CHECK_CUDA(cudaMemcpy(values, slab.grid[order->sweeps % 2] + points, own_bytes,
                                  cudaMemcpyDeviceToHost));
            close_slab(slab);
        }
        reply.checker_errors = cuemu_errors_found - errors;
        fflush(stdout);
        linked = send_all(link, &reply, sizeof reply) && send_all(link, values, own_bytes);
    }
    free(values);
    return linked;
}

// Ranks take the GPUs in turn, from DEVICE on, and share them if there are too few.
static void take_device(void) {
    int devices = 0;
    CHECK_CUDA(cudaGetDeviceCount(&devices));
    CHECK_CUDA(cudaSetDevice(((int)whole_argument("DEVICE", 0, 0, devices) + rank) % devices));
    int lowest = 0;
    int highest = 0;
    CHECK_CUDA(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
    CHECK_CUDA(cudaStreamCreateWithPriority(&edge_stream, cudaStreamDefault, highest));
    CHECK_CUDA(cudaStreamCreateWithPriority(&inner_stream, cudaStreamDefault, lowest));
}

int rank_main(void) {
    const char *folder = argument("FOLDER");
    if (!folder) refuse("ranks are started by the test driver: make run RANKS=4");
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    int log = open(text("%s/%d", folder, rank).chars, O_WRONLY | O_CREAT | O_APPEND, 0600);
    int link = connect_in(folder);
    if (log < 0 || link < 0)
        refuse("rank %d cannot reach the test driver through %s", rank, folder);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    bool linked = send_all(link, (int[]){rank, ranks}, 2 * sizeof(int));

    take_device();
    Order order = {0};
    while (linked && receive_all(link, &order, sizeof order)) linked = serve(link, &order);

#if defined(HAVE_NCCL) && !defined(PMPP_MINE)
    nccl_leave();
#endif
    CHECK_CUDA(cudaStreamDestroy(edge_stream));
    CHECK_CUDA(cudaStreamDestroy(inner_stream));
    MPI_Finalize();
    return EXIT_SUCCESS;
}

#endif
