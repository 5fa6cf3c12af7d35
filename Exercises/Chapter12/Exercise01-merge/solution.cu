// The merge ladder. Threads divide the output evenly, and each searches for where its inputs begin.
#include "solution.h"
#include "utils.cuh"

enum {
    PER_THREAD = 4, // Adjacent outputs that a thread merges after one search.
    ROUNDS = 8      // Tiles of output that a block of the tiled steps makes.
};

// How many of the first k outputs come from a. With i from a and k - i from b, i is too small if
// a[i] belongs before the last one taken from b. On a tie it does, which makes the merge stable.
static __device__ int co_rank(int k, const unsigned *a, int m, const unsigned *b, int n) {
    int low = max(0, k - n);
    int high = min(k, m);
    while (low < high) {
        int i = low + (high - low) / 2;
        if (key_of(a[i]) <= key_of(b[k - i - 1])) {
            low = i + 1;
        } else {
            high = i;
        }
    }
    return low;
}

// Writes out[first..end-1] of the merge, and returns the co-rank of `end`.
// It must break ties as co_rank does, or two threads take the same value.
static __device__ int merge_part(const unsigned *a, int m, const unsigned *b, int n, unsigned *out,
                                 int first, int end) {
    int i = co_rank(first, a, m, b, n);
    int j = first - i;
    for (int k = first; k < end; k++) {
        bool from_a = j == n || (i < m && key_of(a[i]) <= key_of(b[j]));
        out[k] = from_a ? a[i++] : b[j++];
    }
    return i;
}

// Every thread searches the whole of both arrays, in global memory.
__global__ void search_per_thread(const unsigned *a, int m, const unsigned *b, int n,
                                  unsigned *out) {
    size_t place = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * PER_THREAD;
    if (place >= (size_t)m + n) return;
    int first = (int)place;
    merge_part(a, m, b, n, out, first, first + min(m + n - first, (int)PER_THREAD));
}

void merge_co_rank(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block) {
    if (m + n == 0) return;
    size_t blocks = ceil_div(m + n, (size_t)PER_THREAD * block);
    search_per_thread<<<blocks, block>>>(a, m, b, n, out);
    CHECK_LAST_CUDA_ERROR();
}

// What is left of a block's work: a[i..i_end-1] and b[j..j_end-1], which go to out[i + j] onwards.
struct Share {
    int i, i_end, j, j_end;
};

// Two searches in global memory serve the whole block.
static __device__ Share block_share(const unsigned *a, int m, const unsigned *b, int n) {
    __shared__ int ranks[2];
    int size = ROUNDS * PER_THREAD * (int)blockDim.x;
    int first = (int)blockIdx.x * size;
    int end = first + min(m + n - first, size);
    for (unsigned side = threadIdx.x; side < 2; side += blockDim.x) {
        ranks[side] = co_rank(side == 0 ? first : end, a, m, b, n);
    }
    __syncthreads();
    return Share{ranks[0], ranks[1], first - ranks[0], end - ranks[1]};
}

// A tile of output may come wholly from either array, so each round loads a full tile of both,
// with coalesced loads. It uses half of that, and the next round loads the rest again.
__global__ void tiled(const unsigned *a, int m, const unsigned *b, int n, unsigned *out) {
    extern __shared__ unsigned tiles[];
    __shared__ int a_used;
    int t = (int)threadIdx.x;
    int threads = (int)blockDim.x;
    int size = PER_THREAD * threads;
    unsigned *a_tile = tiles;
    unsigned *b_tile = tiles + size;

    Share left = block_share(a, m, b, n);
    while (left.i < left.i_end || left.j < left.j_end) {
        int a_count = min(size, left.i_end - left.i);
        int b_count = min(size, left.j_end - left.j);
        for (int k = t; k < a_count; k += threads) a_tile[k] = a[left.i + k];
        for (int k = t; k < b_count; k += threads) b_tile[k] = b[left.j + k];
        __syncthreads();

        // Beyond `size` outputs, the next value might be one that is not loaded.
        int count = min(size, a_count + b_count);
        int first = t * PER_THREAD;
        int end = min(first + PER_THREAD, count);
        if (first < count) {
            int i = merge_part(a_tile, a_count, b_tile, b_count, out + left.i + left.j, first, end);
            if (end == count) a_used = i;
        }
        __syncthreads();
        left.i += a_used;
        left.j += count - a_used;
    }
}

