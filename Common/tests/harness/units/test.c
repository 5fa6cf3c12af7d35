// When a sweep names a setting the best.
#include "harness/output/output.h"

// The chart's code refers to an exercise.
const Exercise exercise = {.topic = "units"};

// Whether a rate with this noise is named the best, against a steady 100.
static bool leads(double rate, double spread) {
    static Point points[2];
    points[0] = (Point){.result.status = PASS, .rate = 100};
    points[1] = (Point){.result = {.status = PASS, .spread = spread}, .rate = rate};
    return clear_best(points, 2) == &points[1];
}

int main(void) {
    bool passed = leads(105, 0.01) && !leads(105, 0.05) && !leads(101, 0);
    printf("%s: the best leads by more than the noise\n", passed ? "ok" : "FAIL");
    return !passed;
}
