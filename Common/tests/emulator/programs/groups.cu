// Cooperative groups: tiles, coalesced threads, and the grid's barrier.
#include "expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void tiles(int4 *out) {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    int t = block.thread_rank();
    int4 mine;
    mine.x = cg::reduce(tile, t, cg::plus<int>());
    mine.y = cg::exclusive_scan(tile, 2) + 100 * tile.meta_group_rank();
    mine.z = tile.ballot(t % 2) + 1000 * tile.shfl_down(t, 1);
    mine.w = -1;
    if (t % 4 == 1) {
        cg::coalesced_group active = cg::coalesced_threads();
        mine.w = active.size() * 1000 + active.thread_rank() * 100 + active.shfl(t, 1);
    }
    out[t] = mine;
}

__global__ void rotate(int *values, int rounds) {
    cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < rounds; round++) {
        int neighbour = values[(grid.thread_rank() + 1) % grid.size()];
        grid.sync();
        values[grid.thread_rank()] = neighbour;
        grid.sync();
    }
}

int main(void) {
    int4 *out = managed_zeros<int4>(64);
    tiles<<<1, 64>>>(out);
    finish_kernels();
    for (int t = 0; t < 64; t++) {
        EXPECT(out[t].x, t / 8 * 64 + 28);
        EXPECT(out[t].y, t % 8 * 2 + t / 8 * 100);
        EXPECT(out[t].z, 0xaa + 1000 * (t % 8 < 7 ? t + 1 : t));
        EXPECT(out[t].w, t % 4 == 1 ? 8000 + t % 32 / 4 * 100 + t / 32 * 32 + 5 : -1);
    }

    int *values = managed_zeros<int>(240);
    for (int i = 0; i < 240; i++) values[i] = i;
    int rounds = 3;
    void *arguments[] = {&values, &rounds};
    EXPECT(cudaLaunchCooperativeKernel((void *)rotate, 6, 40, arguments), cudaSuccess);
    finish_kernels();
    for (int i = 0; i < 240; i++) EXPECT(values[i], (i + 3) % 240);
    return verdict();
}