void merge_tiled(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block) {
    if (m + n == 0) return;
    size_t size = (size_t)PER_THREAD * block;
    tiled<<<ceil_div(m + n, ROUNDS * size), block, 2 * size * sizeof(unsigned)>>>(a, m, b, n, out);
    CHECK_LAST_CUDA_ERROR();
}

// A circular buffer. Value i of an input array is kept in slot i % capacity. The capacity is a
// power of two, so a mask does for the much slower %.
struct Ring {
    unsigned *values;
    int mask; // The capacity less one.
    int end;  // The input has been loaded up to here.
};

static __device__ unsigned at(Ring ring, int i) {
    return ring.values[i & ring.mask];
}

// Loads source[ring->end..end-1], over values that have been merged already.
static __device__ void refill(Ring *ring, const unsigned *source, int end) {
    for (unsigned i = ring->end + threadIdx.x; i < (unsigned)end; i += blockDim.x) {
        ring->values[i & ring->mask] = source[i];
    }
    ring->end = end;
}

// co_rank and merge_part once more, on the rings. All before a[a_first] and b[b_first] is merged.
static __device__ int merge_rings(Ring a, int a_first, Ring b, int b_first, unsigned *out,
                                  int first, int end) {
    int low = max(a_first, first - b.end);
    int high = min(first - b_first, a.end);
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (key_of(at(a, middle)) <= key_of(at(b, first - middle - 1))) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    int i = low;
    int j = first - i;
    for (int k = first; k < end; k++) {
        bool from_a = j == b.end || (i < a.end && key_of(at(a, i)) <= key_of(at(b, j)));
        out[k] = from_a ? at(a, i++) : at(b, j++);
    }
    return i;
}

// What a round leaves over stays where it is, so a block takes each input from global memory once.
__global__ void circular(const unsigned *a, int m, const unsigned *b, int n, unsigned *out,
                         int capacity) {
    extern __shared__ unsigned tiles[];
    __shared__ int a_next;
    int size = PER_THREAD * (int)blockDim.x;

    Share left = block_share(a, m, b, n);
    Ring a_ring = {tiles, capacity - 1, left.i};
    Ring b_ring = {tiles + capacity, capacity - 1, left.j};
    while (left.i < left.i_end || left.j < left.j_end) {
        refill(&a_ring, a, left.i + min(size, left.i_end - left.i));
        refill(&b_ring, b, left.j + min(size, left.j_end - left.j));
        __syncthreads();

        int done = left.i + left.j;
        int count = min(size, a_ring.end + b_ring.end - done);
        int first = (int)threadIdx.x * PER_THREAD;
        int end = min(first + PER_THREAD, count);
        if (first < count) {
            int i = merge_rings(a_ring, left.i, b_ring, left.j, out, done + first, done + end);
            if (end == count) a_next = i;
        }
        __syncthreads();
        left.i = a_next;
        left.j = done + count - a_next;
    }
}

void merge_circular(const unsigned *a, int m, const unsigned *b, int n, unsigned *out, int block) {
    if (m + n == 0) return;
    size_t size = (size_t)PER_THREAD * block;
    int capacity = 1;
    while (capacity < PER_THREAD * block) capacity *= 2;
    size_t shared_bytes = 2 * sizeof(unsigned) * capacity;
    circular<<<ceil_div(m + n, ROUNDS * size), block, shared_bytes>>>(a, m, b, n, out, capacity);
    CHECK_LAST_CUDA_ERROR();
}
