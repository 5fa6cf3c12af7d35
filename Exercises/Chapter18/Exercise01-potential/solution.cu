// The potential ladder: five ways to take every pair of an atom and a point, and one to avoid it.
#include "inverse_root.cuh"
#include "solution.h"
#include "utils.cuh"

enum {
    CHUNK = 4000, // Atoms that fit the 64 KiB of constant memory.
    OWNED = 8,    // Points per thread in the coarsened steps.
    SCAN_BLOCK = 256
};

static size_t points_of(Grid grid) {
    return (size_t)grid.nx * grid.ny * grid.nz;
}

// A thread has one atom, and adds its share to each point of a row. It works out dy and dz once, as
// the best loop for a CPU does, but every other atom's thread adds to the same points.
__global__ void add_atom(const float4 *atoms, int n, Grid grid, float *potential) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 atom = atoms[i];
    float dy = (float)blockIdx.y * grid.spacing - atom.y;
    float dz = (float)blockIdx.z * grid.spacing - atom.z;
    float across = dy * dy + dz * dz + SOFTENING * SOFTENING;
    float *row = potential + (size_t)(blockIdx.z * grid.ny + blockIdx.y) * grid.nx;
    for (int x = 0; x < grid.nx; x++) {
        float dx = (float)x * grid.spacing - atom.x;
        atomicAdd(&row[x], atom.w * inverse_root(dx * dx + across));
    }
}

void potential_scatter(const float4 *atoms, int n, Grid grid, float *potential, void *, int block) {
    CHECK_CUDA(cudaMemsetAsync(potential, 0, points_of(grid) * sizeof(float)));
    if (n == 0) return;
    add_atom<<<dim3(ceil_div(n, block), grid.ny, grid.nz), block>>>(atoms, n, grid, potential);
    CHECK_LAST_CUDA_ERROR();
}

// All lanes of a warp want the same atom at once, which is what constant memory is built for.
static __constant__ float4 chunk[CHUNK];

// Returns how many atoms it took. The copy is in the launches' stream, so it waits for the kernel
// that reads the chunk before.
static int load_chunk(const float4 *atoms, int first, int n) {
    int count = n - first < CHUNK ? n - first : CHUNK;
    CHECK_CUDA(cudaMemcpyToSymbolAsync(chunk, atoms + first, count * sizeof(float4), 0,
                                       cudaMemcpyDeviceToDevice));
    return count;
}

// A thread has one point, so it needs no atomics. In return it works out dy and dz for every pair.
__global__ void sum_at_point(int count, Grid grid, float *potential) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int row = i / grid.nx;
    int plane = row / grid.ny;
    if (plane >= grid.nz) return;
    float x = (float)(i % grid.nx) * grid.spacing;
    float y = (float)(row % grid.ny) * grid.spacing;
    float z = (float)plane * grid.spacing;

    float sum = 0.0f;
    for (int a = 0; a < count; a++) {
        float dx = x - chunk[a].x;
        float dy = y - chunk[a].y;
        float dz = z - chunk[a].z;
        sum += chunk[a].w * inverse_root(SOFTENING * SOFTENING + dx * dx + dy * dy + dz * dz);
    }
    potential[i] += sum;
}

void potential_gather(const float4 *atoms, int n, Grid grid, float *potential, void *, int block) {
    CHECK_CUDA(cudaMemsetAsync(potential, 0, points_of(grid) * sizeof(float)));
    for (int first = 0; first < n; first += CHUNK) {
        int count = load_chunk(atoms, first, n);
        sum_at_point<<<ceil_div(points_of(grid), block), block>>>(count, grid, potential);
        CHECK_LAST_CUDA_ERROR();
    }
}

// The constant cache is small. Warps that have drifted apart in a long list keep pushing each
// other's atoms out of it, while the L1 cache holds the whole list, and also serves a warp in one
// pass. Without the bound, sm_75's code has too many registers for a block of 1,024.
__global__ void __launch_bounds__(1024)
    sum_through_cache(const float4 *__restrict__ atoms, int n, Grid grid, float *potential) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int row = i / grid.nx;
    int plane = row / grid.ny;
    if (plane >= grid.nz) return;
    float x = (float)(i % grid.nx) * grid.spacing;
    float y = (float)(row % grid.ny) * grid.spacing;
    float z = (float)plane * grid.spacing;

    float sum = 0.0f;
    for (int a = 0; a < n; a++) {
        float4 atom = atoms[a];
        float dx = x - atom.x;
        float dy = y - atom.y;
        float dz = z - atom.z;
        sum += atom.w * inverse_root(SOFTENING * SOFTENING + dx * dx + dy * dy + dz * dz);
    }
    potential[i] = sum;
}

