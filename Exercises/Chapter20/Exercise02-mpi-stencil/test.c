// The test driver of mpi-stencil: the problem, its reference and its steps.
#include "harness/harness.h"
#include "team.h"
#include "utils.cuh"

#include <string.h>

enum { RANKS, SWEEPS, MAX_GRID_SIDE = 65535 };

#ifdef _WIN32
#define NO_MPI "starts its ranks with fork, which Windows lacks: use WSL2"
#define mpirun_is_installed() false
#define run_on_ranks(ranks, order, in, out) ((void)(order), 0.0)
#else
#define NO_MPI "needs MPI: apt install mpich libmpich-dev (or openmpi-bin libopenmpi-dev)"
#endif
#ifdef HAVE_MPI
#define WITH_MPI(...) __VA_ARGS__, .on_host = true
#else
#define WITH_MPI(...) .missing = NO_MPI
#endif

static Buffer *in, *out;
static int nx, ny, nz;
static double last_ms;

static void prepare(Job *job) {
    const size_t *size = job->size;
    if (size[1] > MAX_GRID_SIDE || size[2] > MAX_GRID_SIDE)
        refuse("size %s: Y and Z may be at most 65,535", size_text(size).chars);
    in = job_input(job, "in", FLOAT32, size[2] * size[1], size[0]);
    out = job_output(job, "out", FLOAT32, in->rows, in->columns);
    // A rank holds three copies of its slab with the halos, and four planes for messages.
    int ranks = job->parameters[RANKS];
    double planes = size[2] ? 3.0 * (double)size[2] + 10.0 * ranks : 0.0;
    double slabs = planes * (double)size[0] * (double)size[1] * sizeof(float);
    if (slabs > job_room(job))
        refuse("size %s: the ranks need %s more, and there is room for %s", size_text(size).chars,
               in_bytes(slabs).chars, in_bytes(job_room(job)).chars);
    nx = (int)size[0];
    ny = (int)size[1];
    nz = (int)size[2];
    fill_uniform(in, &job->random, 1.0f, 2.0f);

    // No tolerance (see weighted_sum): any number of ranks must give the undivided grid's bits.
    int sweeps = job->parameters[SWEEPS];
    job->title = text("%d sweep%s of %dx%dx%d floats on %d rank%s", sweeps, sweeps == 1 ? "" : "s",
                      nx, ny, nz, ranks, ranks == 1 ? "" : "s");
    job->bytes = 2.0 * sizeof(float) * (double)out->count * sweeps;
    job->flops = nx > 2 && ny > 2 && nz > 2 ? 13.0 * (nx - 2) * (ny - 2) * (nz - 2) * sweeps : 0.0;
}

// The two arrays are used in turn, so that the last sweep writes `expected`.
static void reference(Job *job) {
    float *grids[] = {out->expected.f32, out->got.f32};
    for (int i = 0; i < 2; i++) memcpy(grids[i], in->host.f32, in->count * sizeof(float));
    for (int left = job->parameters[SWEEPS]; left > 0 && out->count > 0; left--) {
        const float *from = grids[left % 2];
        float *to = grids[(left - 1) % 2];
        for (int row = ny; row < (nz - 1) * ny; row++) {
            if (row % ny == 0 || row % ny == ny - 1) continue;
            for (int i = row * nx + 1; i < (row + 1) * nx - 1; i++)
                to[i] = weighted_sum(&from[i], nx, nx * ny);
        }
    }
}

// Each rank looks the launcher up for itself, since addresses differ between processes.
static void launch(const Job *job, AnyLauncher launcher) {
    (void)launcher;
    dim3 block = {job->block.x, job->block.y, 1};
    Order order = {job->step - all_steps(), nx, ny, nz, job->parameters[SWEEPS], block, job->exact};
    last_ms = run_on_ranks(job->parameters[RANKS], &order, in->device, out->device);
}

static double own_time(void) {
    return last_ms;
}

static Text cannot(const Job *job) {
    (void)job;
    return text("%s", mpirun_is_installed() ? "" : NO_MPI);
}

static Text shares_a_gpu(const Job *job) {
    int devices = 0;
    CHECK_CUDA(cudaGetDeviceCount(&devices));
    if (job->parameters[RANKS] <= devices) return cannot(job);
    return text("needs a GPU for each rank: here, at most RANKS=%d", devices);
}

static Text budget(const Job *job, const Usage *usage) {
    int sweeps = job->parameters[SWEEPS];
    Text why = at_least("launches", usage->launches, 2.0 * job->parameters[RANKS] * sweeps);
    return why.chars[0] ? why : at_most("busy threads", usage->threads, (double)in->count * sweeps);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "XxYxZ",
    .gpu_size = "256x256x512",
    .emulator_size = "70x50x41",
    .counted_size = "32x16x16",
    .max_elements = 700000000, // With its halos, a slab of one plane is still below INT_MAX.
    .max_tested_size = 7,
    .block = "32x8",
    .parameters = {[RANKS] = {.name = "RANKS",
                              .usual = 2,
                              .least = 1,
                              .most = MAX_RANKS,
                              .tested = {2, 3, 4, 1}},
                   [SWEEPS] = {.name = "SWEEPS",
                               .usual = 8,
                               .least = 1,
                               .most = 1000,
                               .tested = {3, 2, 2, 1},
                               .on_emulator = 3}},
    .own_variable = "MPICC",
    .steps =
        {
            {.name = "blocking", WITH_MPI(.launcher = LAUNCHER(sweeps_blocking)), .cannot = cannot},
            {.name = "overlapped",
             WITH_MPI(.launcher = LAUNCHER(sweeps_overlapped)),
             .cannot = cannot},
            {.name = "nccl",
#ifdef HAVE_NCCL
             WITH_MPI(.launcher = LAUNCHER(sweeps_nccl)),
#else
             WITH_MPI(.missing = "needs a GPU and NCCL: apt install libnccl-dev"),
#endif
             .cannot = shares_a_gpu},
        },
    .mine = {WITH_MPI(MINE(sweeps_mine, sweeps_overlapped)), .cannot = cannot},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .own_time = own_time,
#ifdef HAVE_MPI
    .worker = rank_main,
#endif
};
