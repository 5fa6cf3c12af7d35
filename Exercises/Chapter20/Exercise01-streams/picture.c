// Timelines as an SVG file: a row for each stream, and a bar for each stage of each chunk.
#include "formats/svg.h"
#include "timeline.h"

#include <math.h>

enum { WIDTH = 960, MARGIN = 16, LEFT = 84, SPAN = 840, TOP = 100, HEADING = 34, ROW = 24 };

static const struct {
    const char *name, *colour;
} STAGES[MOMENTS] = {[UPLOADED] = {"upload", "#0072b2"},
                     [SOLVED] = {"kernel", "#e69f00"},
                     [DOWNLOADED] = {"download", "#009e73"}};

static FILE *svg;

static void put(Text element) {
    fputs(element.chars, svg);
}

static void label(double x, int y, const char *style, const char *words) {
    put(text("<text x='%.1f' y='%d' %s>%s</text>\n", x, y, style, words));
}

static void bar(double x, int y, double width, int stage) {
    put(text("<rect x='%.2f' y='%d' width='%.2f' height='%d' fill='%s'/>\n", x, y, width, ROW - 6,
             STAGES[stage].colour));
}

static double end_of(const Timeline *timeline) {
    double end = 0;
    for (int chunk = 0; chunk < timeline->chunks; chunk++)
        end = fmax(end, timeline->ms[chunk][DOWNLOADED]);
    return end;
}

static void draw_heading(const Job *job) {
    label(MARGIN, 26, "font-size='16' font-weight='bold'", job->title.chars);
    label(MARGIN, 48, job->emulated ? "fill='#b00020' font-weight='bold'" : "",
          job->emulated
              ? "This is the CPU emulator's timeline, not a GPU's: it runs one thing at a "
                "time, so nothing overlaps."
              : "Timed by CUDA events on the GPU. A bar includes any wait for its engine.");
    for (int stage = UPLOADED; stage < MOMENTS; stage++) {
        int x = MARGIN + (stage - UPLOADED) * 110;
        bar(x, 64, ROW, stage);
        label(x + ROW + 6, 78, "", STAGES[stage].name);
    }
}

static void draw_axis(double end, int bottom, bool emulated) {
    double tick = pow(10, floor(log10(end)));
    if (end / tick < 5) tick /= end / tick < 2 ? 5 : 2;
    for (int i = 0; i * tick <= end; i++) {
        double x = LEFT + i * tick / end * SPAN;
        put(text("<path d='M%.1f %dv6' stroke='#222'/>\n", x, bottom));
        label(x, bottom + 20, "text-anchor='middle'", text("%g", i * tick).chars);
    }
    put(text("<path d='M%d %dh%d' stroke='#222'/>\n", LEFT, bottom, SPAN));
    label(LEFT + SPAN / 2.0, bottom + 40, "text-anchor='middle'", emulated ? "emulated ms" : "ms");
}

static void draw_timeline(const Timeline *timeline, int top, double scale) {
    label(MARGIN, top + 16, "font-weight='bold'",
          text("%s: %s ms", timeline->name, rounded(end_of(timeline)).chars).chars);
    top += ROW;
    for (int s = 0; s < timeline->streams; s++)
        label(MARGIN, top + s * ROW + 14, "", text("stream %d", s).chars);
    for (int chunk = 0; chunk < timeline->chunks; chunk++) {
        const double *ms = timeline->ms[chunk];
        for (int stage = UPLOADED; stage < MOMENTS; stage++) {
            bar(LEFT + ms[stage - 1] * scale, top + chunk % timeline->streams * ROW,
                fmax((ms[stage] - ms[stage - 1]) * scale, 0.5), stage);
        }
    }
}

void timeline_save(const char *path, const Job *job, const Timeline *timelines, int count) {
    double end = 1e-3;
    int bottom = TOP;
    for (int i = 0; i < count; i++) {
        end = fmax(end, end_of(&timelines[i]));
        bottom += HEADING + timelines[i].streams * ROW;
    }
    svg = begin_output(path);
    put(text("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-size='13' "
             "font-family='sans-serif' fill='#222'>\n"
             "<rect width='100%%' height='100%%' fill='white'/>\n",
             WIDTH, bottom + 52));
    draw_heading(job);
    draw_axis(end, bottom, job->emulated);
    for (int i = 0, top = TOP; i < count; top += HEADING + timelines[i++].streams * ROW)
        draw_timeline(&timelines[i], top, SPAN / end);
    svg_finish(svg);
}