void potential_cached(const float4 *atoms, int n, Grid grid, float *potential, void *, int block) {
    sum_through_cache<<<ceil_div(points_of(grid), block), block>>>(atoms, n, grid, potential);
    CHECK_LAST_CUDA_ERROR();
}

// A thread has OWNED neighbours in a row, which share each atom's load, dy and dz.
// Lanes are now OWNED floats apart when they write. Left to itself, the compiler would unroll the
// loop over atoms differently here and in the next step, which is worth 3% of the time.
__global__ void sum_along_row(const float4 *__restrict__ atoms, int n, Grid grid,
                              float *potential) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int threads_a_row = (int)ceil_div(grid.nx, OWNED);
    int first = i % threads_a_row * OWNED;
    int row = i / threads_a_row;
    int plane = row / grid.ny;
    if (plane >= grid.nz) return;
    float y = (float)(row % grid.ny) * grid.spacing;
    float z = (float)plane * grid.spacing;
    float x[OWNED];
    for (int k = 0; k < OWNED; k++) x[k] = (float)(first + k) * grid.spacing;

    float sum[OWNED] = {0.0f};
#pragma unroll 8
    for (int a = 0; a < n; a++) {
        float4 atom = atoms[a];
        float dy = y - atom.y;
        float dz = z - atom.z;
        float across = SOFTENING * SOFTENING + dy * dy + dz * dz;
#pragma unroll
        for (int k = 0; k < OWNED; k++) {
            float dx = x[k] - atom.x;
            sum[k] += atom.w * inverse_root(dx * dx + across);
        }
    }
#pragma unroll
    for (int k = 0; k < OWNED; k++) {
        if (first + k < grid.nx) potential[row * grid.nx + first + k] = sum[k];
    }
}

void potential_coarsened(const float4 *atoms, int n, Grid grid, float *potential, void *,
                         int block) {
    size_t threads = ceil_div(grid.nx, OWNED) * grid.ny * grid.nz;
    sum_along_row<<<ceil_div(threads, block), block>>>(atoms, n, grid, potential);
    CHECK_LAST_CUDA_ERROR();
}

// A thread's points need only lie on one line. With that line along z, they share dx and dy, and
// neighbouring lanes write neighbouring floats, however short a row is.
__global__ void sum_along_column(const float4 *__restrict__ atoms, int n, Grid grid,
                                 float *potential) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int area = grid.nx * grid.ny;
    int place = i % area;
    int first = i / area * OWNED;
    if (first >= grid.nz) return;
    int row = place / grid.nx;
    float x = (float)(place % grid.nx) * grid.spacing;
    float y = (float)row * grid.spacing;
    float z[OWNED];
    for (int k = 0; k < OWNED; k++) z[k] = (float)(first + k) * grid.spacing;

    float sum[OWNED] = {0.0f};
#pragma unroll 8
    for (int a = 0; a < n; a++) {
        float4 atom = atoms[a];
        float dx = x - atom.x;
        float dy = y - atom.y;
        float across = SOFTENING * SOFTENING + dx * dx + dy * dy;
#pragma unroll
        for (int k = 0; k < OWNED; k++) {
            float dz = z[k] - atom.z;
            sum[k] += atom.w * inverse_root(dz * dz + across);
        }
    }
#pragma unroll
    for (int k = 0; k < OWNED; k++) {
        if (first + k < grid.nz) potential[(first + k) * area + place] = sum[k];
    }
}

void potential_coalesced(const float4 *atoms, int n, Grid grid, float *potential, void *,
                         int block) {
    size_t threads = ceil_div(grid.nz, OWNED) * grid.nx * grid.ny;
    sum_along_column<<<ceil_div(threads, block), block>>>(atoms, n, grid, potential);
    CHECK_LAST_CUDA_ERROR();
}

