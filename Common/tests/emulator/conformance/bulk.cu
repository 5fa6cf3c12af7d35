// TMA, for sm_90a: tensor maps and what the NVIDIA driver refuses of them, boxes, and
// plain ranges. A line has a hash of all the memory that a copy could have touched; -v prints that
// memory too.
#include "calls.h"

#include <cudaTypedefs.h>

constexpr int SHARED_BYTES = 8192, TENSOR_BYTES = 32768;

static unsigned char *tensor, *result;

static void print_memory(const char *key, const unsigned char *device, int count) {
    static unsigned char bytes[TENSOR_BYTES];
    cudaError_t error = cudaMemcpy(bytes, device, count, cudaMemcpyDeviceToHost);
    line(key, "%s, %08x", cudaGetErrorName(error), hash(bytes, count));
    for (int i = 0; verbose && i < count; i++) printf("%02x%s", bytes[i], i % 32 == 31 ? "\n" : "");
}

// Random bytes, which as floats of any width are finite, and now and then denormal.
static void refill(unsigned char *device, int count) {
    static unsigned char bytes[TENSOR_BYTES];
    for (int i = 0; i < count; i++) bytes[i] = random_bits() & (i % 2 ? 0xbb : 0xff);
    for (int i = 0; i + 3 < count; i += 52) bytes[i + 3] = 0, bytes[i + 2] &= 0x7f;
    cudaMemcpy(device, bytes, count, cudaMemcpyHostToDevice);
}

struct Corner {
    int at[5];
};

struct Staging {
    alignas(1024) unsigned char bytes[SHARED_BYTES];
    uint64_t barrier;
};

#define ADDRESS(pointer) "r"((uint32_t)__cvta_generic_to_shared(pointer))

__device__ void begin(Staging &shared, const unsigned char *from) {
    for (int i = threadIdx.x; i < SHARED_BYTES; i += blockDim.x) shared.bytes[i] = from[i];
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::ADDRESS(&shared.barrier));
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
}

// The wait has a limit, so that a wrong count of bytes shows as zeros.
__device__ void end(Staging &shared, int bytes, unsigned char *to) {
    if (threadIdx.x == 0)
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::ADDRESS(&shared.barrier),
                     "r"(bytes)
                     : "memory");
    int has_come = 0;
    for (int tries = 0; !has_come && tries < 20; tries++) {
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0, 1000000;"
                     "selp.b32 %0, 1, 0, p; }"
                     : "=r"(has_come)
                     : ADDRESS(&shared.barrier)
                     : "memory");
    }
    for (int i = threadIdx.x; i < SHARED_BYTES; i += blockDim.x)
        to[i] = has_come ? shared.bytes[i] : 0;
}

#define BOX(text)                                                                                  \
    asm volatile(text ::ADDRESS(shared.bytes + skipped), "l"(&map), ADDRESS(&shared.barrier),      \
                 "r"(corner.at[0]), "r"(corner.at[1]), "r"(corner.at[2]), "r"(corner.at[3]),       \
                 "r"(corner.at[4])                                                                 \
                 : "memory")
#define EACH_RANK(form)                                                                            \
    if (rank == 1) form("1d", "[%1, {%3}]");                                                       \
    if (rank == 2) form("2d", "[%1, {%3, %4}]");                                                   \
    if (rank == 3) form("3d", "[%1, {%3, %4, %5}]");                                               \
    if (rank == 4) form("4d", "[%1, {%3, %4, %5, %6}]");                                           \
    if (rank == 5) form("5d", "[%1, {%3, %4, %5, %6, %7}]")
#define LOAD(rank, box)                                                                            \
    BOX("prefetch.tensormap [%1]; cp.async.bulk.prefetch.tensor." rank ".L2.global " box ";"       \
        "cp.async.bulk.tensor." rank ".shared::cluster.global.tile.mbarrier::complete_tx::bytes"   \
        " [%0], " box ", [%2];")
#define STORE(rank, box)                                                                           \
    BOX("cp.async.bulk.tensor." rank ".global.shared::cta.bulk_group " box ", [%0];")
#define REDUCE(number, name)                                                                       \
    if (operation == number)                                                                       \
    BOX("cp.reduce.async.bulk.tensor.2d.global.shared::cta." name                                  \
        ".bulk_group [%1, {%3, %4}], [%0];")
#define FINISH asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory")

__global__ void load_box(const __grid_constant__ CUtensorMap map, int rank, Corner corner,
                         int skipped, int bytes, unsigned char *out) {
    __shared__ Staging shared;
    begin(shared, out);
    if (threadIdx.x == 0) {
        EACH_RANK(LOAD);
    }
    end(shared, bytes, out);
}

