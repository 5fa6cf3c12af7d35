// Correct uses of C++ in kernels whose accesses look stray, misaligned or unwritten.
#include "cases.h"

struct Padded {
    char tag;
    double value;
    short count;
};
__device__ Padded doubled(Padded item) {
    item.value *= 2;
    return item;
}
__global__ void move_padded(Padded *out, Padded seed) {
    __shared__ Padded tile[8];
    int t = threadIdx.x;
    tile[t].tag = seed.tag;
    tile[t].value = seed.value + t;
    tile[t].count = 1;
    __syncthreads();
    Padded item = tile[7 - t];
    out[t] = doubled(item);
    out[t].value += out[t].count;
}
CASE(padded_structs) {
    Padded *out = unwritten<Padded>(8);
    move_padded<<<1, 8>>>(out, Padded{'a', 1, 0});
    EXPECT(fetch(out).value, 17);
}

template <class T, int N>
struct Pack {
    T parts[N];
};
template <class Item>
__device__ Item same(Item item) {
    return item;
}
template <class T, int N>
__global__ void move_packs(T *values) {
    auto *packs = (Pack<T, N> *)(values + 1);
    packs[1] = packs[0];
    packs[2] = same(packs[1]);
}
template <class T, int N>
static void expect_moved() {
    T *values = ramp<T>(3 * N + 1);
    move_packs<T, N><<<1, 1>>>(values);
    EXPECT(fetch(values + 3 * N), N);
}
CASE(loosely_aligned_structs) {
    expect_moved<char, 3>();
    expect_moved<char, 4>();
    expect_moved<short, 4>();
    expect_moved<float, 2>();
    expect_moved<float, 4>();
    expect_moved<double, 2>();
}

union Bits {
    float real;
    unsigned whole;
    unsigned char bytes[4];
};
union Lanes {
    float4 vector;
    float parts[4];
};
__global__ void pun(const float4 *in, unsigned *out) {
    __shared__ Bits bits;
    Lanes lanes;
    lanes.vector = *in;
    bits.real = lanes.parts[1];
    *out = bits.bytes[3] + (bits.whole >> 24);
}
CASE(unions) {
    unsigned *out = unwritten<unsigned>(1);
    pun<<<1, 1>>>((float4 *)ramp<float>(4), out);
    EXPECT(fetch(out), 2 * 0x3f);
}

struct Flags {
    unsigned kind : 3, depth : 9;
};
__global__ void set_fields(Flags *flags) {
    flags[threadIdx.x].kind = 5;
    flags[threadIdx.x].depth = threadIdx.x;
}
CASE(bit_fields) {
    Flags *flags = unwritten<Flags>(4);
    set_fields<<<1, 4>>>(flags);
    EXPECT(fetch(flags + 3).depth, 3);
}

__global__ void three_of_four(float4 *points, float *out) {
    points->x = points->y = points->z = 2;
    float4 point = *points;
    *out = point.x + point.z;
}
CASE(unused_component) {
    float *out = unwritten<float>(1);
    three_of_four<<<1, 1>>>(unwritten<float4>(1), out);
    EXPECT(fetch(out), 4);
}

__global__ void walk_edges(const int *one_based, int *out) {
    __shared__ int tile[4][4];
    int window[4] = {1, 2, 3, 4};
    int *flat = &tile[0][0];
    flat[threadIdx.x] = one_based[threadIdx.x + 1];
    __syncthreads();
    const int *end = &window[4];
    const int *middle = &tile[2][0];
    *out = end[-1] + middle[-1];
}
CASE(pointers_at_the_edge) {
    int *out = unwritten(1);
    walk_edges<<<1, 16>>>(ramp(16) - 1, out);
    EXPECT(fetch(out), 4 + 7);
}

__global__ void index_as_flat(int *out) {
    __shared__ int tile[4][8];
    tile[0][threadIdx.x] = threadIdx.x;
    __syncthreads();
    *out = tile[3][7];
}
CASE(flat_tile) {
    int *out = unwritten(1);
    index_as_flat<<<1, 32>>>(out);
    EXPECT(fetch(out), 31);
}

