// Conversions between number types, by cast and by intrinsic, on special and on seeded random
// values. A line holds the hash of a function's results, NaNs bit for bit; -v prints every case.
// C++ leaves a cast out of range undefined, but the PTX that it becomes does not.
#include "calls.h"
#include <cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <initializer_list>

constexpr int CASES = 1024;

#define ROUNDINGS(function, value)                                                                 \
    PUT(function##_rn(value));                                                                     \
    PUT(function##_rz(value));                                                                     \
    PUT(function##_ru(value));                                                                     \
    PUT(function##_rd(value))

#define TO_INTEGERS(type, value)                                                                   \
    ROUNDINGS(__##type##2int, value);                                                              \
    ROUNDINGS(__##type##2uint, value);                                                             \
    ROUNDINGS(__##type##2ll, value);                                                               \
    ROUNDINGS(__##type##2ull, value)

#define FROM_INTEGERS(type)                                                                        \
    ROUNDINGS(__int2##type, (int)x);                                                               \
    ROUNDINGS(__uint2##type, (unsigned)x);                                                         \
    ROUNDINGS(__ll2##type, x);                                                                     \
    ROUNDINGS(__ull2##type, x)

template <class T>
__device__ void casts(Sheet &sheet, T x) {
    PUT((bool)x);
    PUT((signed char)x);
    PUT((unsigned char)x);
    PUT((short)x);
    PUT((unsigned short)x);
    PUT((int)x);
    PUT((unsigned)x);
    PUT((long long)x);
    PUT((unsigned long long)x);
    PUT(lrint(x));
    PUT(llround(x));
}

__global__ void from_float(Sheet sheet, const float *inputs) {
    float x = inputs[sheet.column()], y = inputs[CASES - 1 - sheet.column()];
    PUT(__float_as_uint(x));
    casts(sheet, x);
    PUT((double)x);
    PUT(__saturatef(x));
    TO_INTEGERS(float, x);
    ROUNDINGS(__float2half, x);
    ROUNDINGS(__float2bfloat16, x);
    PUT(__floats2half2_rn(x, y));
    PUT(__floats2bfloat162_rn(x, y));
    PUT(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3));
    PUT(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2));
    PUT(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3));
    PUT(__nv_cvt_float2_to_fp8x2({x, y}, __NV_SATFINITE, __NV_E5M2));
}

__global__ void from_double(Sheet sheet, const double *inputs) {
    double x = inputs[sheet.column()];
    PUT(__double_as_longlong(x));
    casts(sheet, x);
    PUT((float)x);
    TO_INTEGERS(double, x);
    ROUNDINGS(__double2float, x);
    PUT(__double2half(x));
    PUT(__double2bfloat16(x));
    PUT(__nv_cvt_double_to_fp8(x, __NV_SATFINITE, __NV_E5M2));
    PUT(__hiloint2double(__double2loint(x), __double2hiint(x)));
}

__global__ void from_integer(Sheet sheet, const long long *inputs) {
    long long x = inputs[sheet.column()];
    PUT(__longlong_as_double(x));
    PUT(__float_as_int(__int_as_float(x)));
    PUT((float)(signed char)x);
    PUT((double)(unsigned short)x);
    PUT(__int2double_rn(x));
    PUT(__uint2double_rn(x));
    ROUNDINGS(__ll2double, x);
    ROUNDINGS(__ull2double, x);
    FROM_INTEGERS(float);
    FROM_INTEGERS(half);
    ROUNDINGS(__short2half, (short)x);
    ROUNDINGS(__ushort2half, (unsigned short)x);
    FROM_INTEGERS(bfloat16);
    ROUNDINGS(__short2bfloat16, (short)x);
    ROUNDINGS(__ushort2bfloat16, (unsigned short)x);
}

// Each thread reads its bits as a half and as a bfloat16, and its number as an 8-bit float.
__global__ void from_narrow(Sheet sheet, const unsigned short *inputs) {
    unsigned short bits = inputs[sheet.column()];
    __half x = __ushort_as_half(bits);
    __nv_bfloat16 y = __ushort_as_bfloat16(bits);
    PUT(__half_as_ushort(x));
    PUT(__half2float(x));
    TO_INTEGERS(half, x);
    ROUNDINGS(__half2short, x);
    ROUNDINGS(__half2ushort, x);
    PUT(__half2char_rz(x));
    PUT(__half2uchar_rz(x));
    PUT(__nv_cvt_halfraw_to_fp8(x, __NV_SATFINITE, __NV_E4M3));
    PUT(__bfloat162float(y));
    TO_INTEGERS(bfloat16, y);
    ROUNDINGS(__bfloat162short, y);
    ROUNDINGS(__bfloat162ushort, y);
    PUT(__bfloat162char_rz(y));
    PUT(__bfloat162uchar_rz(y));
    PUT(__nv_cvt_fp8_to_halfraw(sheet.column(), __NV_E4M3));
    PUT(__nv_cvt_fp8_to_halfraw(sheet.column(), __NV_E5M2));
}

// Holds CASES inputs, given as bits.
template <class T>
struct Inputs {
    T values[CASES];
    int count = 0;

    void add(uint64_t bits) {
        if (count < CASES) memcpy(&values[count++], &bits, sizeof(T));
    }

    void run(const char *name, void (*kernel)(Sheet, const T *)) {
        const T *copy = on_device(values, CASES);
        tabulate(name, CASES, 1, [&](Sheet sheet) { kernel<<<CASES / 128, 128>>>(sheet, copy); });
    }
};

// Ties and the limits of each narrower type, each with its neighbours and in both signs; then
// NaNs; then random values, most of which an integer can hold, and many of which are ties.
template <class T>
Inputs<T> reals() {
    const int fraction_bits = sizeof(T) == 4 ? 23 : 52;
    const uint64_t sign = 1ull << (8 * sizeof(T) - 1), one = 1ull << fraction_bits;
    const uint64_t bias = sign / one / 2 - 1;
    const double edges[] = {// Ties and limits of the integers.
                            0, 0.5, 1, 1.5, 2.5, 127.5, 128, 255.5, 32767.5, 65535.5, 0x1p23,
                            0x1p31 - 0.5, 0x1p31, 0x1p32 - 0.5, 0x1p32, 0x1p52, 0x1p63, 0x1p64,
                            // Of the 8-bit floats and of half.
                            448, 464, 57344, 61440, 0x1p-10, 0x1p-17, 2049, 65504, 65520, 0x1p-14,
                            0x1p-24, 0x1p-25,
                            // Of bfloat16 and of float.
                            0x1.01p0, 0x1.ffp127, 0x1p-134, 0x1.000001p0, 0x1.fffffep127, 0x1p-126,
                            0x1p-149, 0x1p-150, INFINITY};
    Inputs<T> inputs;
    for (double edge : edges) {
        T value = (T)edge;
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof value);
        for (uint64_t near : {bits - 1, bits, bits + 1}) {
            inputs.add(near);
            inputs.add(near ^ sign);
        }
    }
    inputs.add(sign - one / 2);
    inputs.add(sign - one / 2 + one / 8 + 5);
    while (inputs.count < CASES) {
        uint64_t bits = random_bits(), exponent = bias - 28 + random_bits() % 96;
        if (inputs.count % 4 != 0) bits = (bits & (sign | (one - 1))) | exponent << fraction_bits;
        if (inputs.count % 2 != 0) bits &= ~0ull << random_bits() % fraction_bits;
        inputs.add(bits);
    }
    return inputs;
}

// A power of two plus half a unit of a narrower type is a tie, and one more is not.
static Inputs<long long> integers() {
    Inputs<long long> inputs;
    for (int power : {0, 7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 54, 62, 63}) {
        for (int precision : {8, 11, 24, 53, 64}) {
            uint64_t tie = (1ull << power) + (power >= precision ? 1ull << (power - precision) : 0);
            if (power < precision && precision != 64) continue;
            for (uint64_t near : {tie - 1, tie, tie + 1}) {
                inputs.add(near);
                inputs.add(-near);
            }
        }
    }
    for (int limit : {65504, 65519, 65520, -65504, -65519, -65520}) inputs.add(limit);
    while (inputs.count < CASES) {
        long long bits = random_bits();
        inputs.add(bits >> random_bits() % 64);
    }
    return inputs;
}

// Zero, ties, integer limits and infinity as a half, then the same as a bfloat16.
static Inputs<unsigned short> narrows() {
    Inputs<unsigned short> inputs;
    for (int edge :
         {0x0000, 0x0400, 0x3800, 0x3e00, 0x4100, 0x5800, 0x5c00, 0x7800, 0x7c00, 0x0080, 0x3f00,
          0x3fc0, 0x4020, 0x4300, 0x4380, 0x4700, 0x4780, 0x4f00, 0x4f80, 0x5f00, 0x5f80, 0x7f80}) {
        for (int near : {edge - 1, edge, edge + 1}) {
            inputs.add(near);
            inputs.add(near ^ 0x8000);
        }
    }
    while (inputs.count < CASES) inputs.add(random_bits());
    return inputs;
}

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    reals<float>().run("float: ", from_float);
    reals<double>().run("double: ", from_double);
    integers().run("integer: ", from_integer);
    narrows().run("16 bits: ", from_narrow);
}
