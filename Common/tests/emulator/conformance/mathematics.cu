// The math library in float and in double, on special and on seeded random values. A line holds the
// hash of a function's results; -v prints every case. The functions that are only promised to be
// close are under `open: `. All NaNs count as one, except where a key says otherwise.
#include "calls.h"
#include <cmath>
#include <limits>

constexpr int CASES = 1024;

template <class T>
struct Case {
    T x, y, z;
    int n;
};

template <class T>
__device__ T one_nan(T value) {
    return value != value ? (T)NAN : value;
}
#define EXACT(...) sheet.put(#__VA_ARGS__, one_nan(__VA_ARGS__))
#define CLOSE(...) sheet.put("open: " #__VA_ARGS__, one_nan(__VA_ARGS__))

// These floats come of instructions whose last bits the emulator does not have.
template <class T, class Function>
__device__ T exact_or_near(Function function, T x, T y) {
    T value = function(x, y);
    if (sizeof(T) == sizeof(double)) return one_nan(value);
    float wanted = function((double)x, (double)y);
    return value == wanted || (value != value && wanted != wanted) ||
           fabsf(value - wanted) <= 1e-5f * fabsf(wanted) + 1e-37f;
}
#define NEAR(...)                                                                                  \
    sheet.put(#__VA_ARGS__, exact_or_near([](auto x, auto y) { return __VA_ARGS__; }, x, y))

template <class T>
__global__ void exact(Sheet sheet, const Case<T> *cases) {
    auto [x, y, z, n] = cases[sheet.column()];
    int quotient = 0, exponent = 0;
    T whole = 0;
    PUT(x);
    PUT(y);
    PUT(z);
    PUT(n);
    EXACT(x / y);
    EXACT(1 / x);
    EXACT(sqrt(x));
    EXACT(fma(x, y, z));
    EXACT(fmod(x, y));
    EXACT(remainder(x, y));
    EXACT(remquo(x, y, &quotient));
    sheet.put("remquo's quotient", isfinite(x) && y == y && y != 0 ? quotient % 8 : 0);
    EXACT(frexp(x, &exponent));
    sheet.put("frexp's exponent", isfinite(x) ? exponent : 0);
    EXACT(modf(x, &whole));
    sheet.put("modf's whole part", one_nan(whole));
    EXACT(ldexp(x, n));
    EXACT(scalbn(x, n));
    EXACT(scalbln(x, n * 0x100000001L));
    PUT(ilogb(x));
    EXACT(logb(x));
    EXACT(nextafter(x, y));
    EXACT(fdim(x, y));
    EXACT(fmin(x, y));
    EXACT(fmax(x, y));
    EXACT(fabs(x));
    EXACT(copysign(x, y));
    EXACT(round(x));
    EXACT(rint(x));
    EXACT(nearbyint(x));
    EXACT(trunc(x));
    EXACT(floor(x));
    EXACT(ceil(x));
    PUT(isnan(x) << 3 | isinf(x) << 2 | isfinite(x) << 1 | signbit(x));
    sheet.put("open: x / y with its NaNs", x / y);
    sheet.put("open: sqrt(x) with its NaNs", sqrt(x));
    sheet.put("open: fma(x, y, z) with its NaNs", fma(x, y, z));
}

#define DIRECTED(function, ...)                                                                    \
    EXACT(function##_rz(__VA_ARGS__));                                                             \
    EXACT(function##_ru(__VA_ARGS__));                                                             \
    EXACT(function##_rd(__VA_ARGS__))

template <class T>
__global__ void directed(Sheet sheet, const Case<T> *cases) {
    T x = cases[sheet.column()].x, y = cases[sheet.column()].y, z = cases[sheet.column()].z;
    PUT(x);
    PUT(y);
    PUT(z);
    if constexpr (sizeof(T) == 4) {
        DIRECTED(__fdiv, x, y);
        DIRECTED(__fsqrt, x);
        DIRECTED(__fmaf, x, y, z);
    } else {
        DIRECTED(__ddiv, x, y);
        DIRECTED(__dsqrt, x);
        DIRECTED(__fma, x, y, z);
    }
}

template <class T>
__global__ void transcendental(Sheet sheet, const Case<T> *cases) {
    T x = cases[sheet.column()].x, y = cases[sheet.column()].y;
    PUT(x);
    PUT(y);
    NEAR(exp(x));
    NEAR(exp2(x));
    NEAR(exp10(x));
    CLOSE(expm1(x));
    CLOSE(log(x));
    CLOSE(log2(x));
    CLOSE(log10(x));
    CLOSE(log1p(x));
    NEAR(pow(x, y));
    NEAR(cbrt(x));
    PUT(!(x > 1e-30 && x < 1e30) || fabs(rsqrt(x) * sqrt(x) - 1) < 1e-6);
    CLOSE(hypot(x, y));
    CLOSE(sin(x));
    CLOSE(cos(x));
    NEAR(tan(x));
    CLOSE(sinpi(x));
    CLOSE(cospi(x));
    CLOSE(asin(x));
    CLOSE(acos(x));
    NEAR(atan(x));
    CLOSE(atan2(x, y));
    NEAR(sinh(x));
    NEAR(cosh(x));
    NEAR(tanh(x));
    NEAR(asinh(x));
    CLOSE(acosh(x));
    NEAR(atanh(x));
    NEAR(erf(x));
    NEAR(erfc(x));
    NEAR(erfinv(x));
    NEAR(normcdf(x));
    NEAR(lgamma(fabs(x) + 3));
    NEAR(tgamma(x));
    if constexpr (sizeof(T) == 4) {
        float z = fabsf(x) < 3 ? x : 1.25f, w = 0.5f + fabsf(z);
        PUT(fabsf(__expf(z) - expf(z)) < 1e-4f);
        PUT(fabsf(__logf(w) - logf(w)) < 1e-5f);
        PUT(fabsf(__sinf(z) - sinf(z)) < 1e-5f);
        PUT(fabsf(__cosf(z) - cosf(z)) < 1e-5f);
        PUT(fabsf(__powf(w, z) - powf(w, z)) < 1e-3f);
        PUT(fabsf(__fdividef(z, w) - z / w) < 1e-5f);
    }
}

// A third have any bits, a third lie between 2^-8 and 2^8, and a third are multiples of a quarter,
// which give ties and exact quotients. Only exact operations are used, so no host library matters.
template <class T>
T random_value(int manner) {
    uint64_t bits = random_bits();
    T value;
    memcpy(&value, &bits, sizeof value);
    if (manner == 1) value = std::ldexp((T)(int64_t)bits, (int)(random_bits() % 16) - 70);
    if (manner == 2) value = (T)((int)(bits % 401) - 200) / 4;
    return value;
}

// Every pair of special values comes first.
template <class T>
const Case<T> *make_cases() {
    using Limits = std::numeric_limits<T>;
    const T tiny = Limits::denorm_min(), whole = 1 / Limits::epsilon();
    const T below_half = (T)0.5 - Limits::epsilon() / 4;
    const T specials[] = {// Small numbers and ties.
                          0, -(T)0, 1, -1, 0.5, below_half, -2.5, 3, -whole, whole - (T)0.5,
                          // The ends of the range.
                          tiny, -3 * tiny, Limits::min(), Limits::max(), INFINITY, -INFINITY, NAN};
    const int count = sizeof specials / sizeof *specials;
    const int shifts[] = {0, 1, -1, 127, -149, -150, 1023, -1074, -1075, INT32_MAX, INT32_MIN};
    static Case<T> cases[CASES];
    for (int i = 0; i < CASES; i++) {
        Case<T> &next = cases[i];
        bool special = i < count * count;
        next.x = special ? specials[i / count] : random_value<T>(i % 3);
        next.y = special ? specials[i % count] : random_value<T>(i % 3);
        next.z = special ? specials[random_bits() % count] : random_value<T>(i % 3);
        next.n = special ? shifts[i % 11] : (int)(random_bits() % 601) - 300;
        // An fma that cancels the rounded product gives its rounding error, and zero if unfused.
        if (i % 6 == 1 && !special) next.z = -(next.x * next.y);
    }
    return on_device(cases, CASES);
}

template <class T>
void run(const char *name, int inputs, void (*kernel)(Sheet, const Case<T> *)) {
    static const Case<T> *cases = make_cases<T>();
    tabulate(name, CASES, inputs, [&](Sheet sheet) { kernel<<<CASES / 128, 128>>>(sheet, cases); });
}

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    run("float: ", 4, exact<float>);
    run("double: ", 4, exact<double>);
    run("float, directed: ", 3, directed<float>);
    run("double, directed: ", 3, directed<double>);
    run("float, transcendental: ", 2, transcendental<float>);
    run("double, transcendental: ", 2, transcendental<double>);
}
