// A sweep's chart in the terminal.
#include "output.h"

// Medians move by about this much from one process to the next, however steady each run is.
#define LEAST_NOISE 0.01

static double noise_of(const Point *point) {
    return fmax(point->result.spread, LEAST_NOISE) * point->rate;
}

static const Point *fastest(const Point *points, int count) {
    const Point *best = NULL;
    for (const Point *point = points; point < points + count; point++) {
        if (point->result.status == PASS && point->rate > (best ? best->rate : 0)) best = point;
    }
    return best;
}

static bool keeps_up(const Point *point, const Point *best) {
    return point->result.status == PASS &&
           best->rate - point->rate <= noise_of(best) + noise_of(point);
}

const Point *clear_best(const Point *points, int count) {
    const Point *best = fastest(points, count);
    for (const Point *point = points; best && point < points + count; point++) {
        if (point != best && keeps_up(point, best)) return NULL;
    }
    return best;
}

static void print_verdict(const Point *points, int count) {
    int passed = 0;
    for (int i = 0; i < count; i++) passed += points[i].result.status == PASS;
    const Point *best = fastest(points, count);
    if (passed < 2 || !best) return;
    if (IS_EMULATED || clear_best(points, count)) {
        printf("  Best%s: %s.\n", IS_EMULATED ? ", as predicted" : "", best->label.chars);
        return;
    }
    printf("  No clear best; within the noise of each other:");
    for (const Point *point = points; point < points + count; point++) {
        if (keeps_up(point, best)) printf(" %s", point->label.chars);
    }
    putchar('\n');
}

static void print_predicted(const Point *point, const Point *best) {
    const Prediction *predicted = &point->result.predicted;
    bool has_time = !isnan(predicted->ms);
    printf("%12s  ", has_time ? rounded(predicted->ms).chars : "");
    print_bar(best && isfinite(point->rate) ? point->rate / best->rate : 0, 12);
    printf("  %3.0f%% %-13s  %3.0f%%  %6s  %s%s", 100 * point->occupancy, point->limit,
           100 * point->idle,
           point->least_traffic > 0 ? text("%.2fx", point->traffic / point->least_traffic).chars
                                    : "",
           has_time ? "" : "no prediction: ", predicted->bound);
}

static void print_timed(const Point *point, const Point *best) {
    printf("%8s ±%4.1f%% ", rounded(point->result.ms).chars, 100 * point->result.spread);
    if (!best || !isfinite(point->rate)) return;
    printf("%9s  ", rounded(point->rate).chars);
    print_bar(point->rate / best->rate, 30);
}

void print_chart(const Point *points, int count, bool by_size) {
    int width = 8;
    for (const Point *point = points; point < points + count; point++) {
        if ((int)strlen(point->label.chars) > width) width = (int)strlen(point->label.chars);
    }
    printf("\n%s\n  %*s  check ", points->result.step->name, width, by_size ? "size" : "block");
    if (IS_EMULATED) {
        printf("%-28s%-20s%s\n", "predicted ms", "occupancy", "idle traffic  bound by");
    } else {
        printf("%8s  noise %9s\n", "ms", rate_unit());
    }
    for (const Point *point = points; point < points + count; point++) {
        printf("  %*s  %s ", width, point->label.chars, status_word(point->result.status));
        if (point->result.status != PASS) {
            fputs(point->result.status == SKIP ? point->result.reason.chars : "see above", stdout);
        } else if (IS_EMULATED) {
            print_predicted(point, fastest(points, count));
        } else {
            print_timed(point, fastest(points, count));
        }
        putchar('\n');
    }
    print_verdict(points, count);
}