__device__ const int PRIMES[4] = {2, 3, 5, 7};
__constant__ float2 CORNERS[2] = {{1, 2}, {3, 4}};
__device__ int untouched[4];
__global__ void look_up(int *out) {
    static const int squares[4] = {0, 1, 4, 9};
    const int cubes[12] = {0, 1, 8, 27, 64, 125, 216, 343, 512, 729, 1000, 1331};
    int steps[3][2] = {{1, 2}, {3, 4}, {5, 6}};
    const char *names[] = {"zero", "one", "two", "three"};
    static int calls;
    int t = threadIdx.x;
    atomicAdd(&calls, 1);
    out[t] = PRIMES[t] + squares[t] + cubes[t] + steps[t % 3][1] + untouched[t] +
             (int)CORNERS[t % 2].y + (names[t][0] == 't');
}
CASE(tables) {
    int *out = unwritten(4);
    look_up<<<1, 4>>>(out);
    EXPECT(fetch(out + 3), 7 + 9 + 27 + 2 + 4 + 1);
}

struct Node {
    int value;
    Node *next;
};
__global__ void build_lists(Node **heads) {
    Node *head = nullptr;
    for (int i = 1; i <= 20; i++) head = new Node{i, head};
    heads[global_index()] = head;
}
__global__ void consume_lists(Node **heads, int *total) {
    int *sum = (int *)malloc(sizeof(int));
    *sum = 0;
    for (Node *node = heads[63 - global_index()]; node;) {
        Node *next = node->next;
        *sum += node->value;
        delete node;
        node = next;
    }
    atomicAdd(total, *sum);
    free(sum);
}
CASE(kernel_heap) {
    Node **heads = unwritten<Node *>(64);
    int *total = zeros(1);
    build_lists<<<2, 32>>>(heads);
    consume_lists<<<2, 32>>>(heads, total);
    EXPECT(fetch(total), 64 * 210);
}

typedef int (*Operation)(int);
__device__ int twice(int x) {
    return 2 * x;
}
__device__ int negated(int x) {
    return -x;
}
__device__ Operation operations[2] = {twice, negated};
__global__ void apply(Operation first, int *out) {
    out[threadIdx.x] = operations[threadIdx.x](first(3));
}
CASE(function_pointers) {
    Operation first = nullptr;
    int *out = unwritten(2);
    cudaMemcpyFromSymbol(&first, operations, sizeof first);
    apply<<<1, 2>>>(first, out);
    EXPECT(fetch(out + 1), -6);
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    int side;
    __device__ explicit Square(int side) : side(side) {}
    __device__ int area() const override {
        return side * side;
    }
};
__global__ void make_shape(Shape **shape) {
    *shape = new Square(3);
}
__global__ void measure(Shape **shape, int *out) {
    Square local(threadIdx.x);
    const Shape &other = local;
    out[threadIdx.x] = (*shape)->area() + other.area();
    __syncthreads();
    if (threadIdx.x == 0) delete *shape;
}
CASE(virtual_functions) {
    Shape **shape = unwritten<Shape *>(1);
    int *out = unwritten(4);
    make_shape<<<1, 1>>>(shape);
    measure<<<1, 4>>>(shape, out);
    EXPECT(fetch(out + 2), 13);
}

__device__ int fold(int *tile, int depth) {
    if (depth == 0) return tile[0];
    int next = tile[(threadIdx.x + 1) % 8];
    __syncthreads();
    tile[threadIdx.x] = next;
    __syncthreads();
    return fold(tile, depth - 1);
}
__global__ void recurse(int *out) {
    __shared__ int tile[8];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    *out = fold(tile, 43);
}
CASE(recursion) {
    int *out = unwritten(1);
    recurse<<<1, 8>>>(out);
    EXPECT(fetch(out), 3);
}

__global__ void say(const char *text, int *out) {
    printf("%s %s %d\n", "thread", text, threadIdx.x);
    *out = "abc"[1];
}
CASE(printing) {
    int *out = unwritten(1);
    say<<<1, 2>>>(zeros<char>(4), out);
    EXPECT(fetch(out), 'b');
}

template <class Work>
__global__ void each_thread(Work work) {
    work(threadIdx.x);
}
CASE(captured_array) {
    Pack<int, 100> table = {{5, 6, 7}};
    int *out = unwritten(3);
    each_thread<<<1, 3>>>([=] __device__(int i) { out[i] = table.parts[i]; });
    EXPECT(fetch(out + 2), 7);
}

// The view carries the host's pointers along, but the kernel follows only the device's.
struct View {
    const char *label;
    const int *on_host;
    int *on_device;
};
__global__ void use_view(View view) {
    static const int digits[3] = {7, 8, 9};
    view.on_device[threadIdx.x] = digits[threadIdx.x] + "abc"[threadIdx.x];
}
CASE(unused_host_pointers) {
    int host[3] = {};
    View view = {"a label", host, unwritten(3)};
    use_view<<<1, 3>>>(view);
    EXPECT(fetch(view.on_device + 2), 9 + 'c');
}