enum { COPY, ADD, MIN, MAX, INC, DEC, AND, OR, XOR };

__global__ void store_box(const __grid_constant__ CUtensorMap map, int rank, Corner corner,
                          int skipped, int operation, const unsigned char *in) {
    __shared__ Staging shared;
    begin(shared, in);
    if (threadIdx.x > 0) return;
    if (operation == COPY) {
        EACH_RANK(STORE);
    }
    REDUCE(ADD, "add");
    REDUCE(MIN, "min");
    REDUCE(MAX, "max");
    REDUCE(INC, "inc");
    REDUCE(DEC, "dec");
    REDUCE(AND, "and");
    REDUCE(OR, "or");
    REDUCE(XOR, "xor");
    FINISH;
}

__global__ void load_range(const unsigned char *in, unsigned char *out) {
    __shared__ Staging shared;
    begin(shared, out);
    if (threadIdx.x < 3) {
        asm volatile(
            "{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
            "cp.async.bulk.prefetch.L2.global [%1], 208;"
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
            " [%0 + 16], [%1 + 32], 208, [%2], policy; }" ::ADDRESS(shared.bytes +
                                                                    400 * threadIdx.x),
            "l"(in + 1600 * threadIdx.x), ADDRESS(&shared.barrier)
            : "memory");
    }
    end(shared, 3 * 208, out);
}

#define RANGE(form)                                                                                \
    asm volatile(form " [%0], [%1], 512;" ::"l"(out + 512 * done),                                 \
                 ADDRESS(shared.bytes + 512 * done)                                                \
                 : "memory");                                                                      \
    done++
#define REDUCE_RANGE(form) RANGE("cp.reduce.async.bulk.global.shared::cta.bulk_group." form)

__global__ void store_ranges(const unsigned char *in, unsigned char *out) {
    __shared__ Staging shared;
    begin(shared, in);
    if (threadIdx.x > 0) return;
    int done = 0;
    RANGE("cp.async.bulk.global.shared::cta.bulk_group");
    REDUCE_RANGE("add.u32");
    REDUCE_RANGE("add.u64");
    REDUCE_RANGE("add.f32");
    REDUCE_RANGE("add.f64");
    REDUCE_RANGE("add.noftz.f16");
    REDUCE_RANGE("add.noftz.bf16");
    REDUCE_RANGE("min.s32");
    REDUCE_RANGE("max.u64");
    REDUCE_RANGE("min.f16");
    REDUCE_RANGE("max.bf16");
    REDUCE_RANGE("inc.u32");
    REDUCE_RANGE("dec.u32");
    REDUCE_RANGE("and.b32");
    REDUCE_RANGE("or.b64");
    REDUCE_RANGE("xor.b32");
    FINISH;
}

// A kernel changes every field of a map, and publishes it.
__global__ void change_map(const __grid_constant__ CUtensorMap map, CUtensorMap *changed,
                           void *start) {
    __shared__ CUtensorMap own;
#define REPLACE(field, operands) "tensormap.replace.tile." field ".shared::cta.b1024.b" operands ";"
    if (threadIdx.x == 0) {
        own = map;
        asm volatile(REPLACE("global_address", "64 [%0], %1") REPLACE("rank", "32 [%0], 1")
                         REPLACE("box_dim", "32 [%0], 1, 5") REPLACE("global_dim", "32 [%0], 0, 12")
                             REPLACE("global_stride", "64 [%0], 0, 96")
                                 REPLACE("element_stride", "32 [%0], 1, 2")
                                     REPLACE("elemtype", "32 [%0], 7")
                                         REPLACE("swizzle_mode", "32 [%0], 2")
                                             REPLACE("fill_mode", "32 [%0], 1")::ADDRESS(&own),
                     "l"(start)
                     : "memory");
    }
    __syncwarp();
    asm volatile(
        "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
        " [%0], [%1], 128;" ::"l"(changed),
        ADDRESS(&own)
        : "memory");
}

// The arguments of cuTensorMapEncodeTiled, whose enumerations are given by number.
struct Map {
    int type = CU_TENSOR_MAP_DATA_TYPE_UINT16, rank = 2;
    void *start = tensor;
    cuuint64_t sizes[6] = {76, 9, 3, 2, 2, 1}, strides[5] = {320, 2880, 8640, 16000, 32000};
    cuuint32_t box[6] = {16, 8, 2, 2, 2, 1}, steps[6] = {1, 1, 1, 1, 1, 1};
    int interleave = 0, swizzle = 0, promotion = 0, fill = 0;
    Corner corner = {{8, 0, 1, 0, 0}};
    int skipped = 0; // Of the shared memory.

