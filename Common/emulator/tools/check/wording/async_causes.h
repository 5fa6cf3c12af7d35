// The entries of causes.c's table that are about asynchronous work, mbarriers and clusters.
// clang-format off
[BEFORE_COPY] = {
    ACCESS " while an asynchronous copy may still be writing it",
    "Commit the copies, wait with cp.async.wait_group or the pipeline's or barrier's wait, and then "
    "call __syncthreads() if other threads read them; wait_group N leaves the last N groups "
    "running (chapter 6).",
    "the copy starts here", "{reason}\n{callers}"},
[BEFORE_BULK_COPY] = {
    ACCESS " while a bulk copy may still be writing it",
    "Wait for the copy's mbarrier first. Its parity flips with each use of the stage, and expect_tx "
    "must count every byte of the phase's copies (chapter 6).",
    "the copy starts here", "{reason}\n{callers}"},
[BEFORE_BULK_STORE] = {
    ACCESS " while a bulk store may still be writing it",
    "Commit the store, and wait with cp.async.bulk.wait_group; with .read that waits only for the "
    "source to be read (chapter 6).",
    "the store starts here", "{reason}\n{callers}"},
[OVERWRITES_SOURCE] = {
    ACCESS " while an asynchronous copy may still be reading it",
    "Wait for the copy before reusing its source. For a bulk store, its thread commits it and calls "
    "cp.async.bulk.wait_group.read, and a barrier tells the others (chapter 6).",
    "the copy starts here", "{reason}\n{callers}"},
[OVERWRITES_FACTOR] = {
    ACCESS " while a wgmma may still be reading it",
    "Release a stage only after wgmma.commit_group and a wgmma.wait_group that covers its products, "
    "and refill it only after that release; multiply only once it has been filled (chapter 6).",
    "the wgmma starts here", "{reason}\n{callers}"},
[READS_UNORDERED] = {
    "{who} has TMA or the tensor cores read {element} while {other} writes it",
    "Let each writer call fence.proxy.async, and then pass a barrier with the thread that starts "
    "the copy or the wgmma (chapter 6).",
    "the write is here, with no barrier between the two",
    .detail = "{callers}"},
[WRITES_UNORDERED] = {
    "{who} starts a copy to {element} while {other} {other does} it",
    "A reader waits for the copy's mbarrier, and the copy waits for the readers of what was there "
    "before, at __syncthreads() or a second mbarrier (chapter 6).",
    "that access is here, with no barrier between the two",
    .detail = "{callers}"},
[NO_PROXY_FENCE] = {
    "{who} has TMA or the tensor cores read {element}, which they may not see yet",
    "They take another path to shared memory than threads do: let each writer call "
    "fence.proxy.async after its stores and before the barrier (chapter 6).",
    "{other} writes it here, with no fence.proxy.async after that",
    .detail = "{callers}"},
[ENDS_BEFORE_STORE] = {
    "{block} ends while this bulk store may still be reading its shared memory",
    .fix = "Let the thread that starts it call cp.async.bulk.commit_group, and "
           "cp.async.bulk.wait_group.read 0 before it returns (chapter 6).",
    .detail = "{callers}"},
[USES_PENDING_SUMS] = {
    "{who} uses accumulators that a wgmma may still be computing",
    "Call wgmma.commit_group and wgmma.wait_group first; wait_group N leaves the last N groups "
    "running (chapter 6).",
    .note = "the last wgmma starts here",
    .detail = "{callers}"},
[NO_PRODUCT_FENCE] = {
    "{who} starts a wgmma with no wgmma.fence since its registers were set",
    .fix = "Call wgmma.fence before the first wgmma, and again whenever other instructions have "
           "written the accumulators or A (chapter 6).",
    .detail = "{callers}"},
[MBARRIER_UNMADE] = {
    "{who} uses an mbarrier that has not been initialized",
    .fix = "Let one thread initialize it, and all pass __syncthreads(), or in a cluster "
           "cluster.sync(), before its first use (chapter 6).",
    .detail = "{callers}"},
[MBARRIER_TOO_EARLY] = {
    "{who} uses an mbarrier that may not be initialized yet",
    "Put __syncthreads(), or in a cluster cluster.sync(), after the initialization (chapter 6).",
    .note = "it is initialized here, with no barrier between the two",
    .detail = "{callers}"},
[NEIGHBOUR_NOT_STARTED] = {
    "{who} uses the shared memory of its cluster's block {0}, which may not have started",
    .fix = "Call cluster.sync() before the first use of another block's memory (chapter 6).",
    .detail = "{callers}"},
[NEIGHBOUR_HAS_ENDED] = {
    "{who} uses the shared memory of its cluster's block {0}, which has ended",
    .fix = "Call cluster.sync() before any block returns, so that each outlasts the others' use of "
           "its memory (chapter 6).",
    .detail = "{callers}"},
[SHARED_RACE_IN_CLUSTER] = {
    RACE,
    "__syncthreads() orders only one block: put cluster.sync() between the two, or signal through "
    "an mbarrier (chapter 6).",
    .note = UNORDERED "barrier of the cluster between the two"},
[WAITS_AT_MBARRIER] = {
    "{who} {reason}",
    .fix = "A phase ends when as many arrivals have come as the mbarrier was given, and exactly the "
           "bytes of expect_tx; the parity to wait for flips with each phase (chapter 6).",
    .detail = "{callers}"},
[WAITS_FOR_ABSENT] = {
    "{who} {reason}",
    .fix = "Let all who take part reach the same instructions, and guard the loads and stores "
           "instead (chapter 6).",
    .detail = "{callers}"},
[MBARRIER_REFUSED] = {
    "{who} {reason}",
    .fix = "An mbarrier lies in shared memory, and counts each thread that arrives, not each warp "
           "(chapter 6).",
    .detail = "{callers}"},
[PRODUCT_REFUSED] = {
    "{who} {reason}",
    .fix = "Four whole warps, from a multiple of four, make a wgmma, on operands in their block's "
           "shared memory (chapter 6).",
    .detail = "{callers}"},
[FACTOR_OUTSIDE] = {
    "{who} gives wgmma a descriptor by which {name} reaches outside its variable",
    .fix = "A descriptor's address and offsets count units of 16 bytes: work through them for the "
           "tile's swizzle (chapter 6).",
    .detail = "{callers}"},
[BULK_REFUSED] = {
    "{who} {reason}",
    .fix = "TMA takes multiples of 16 bytes, a box at a multiple of 128, and a map that "
           "is a const __grid_constant__ parameter (chapter 6).",
    .detail = "{callers}"},
[CLUSTER_REFUSED] = {
    REFUSED "its clusters of {0}x{1}x{2} blocks do not fit the grid or the kernel",
    "Round the grid up to whole clusters, and give the launch the size that the kernel names "
    "(chapter 6).",
    .detail = "each side must divide the grid's, and a cluster has 1 to {3} blocks"},
    // clang-format on
