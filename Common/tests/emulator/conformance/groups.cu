// Cooperative groups: ranks, shuffles, votes, partitions, reductions, scans and copies. A line
// holds the hash of what all threads got and the last thread's bits; -v prints every thread's.
#include "calls.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

constexpr int THREADS = 256;

struct Triple {
    int number;
    float real;
    short small;
};

__device__ int digits(dim3 index) {
    return index.x << 16 | index.y << 8 | index.z;
}

// Signed, repeating, and in no order.
__device__ int value_of(int thread) {
    return (thread * 37 + 11) % 101 - 50;
}

template <class Group>
__device__ int place(const Group &group) {
    return group.meta_group_size() << 24 | group.meta_group_rank() << 16 | (int)group.size() << 8 |
           (int)group.thread_rank();
}

// A ragged block's last tile lacks threads, so it is asked only for its place.
__global__ void shapes(Sheet sheet) {
    __shared__ int cells[THREADS];
    cg::thread_block block = cg::this_thread_block();
    int rank = block.thread_rank(), value = value_of(rank);
    PUT(block.num_threads() << 16 | block.thread_rank());
    PUT(digits(block.group_index()));
    PUT(digits(block.thread_index()));
    PUT(digits(block.dim_threads()));
    PUT(place(cg::tiled_partition<8>(block)));
    PUT(place(cg::tiled_partition<32>(block)));
    PUT(cg::this_grid().thread_rank());
    PUT(cg::this_grid().is_valid());
    cells[rank] = value;
    block.sync();
    PUT(cells[block.size() - 1 - rank]);
    cg::coalesced_group warp = cg::coalesced_threads();
    PUT(place(warp));
    PUT(cg::reduce(warp, value, cg::plus<int>()));
}

template <int SIZE>
__global__ void tiles(Sheet sheet) {
    auto tile = cg::tiled_partition<SIZE>(cg::this_thread_block());
    int value = value_of(threadIdx.x);
    PUT(place(tile));
    PUT(tile.shfl(value, SIZE - 1));
    PUT(tile.any(value > 45) << 1 | tile.all(value > -45));
    PUT(cg::reduce(tile, value, cg::plus<int>()));
    PUT(cg::exclusive_scan(tile, value));
    if constexpr (SIZE <= 32) {
        PUT(tile.shfl_up(value, 1));
        PUT(tile.shfl_down(value, 3));
        PUT(tile.shfl_xor(value, SIZE / 2));
        PUT(tile.ballot(value & 1));
        PUT(tile.match_any(value & 3));
    }
}

__global__ void types(Sheet sheet) {
    auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    int value = value_of(threadIdx.x), same = 0;
    long long wide = value * 0x100000001LL;
    Triple triple = {value, value / 4.0f, (short)threadIdx.x};
    PUT(tile.shfl((char)value, value & 15));
    PUT(tile.shfl(value, 21));
    PUT(tile.shfl_up(wide, 5));
    PUT(tile.shfl_down(value / 3.0, 15));
    PUT(tile.shfl_xor(make_float2(value, 1), 9));
    PUT(tile.shfl(triple, 2).real);
    PUT(tile.shfl_down(triple, 1).small);
    PUT(tile.match_any(wide >> 36));
    PUT(tile.match_all(threadIdx.x / 24, same));
    PUT(same);
    PUT(cg::reduce(tile, value, cg::less<int>()));
    PUT(cg::reduce(tile, value, cg::greater<int>()));
    PUT(cg::reduce(tile, (unsigned)value, cg::less<unsigned>()));
    PUT(cg::reduce(tile, (unsigned)value, cg::greater<unsigned>()));
    PUT(cg::reduce(tile, value | 0x15, cg::bit_and<int>()));
    PUT(cg::reduce(tile, 1 << (value & 31), cg::bit_or<int>()));
    PUT(cg::reduce(tile, value, cg::bit_xor<int>()));
    PUT(cg::reduce(tile, (short)value, cg::plus<short>()));
    PUT(cg::reduce(tile, wide, cg::plus<long long>()));
    PUT(cg::reduce(tile, wide, cg::less<long long>()));
    PUT(cg::reduce(tile, value / 3.0f, cg::plus<float>()));
    PUT(cg::reduce(tile, value / 3.0f, cg::greater<float>()));
    PUT(cg::reduce(tile, value / 3.0, cg::plus<double>()));
    auto least = [](Triple a, Triple b) { return a.number < b.number ? a : b; };
    PUT(cg::reduce(tile, triple, least).small);
    PUT(cg::inclusive_scan(tile, value / 3.0f));
    PUT(cg::inclusive_scan(tile, value, cg::greater<int>()));
    PUT(cg::exclusive_scan(tile, wide, cg::bit_xor<long long>()));
}

__global__ void partitions(Sheet sheet, int size) {
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    int value = value_of(threadIdx.x);
    cg::thread_group dynamic = cg::tiled_partition(block, size);
    cg::thread_group inner = cg::tiled_partition(dynamic, size / 4);
    inner.sync();
    PUT(dynamic.size() << 8 | dynamic.thread_rank());
    PUT(inner.size() << 8 | inner.thread_rank());
    PUT(place(cg::tiled_partition<4>(warp)));
    PUT(cg::tiled_partition<2>(cg::tiled_partition<8>(warp)).shfl(value, 1));
    PUT(place(cg::tiled_partition<32>(cg::tiled_partition<128>(block))));
    PUT(cg::this_thread().size());
    cg::coalesced_group labeled = cg::labeled_partition(warp, value % 3);
    PUT(place(labeled));
    PUT(labeled.shfl(value, labeled.size() - 1));
    PUT(labeled.shfl_up(value, 2));
    PUT(labeled.shfl_down(value, 2));
    PUT(labeled.ballot(value & 1));
    PUT(labeled.match_any(value & 6));
    PUT(cg::reduce(labeled, value / 3.0f, cg::plus<float>()));
    PUT(cg::inclusive_scan(labeled, value));
    cg::coalesced_group binary = cg::binary_partition(warp, value > 20);
    PUT(place(binary));
    PUT(binary.any(value == 50) << 1 | binary.all(value != 0));
    PUT(cg::exclusive_scan(binary, value));
    PUT(place(cg::binary_partition(binary, value & 1)));
}