    CUresult encode(CUtensorMap *map) const {
        return cuTensorMapEncodeTiled(
            map, (CUtensorMapDataType)type, rank, start, sizes, strides, box, steps,
            (CUtensorMapInterleave)interleave, (CUtensorMapSwizzle)swizzle,
            (CUtensorMapL2promotion)promotion, (CUtensorMapFloatOOBfill)fill);
    }
    int bytes() const {
        int count = box[0] * (int[]){1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4}[type];
        for (int i = 1; i < rank; i++) count *= (box[i] + steps[i] - 1) / steps[i];
        return count;
    }
};

enum { LOADS = -1 };

static void move(const char *key, const Map &m, int operation) {
    CUtensorMap map;
    if (m.encode(&map) != CUDA_SUCCESS) return line(key, "refused");
    refill(tensor, TENSOR_BYTES), refill(result, SHARED_BYTES);
    if (operation == LOADS) {
        load_box<<<1, 64>>>(map, m.rank, m.corner, m.skipped, m.bytes(), result);
        print_memory(key, result, SHARED_BYTES);
    } else {
        store_box<<<1, 64>>>(map, m.rank, m.corner, m.skipped, operation, result);
        print_memory(key, tensor, m.rank > 2 ? TENSOR_BYTES : 4096);
    }
}

#define WITH(...)                                                                                  \
    [&] {                                                                                          \
        Map m;                                                                                     \
        __VA_ARGS__;                                                                               \
        return m;                                                                                  \
    }()
#define ENCODE(...) VALUE("encode " #__VA_ARGS__, WITH(__VA_ARGS__).encode(&map))
#define LOADING(...) move("load " #__VA_ARGS__, WITH(__VA_ARGS__), LOADS)
#define BOTH(...) LOADING(__VA_ARGS__), move("store " #__VA_ARGS__, WITH(__VA_ARGS__), COPY)
#define REDUCING(operation, name)                                                                  \
    move(#operation " " #name, WITH(m.type = CU_TENSOR_MAP_DATA_TYPE_##name, m.sizes[0] = 20),     \
         operation)

static void encode_maps() {
    CUtensorMap map;
    ENCODE(m.rank = 0), ENCODE(m.rank = 5), ENCODE(m.rank = 6), ENCODE(m.type = 13),
        ENCODE(m.type = 16);
    ENCODE(m.start = nullptr), ENCODE(m.start = tensor + 8), ENCODE(m.start = tensor + 16);
    ENCODE(m.start = &map);
    ENCODE(m.sizes[1] = 0), ENCODE(m.sizes[1] = 1ull << 32), ENCODE(m.sizes[1] = (1ull << 32) + 1);
    ENCODE(m.strides[0] = 0), ENCODE(m.strides[0] = 16), ENCODE(m.strides[0] = 328);
    ENCODE(m.strides[0] = 1ull << 40), ENCODE(m.strides[1] = 1);
    ENCODE(m.box[0] = 12), ENCODE(m.box[0] = 256), ENCODE(m.box[1] = 0), ENCODE(m.box[1] = 257);
    ENCODE(m.type = 2, m.box[0] = 256, m.box[1] = 227),
        ENCODE(m.type = 2, m.box[0] = 256, m.box[1] = 228);
    ENCODE(m.type = 2, m.box[0] = 256, m.box[1] = 229),
        ENCODE(m.type = 2, m.box[0] = m.box[1] = 256, m.steps[1] = 2);
    ENCODE(m.steps[0] = 0), ENCODE(m.steps[0] = 2), ENCODE(m.steps[1] = 8), ENCODE(m.steps[1] = 9);
    ENCODE(m.interleave = 1), ENCODE(m.interleave = 3), ENCODE(m.promotion = 3),
        ENCODE(m.promotion = 4);
    ENCODE(m.swizzle = 1, m.box[0] = 24), ENCODE(m.swizzle = 3, m.box[0] = 72),
        ENCODE(m.swizzle = 4);
    ENCODE(m.swizzle = 7), ENCODE(m.fill = 1), ENCODE(m.fill = 2, m.type = 7);
    CUtensorMap maps[2];
    VALUE("encode into a misaligned map", Map().encode((CUtensorMap *)((char *)maps + 16)));
    Map m;
    SHOW(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT16, 1, tensor, m.sizes, nullptr,
                                m.box, m.steps, {}, {}, {}, {}));
    m.encode(&map);
    SHOW(cuTensorMapReplaceAddress(&map, tensor + 4)),
        SHOW(cuTensorMapReplaceAddress(&map, tensor + 32));
    load_box<<<1, 64>>>(map, m.rank, m.corner, 0, m.bytes(), result);
    print_memory("load from a replaced address", result, SHARED_BYTES);
}

