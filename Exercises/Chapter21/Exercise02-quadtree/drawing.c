#include "drawing.h"
#include "formats/svg.h"
#include "solution.h"

enum { MOST_DOTS = 20000 };

static const char LINES[] = "#1d4ed8";

static void draw_cuts(FILE *svg, const bool *is_cut, unsigned code, float x, float y, float side) {
    if (code >= 1u << 2 * DEEPEST || !is_cut[code]) return;
    float half = side / 2;
    svg_line(svg, (float[]){x, y + half, x + side, y + half}, 2, LINES);
    svg_line(svg, (float[]){x + half, y, x + half, y + side}, 2, LINES);
    for (unsigned q = 0; q < 4; q++)
        draw_cuts(svg, is_cut, 4 * code + q, q & 1 ? x + half : x, q & 2 ? y + half : y, half);
}

void draw_tree(const char *path, const uint32_t *points, const uint32_t *leaves, size_t count) {
    static bool is_cut[1 << 2 * DEEPEST];
    memset(is_cut, 0, sizeof is_cut);
    FILE *svg = svg_begin(path);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t code = leaves[i] / 4; code > 0; code /= 4) is_cut[code] = true;
        if (i >= MOST_DOTS) continue;
        svg_dot(svg, (float)(points[i] >> 16) / 65536, (float)(points[i] & 0xffff) / 65536,
                "#c2410c");
    }
    svg_line(svg, (float[]){0, 0, 1, 0, 1, 1, 0, 1, 0, 0}, 5, LINES);
    draw_cuts(svg, is_cut, 1, 0, 0, 1);
    svg_finish(svg);
}