// Which threads run together is not promised, but the hardware splits a warp only at a branch.
__global__ void branches(Sheet sheet) {
    int value = value_of(threadIdx.x), taken = 0, sum = 0, nested = 0;
    unsigned history = 0;
    if (value > 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        taken = place(active);
        sum = cg::reduce(active, value, cg::plus<int>());
        if (value & 1) nested = place(cg::coalesced_threads());
    }
    __syncwarp();
#pragma unroll 1
    for (int turn = 0; turn < (value & 3); turn++)
        history = history << 8 | cg::coalesced_threads().size();
    __syncwarp();
    sheet.put("place in a branch", taken);
    sheet.put("sum in a branch", sum);
    sheet.put("place in a nested branch", nested);
    sheet.put("open: sizes in a loop", history);
    sheet.put("place after the branches", place(cg::coalesced_threads()));
}

__global__ void collectives(Sheet sheet, const int *source, int *totals) {
    __shared__ __align__(16) int staged[THREADS];
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<32>(block);
    int rank = block.thread_rank(), value = value_of(rank);
    cuda::atomic_ref<int, cuda::thread_scope_block> sum(totals[2]);
    cg::invoke_one(block, [&] { atomicAdd(&totals[0], 1); });
    cg::invoke_one(tile, [&] { atomicAdd(&totals[1], 1); });
    PUT(cg::invoke_one_broadcast(tile, [&] { return tile.meta_group_rank() + 7; }));
    cg::reduce_update_async(tile, sum, value, cg::plus<int>());
    cg::reduce_store_async(tile, &totals[8 + tile.meta_group_rank()], value, cg::less<int>());
    block.sync();
    sheet.put("calls by invoke_one, of a block and of tiles", totals[0] << 8 | totals[1]);
    sheet.put("reduce_update_async", totals[2]);
    sheet.put("reduce_store_async", totals[8 + rank % 8]);

    cg::memcpy_async(block, staged, source, sizeof staged);
    cg::wait(block);
    sheet.put("memcpy_async by a block", staged[THREADS - 1 - rank]);
    block.sync();
    cg::memcpy_async(block, (char *)staged + 1, (const char *)source + 6, 501);
    cg::wait(block);
    sheet.put("memcpy_async of odd bytes", staged[rank]);
    block.sync();
    int *part = staged + tile.meta_group_rank() * 32;
    cg::memcpy_async(tile, part, 20, source + 100, 32);
    cg::wait(tile);
    sheet.put("memcpy_async of the smaller count", staged[rank]);
}

__global__ void whole_grid(Sheet sheet, int *cells) {
    cg::grid_group grid = cg::this_grid();
    int rank = grid.thread_rank(), size = grid.size();
    unsigned value = value_of(rank);
    PUT(grid.is_valid());
    PUT(grid.num_threads() << 16 | grid.thread_rank());
    PUT(grid.num_blocks() << 16 | grid.block_rank());
    PUT(digits(grid.dim_blocks()));
    PUT(digits(grid.block_index()));
    for (int round = 0; round < 3; round++) {
        cells[rank] = value;
        grid.sync();
        value = value * 3 + cells[(rank + 67) % size];
        grid.sync();
    }
    sheet.put("three exchanges across blocks", value);
    cells[rank] = rank;
    grid.barrier_wait(grid.barrier_arrive());
    sheet.put("an exchange by arrive and wait", cells[size - 1 - rank]);
}

template <class... Arguments>
void run(const char *name, dim3 grid, dim3 block, void (*kernel)(Sheet, Arguments...),
         Arguments... arguments) {
    int threads = grid.x * grid.y * grid.z * block.x * block.y * block.z;
    tabulate(name, threads, 0, [&](Sheet sheet) { kernel<<<grid, block>>>(sheet, arguments...); });
}

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    int values[THREADS] = {}, *totals = on_device(values, THREADS);
    for (int &value : values) value = (int)random_bits();
    int *cells = on_device(values, THREADS);
    run("ragged: ", 2, 45, shapes);
    run("3-D: ", dim3(2, 1, 2), dim3(5, 3, 7), shapes);
    run("tile of 1: ", 1, THREADS, tiles<1>);
    run("tile of 2: ", 1, THREADS, tiles<2>);
    run("tile of 4: ", 1, THREADS, tiles<4>);
    run("tile of 8: ", 1, THREADS, tiles<8>);
    run("tile of 16: ", 1, THREADS, tiles<16>);
    run("tile of 32: ", 1, THREADS, tiles<32>);
    run("tile of 64: ", 1, THREADS, tiles<64>);
    run("tile of 128: ", 1, THREADS, tiles<128>);
    run("types: ", 1, 64, types);
    run("partitions: ", 1, THREADS, partitions, 16);
    run("branches: ", 1, 64, branches);
    run("collectives: ", 1, THREADS, collectives, (const int *)cells, totals);
    tabulate("grid: ", 4 * 42, 0, [&](Sheet sheet) {
        void *parameters[] = {&sheet, &cells};
        cudaLaunchCooperativeKernel((void *)whole_grid, dim3(2, 1, 2), dim3(7, 3, 2), parameters);
    });
}