static void change_a_map() {
    CUtensorMap map, *changed = nullptr;
    Map m = WITH(m.rank = 3);
    m.encode(&map);
    cudaMalloc(&changed, sizeof map);
    change_map<<<1, 32>>>(map, changed, tensor + 64);
    cudaMemcpy(&map, changed, sizeof map, cudaMemcpyDeviceToHost);
    load_box<<<1, 64>>>(map, 2, m.corner, 0, 3 * 64, result);
    print_memory("load by a map that a kernel has changed", result, SHARED_BYTES);
    cudaFree(changed);
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void find_entry_points() {
    void *found = nullptr;
    cudaDriverEntryPointQueryResult status;
#define FIND(name, version)                                                                        \
    ASK(cudaGetDriverEntryPointByVersion(name, &found, version, 0, &status), 10 * status + !!found)
    FIND("cuTensorMapEncodeTiled", 12000), FIND("cuTensorMapEncodeTiled", 11080);
    FIND("cuTensorMapEncodeTiled", 99000), FIND("nothing", 12000);
    ASK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &found, 0), !!found);
    TRY(cudaGetDriverEntryPointByVersion("nothing", &found, 12000, 0));
    TRY(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, 9));
}

static void move_boxes() {
    BOTH(m.rank = 1), BOTH(m.rank = 2), BOTH(m.rank = 3), BOTH(m.rank = 4), BOTH(m.rank = 5);
    BOTH(m.corner = {{64, 5}}), BOTH(m.corner = {{80, 0}}),
        BOTH(m.rank = 4, m.corner = {{72, 3, 2, 1}});
    BOTH(m.type = 0, m.sizes[0] = 21, m.corner = {{16, 0}}), BOTH(m.type = 8, m.sizes[0] = 21);
    LOADING(m.corner = {{-8, -3}}), LOADING(m.rank = 3, m.corner = {{0, 0, -1}});
    BOTH(m.swizzle = 1), BOTH(m.swizzle = 2, m.box[0] = 32), BOTH(m.swizzle = 3, m.box[0] = 64);
    BOTH(m.swizzle = 3, m.box[0] = 64, m.rank = 3, m.skipped = 384),
        BOTH(m.swizzle = 1, m.skipped = 128);
    BOTH(m.swizzle = 3), BOTH(m.swizzle = 2, m.box[0] = 24), BOTH(m.swizzle = 1, m.box[0] = 8);
    BOTH(m.steps[1] = 3), BOTH(m.rank = 3, m.steps[1] = 2, m.steps[2] = 2, m.corner = {{0, 3, 1}});
    for (int type : {6, 7, 8, 9, 10, 11, 12})
        BOTH(m.type = type, m.sizes[0] = 20, m.fill = 1, m.corner = {{8, 4}});
    REDUCING(ADD, UINT32), REDUCING(ADD, INT32), REDUCING(ADD, UINT64), REDUCING(ADD, FLOAT16);
    REDUCING(ADD, BFLOAT16), REDUCING(ADD, FLOAT32), REDUCING(ADD, FLOAT32_FTZ),
        REDUCING(MIN, INT32);
    REDUCING(MIN, FLOAT16), REDUCING(MAX, INT64), REDUCING(MAX, BFLOAT16), REDUCING(INC, UINT32);
    REDUCING(DEC, UINT32), REDUCING(AND, UINT32), REDUCING(OR, UINT32), REDUCING(XOR, UINT64);
}

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    cudaMalloc(&tensor, TENSOR_BYTES), cudaMalloc(&result, SHARED_BYTES);
    refill(tensor, TENSOR_BYTES), refill(result, SHARED_BYTES);
    load_range<<<1, 64>>>(tensor, result);
    print_memory("load ranges", result, SHARED_BYTES);
    store_ranges<<<1, 64>>>(tensor, result);
    print_memory("store and reduce ranges", result, SHARED_BYTES);
    move_boxes();
    find_entry_points();
    encode_maps();
    change_a_map();
    LOADING(m.steps[0] = 2, m.box[0] = 32);
}