// The atoms sorted into cubes. Bin b has atoms[starts[b]] up to atoms[starts[b + 1]], so no bin can
// overflow, and a row of bins is one run of atoms.
typedef struct Bins {
    int side;      // Bins along each axis.
    float density; // Bins an ångström.
    int *starts;
    float4 *atoms;
} Bins;

static __device__ int bin_along(Bins bins, float coordinate) {
    return min(max((int)(coordinate * bins.density), 0), bins.side - 1);
}

static __device__ int bin_of(Bins bins, float4 atom) {
    int row = bin_along(bins, atom.z) * bins.side + bin_along(bins, atom.y);
    return row * bins.side + bin_along(bins, atom.x);
}

__global__ void count_atoms(const float4 *atoms, int n, Bins bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins.starts[bin_of(bins, atoms[i])], 1);
}

// An inclusive scan by one block, which turns each bin's count into its end.
__global__ void find_ends(int *counts, int length) {
    __shared__ int totals[SCAN_BLOCK];
    int t = threadIdx.x;
    int share = (int)ceil_div(length, SCAN_BLOCK);
    int end = min((t + 1) * share, length);
    int sum = 0;
    for (int b = t * share; b < end; b++) sum += counts[b];
    totals[t] = sum;
    __syncthreads();
    if (t * share >= length) return;
    sum = 0;
    for (int earlier = 0; earlier < t; earlier++) sum += totals[earlier];
    for (int b = t * share; b < end; b++) {
        sum += counts[b];
        counts[b] = sum;
    }
}

// Each bin fills from its end, which so becomes its start.
__global__ void place_atoms(const float4 *atoms, int n, Bins bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 atom = atoms[i];
    bins.atoms[atomicSub(&bins.starts[bin_of(bins, atom)], 1) - 1] = atom;
}

// A thread has one point, and visits only the bins that reach within CUTOFF of it. Threads want
// different atoms now, so these come from global memory.
__global__ void sum_nearby(Bins bins, Grid grid, float *potential) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int row = i / grid.nx;
    int plane = row / grid.ny;
    if (plane >= grid.nz) return;
    float x = (float)(i % grid.nx) * grid.spacing;
    float y = (float)(row % grid.ny) * grid.spacing;
    float z = (float)plane * grid.spacing;
    int left = bin_along(bins, x - CUTOFF);
    int right = bin_along(bins, x + CUTOFF);

    float sum = 0.0f;
    for (int bz = bin_along(bins, z - CUTOFF); bz <= bin_along(bins, z + CUTOFF); bz++) {
        for (int by = bin_along(bins, y - CUTOFF); by <= bin_along(bins, y + CUTOFF); by++) {
            const int *starts = &bins.starts[(size_t)(bz * bins.side + by) * bins.side];
            int end = starts[right + 1];
            for (int a = starts[left]; a < end; a++) {
                float4 atom = bins.atoms[a];
                float dx = x - atom.x;
                float dy = y - atom.y;
                float dz = z - atom.z;
                float squared = SOFTENING * SOFTENING + dx * dx + dy * dy + dz * dz;
                float fade = fmaxf(1.0f - squared * (1.0f / (CUTOFF * CUTOFF)), 0.0f);
                sum += atom.w * fade * fade * inverse_root(squared);
            }
        }
    }
    potential[i] = sum;
}

void potential_cutoff(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                      int block) {
    float longest = fmaxf(fmaxf((float)grid.nx, (float)grid.ny), (float)grid.nz) * grid.spacing;
    int side = (int)fminf(ceilf(longest / (CUTOFF / 3)), BINS_A_SIDE);
    float4 *sorted = (float4 *)scratch;
    Bins bins = {side, (float)side / longest, (int *)(sorted + n), sorted};
    int length = side * side * side + 1;

    CHECK_CUDA(cudaMemsetAsync(bins.starts, 0, length * sizeof(int)));
    if (n > 0) {
        count_atoms<<<ceil_div(n, block), block>>>(atoms, n, bins);
        find_ends<<<1, SCAN_BLOCK>>>(bins.starts, length);
        place_atoms<<<ceil_div(n, block), block>>>(atoms, n, bins);
    }
    sum_nearby<<<ceil_div(points_of(grid), block), block>>>(bins, grid, potential);
    CHECK_LAST_CUDA_ERROR();
}
