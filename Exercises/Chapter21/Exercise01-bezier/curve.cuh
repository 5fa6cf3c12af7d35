// One curve, and the arithmetic that every step shares.
#pragma once

#include "solution.h"

struct Curve {
    float2 from, towards, to;
    int start, count; // Of its points.
};

inline __device__ Curve curve_at(Curves curves, int c) {
    const float2 *controls = curves.controls + 3 * c;
    int start = curves.starts[c];
    return {controls[0], controls[1], controls[2], start, curves.starts[c + 1] - start};
}

// The curve's point i: (1 - t)^2 from + 2 t (1 - t) towards + t^2 to.
inline __device__ float2 point_on(Curve curve, int i) {
    float t = (float)i / (float)(curve.count - 1);
    float a = (1 - t) * (1 - t);
    float b = 2 * t * (1 - t);
    float c = t * t;
    return make_float2(a * curve.from.x + b * curve.towards.x + c * curve.to.x,
                       a * curve.from.y + b * curve.towards.y + c * curve.to.y);
}
