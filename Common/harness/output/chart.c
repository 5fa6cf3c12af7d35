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
    if (clear_best(points, count)) {
        printf("  Best: %s.\n", best->label.chars);
        return;
    }
    printf("  No clear best; within the noise of each other:");
    for (const Point *point = points; point < points + count; point++) {
        if (keeps_up(point, best)) printf(" %s", point->label.chars);
    }
    putchar('\n');
}

static void print_counted(const Point *point, double most_traffic) {
    print_bar(point->occupancy, 10);
    printf(" %3.0f%% %-13s  ", 100 * point->occupancy, point->limit);
    print_bar(point->idle, 10);
    printf(" %3.0f%%  ", 100 * point->idle);
    print_bar(most_traffic > 0 ? point->traffic / point->least_traffic / most_traffic : 0, 10);
    printf(" %s", in_bytes(point->traffic).chars);
    if (point->least_traffic > 0) printf(", %.2fx", point->traffic / point->least_traffic);
}

static void print_timed(const Point *point, const Point *best) {
    printf("%8s ±%4.1f%% ", rounded(point->result.ms).chars, 100 * point->result.spread);
    if (!best || !isfinite(point->rate)) return;
    printf("%9s  ", rounded(point->rate).chars);
    print_bar(point->rate / best->rate, 30);
}

void print_chart(const Point *points, int count, bool by_size) {
    int width = 8;
    double most_traffic = 0;
    for (const Point *point = points; point < points + count; point++) {
        if ((int)strlen(point->label.chars) > width) width = (int)strlen(point->label.chars);
        if (point->least_traffic > 0)
            most_traffic = fmax(most_traffic, point->traffic / point->least_traffic);
    }
    printf("\n%s\n  %*s  check ", points->result.step->name, width, by_size ? "size" : "block");
    if (IS_EMULATED) {
        printf("%-31s%-17s%s\n", "occupancy, and its limit", "idle threads",
               "traffic, and times the least");
    } else {
        printf("%8s  noise %9s\n", "ms", rate_unit());
    }
    for (const Point *point = points; point < points + count; point++) {
        printf("  %*s  %s ", width, point->label.chars, status_word(point->result.status));
        if (point->result.status != PASS) {
            fputs(point->result.status == SKIP ? point->result.reason.chars : "see above", stdout);
        } else if (IS_EMULATED) {
            print_counted(point, point->least_traffic > 0 ? most_traffic : 0);
        } else {
            print_timed(point, fastest(points, count));
        }
        putchar('\n');
    }
    if (!IS_EMULATED) print_verdict(points, count);
}
