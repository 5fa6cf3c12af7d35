// Draws one request as SVG: the warp's lanes above, and the memory that they touch below, as rows
// of 128 bytes. In global memory a row is four sectors; in shared memory its columns are the 32
// banks.
#include "base/file.h"
#include "output.h"

enum {
    CELL = 24,
    ROW_HEIGHT = 22,
    ROW_BYTES = 128,
    LEFT = 96,
    LANES_TOP = 84,
    ROWS_TOP = 156,
    WIDTH = LEFT + 32 * CELL + 24
};

static struct {
    double cost;
    CuemuLineCounts line;
    Text kernel;
} chosen = {.cost = -1};

static FILE *svg;

void offer_for_picture(const Kernel *kernel) {
    Finding finding = costliest_finding(kernel);
    if (!finding.line || finding.cost <= chosen.cost) return;
    chosen.cost = finding.cost;
    chosen.line = *finding.line;
    chosen.kernel = text("%s", kernel->counts.name);
}

static bool is_active(const CuemuSample *sample, int lane) {
    return sample->lanes >> lane & 1;
}

// The lowest row from `row` on that a lane touches; UINT64_MAX if there is none.
static uint64_t next_touched_row(const CuemuSample *sample, uint64_t row) {
    uint64_t next = UINT64_MAX;
    for (int lane = 0; lane < 32; lane++) {
        uint64_t its = sample->addresses[lane] / ROW_BYTES;
        if (is_active(sample, lane) && its >= row && its < next) next = its;
    }
    return next;
}

// Sets `first` to the lowest lane whose access starts in this range, and returns how many do.
static int lanes_within(const CuemuSample *sample, uint64_t start, uint64_t bytes, int *first) {
    int count = 0;
    for (int lane = 31; lane >= 0; lane--) {
        if (!is_active(sample, lane) || sample->addresses[lane] - start >= bytes) continue;
        *first = lane;
        count++;
    }
    return count;
}

static void draw_box(int x, int y, int width, int lane, bool active, bool several) {
    Text fill = active ? text("hsl(%d,70%%,72%%)", 200 + lane * 5) : text("#eee");
    fprintf(svg, "<rect x='%d' y='%d' width='%d' height='18' rx='2' fill='%s'/>", x + 1, y + 1,
            width - 2, fill.chars);
    fprintf(svg, "<text x='%d' y='%d' text-anchor='middle' font-size='10' fill='%s'>%d%s</text>\n",
            x + width / 2, y + 14, active ? "#111" : "#aaa", lane, several ? "+" : "");
}

static void draw_row(const CuemuSample *sample, uint64_t row, uint64_t first_row, int y) {
    int lane = 0;
    fprintf(svg, "<text x='%d' y='%d' text-anchor='end' font-size='11'>+%s</text>\n", LEFT - 8,
            y + 14, grouped((row - first_row) * ROW_BYTES).chars);
    int part = sample->shared ? 4 : 32;
    for (int offset = 0; offset < ROW_BYTES; offset += part) {
        bool moved =
            !sample->shared && lanes_within(sample, row * ROW_BYTES + offset, part, &lane) > 0;
        fprintf(svg, "<rect x='%d' y='%d' width='%d' height='20' fill='%s' stroke='#ccc'/>",
                LEFT + offset / 4 * CELL, y, part / 4 * CELL, moved ? "#ffe9b0" : "#fff");
    }
    for (int word = 0; word < 32; word++) {
        int count = lanes_within(sample, row * ROW_BYTES + 4 * word, 4, &lane);
        if (count)
            draw_box(LEFT + word * CELL, y,
                     sample->bytes > 4 ? (int)sample->bytes / 4 * CELL : CELL, lane, true,
                     count > 1);
    }
}

static void draw_request(const CuemuSample *sample) {
    int rows = 0;
    uint64_t first_row = next_touched_row(sample, 0);
    for (uint64_t row = first_row; row != UINT64_MAX; row = next_touched_row(sample, row + 1))
        rows++;
    int height = ROWS_TOP + rows * ROW_HEIGHT + 40;
    fprintf(
        svg,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
        "font-size='13'>\n",
        WIDTH, height);
    fprintf(svg, "<rect width='100%%' height='100%%' fill='#fff'/>\n");
    fprintf(
        svg,
        "<text x='16' y='28' font-size='17'>%s, line %d: warp %u of block %llu %s %s memory, %u "
        "byte%s a lane</text>\n",
        chosen.kernel.chars, chosen.line.line, sample->warp, (unsigned long long)sample->block,
        sample->writes ? "writes" : "reads", sample->shared ? "shared" : "global", sample->bytes,
        sample->bytes == 1 ? "" : "s");
    fprintf(svg, "<text x='%d' y='%d' text-anchor='end'>lanes</text>\n", LEFT - 8, LANES_TOP + 14);
    for (int lane = 0; lane < 32; lane++)
        draw_box(LEFT + lane * CELL, LANES_TOP, CELL, lane, is_active(sample, lane), false);

    fprintf(svg, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", LEFT - 8, ROWS_TOP - 8,
            sample->shared ? "bank" : "sector");
    for (int column = 0, span = sample->shared ? 1 : 8; column * span < 32; column++) {
        fprintf(svg, "<text x='%d' y='%d' text-anchor='middle' font-size='10'>%d</text>",
                LEFT + column * span * CELL + span * CELL / 2, ROWS_TOP - 8, column);
    }
    int y = ROWS_TOP;
    for (uint64_t row = first_row; row != UINT64_MAX;
         row = next_touched_row(sample, row + 1), y += ROW_HEIGHT) {
        draw_row(sample, row, first_row, y);
    }
    Text verdict =
        sample->shared
            ? text("Different words in one bank are serialized: this request has %u bank "
                   "conflict%s.",
                   sample->waste, sample->waste == 1 ? "" : "s")
            : text("Each shaded sector of 32 bytes moves whole: %d here, where %d would hold the "
                   "data.",
                   (int)sample->sectors, (int)(sample->sectors - sample->waste));
    fprintf(svg, "<text x='16' y='52'>%s</text>\n", verdict.chars);
    fprintf(
        svg,
        "<text x='16' y='%d' font-size='11' fill='#666'>A row is 128 bytes, at the offset on its "
        "left; untouched rows are left out. "
        "A + marks a word that several lanes share.</text>\n</svg>\n",
        height - 14);
}

void write_picture(const char *path) {
    if (chosen.cost < 0)
        refuse("OUTPUT=%s: no kernel touched global or shared memory, so there is nothing to draw",
               path);
    svg = begin_output(path);
    draw_request(&chosen.line.worst);
    finish_output();
    fflush(stdout);
    fprintf(stderr, "Wrote %s: one warp at line %d of %s.\n", path, chosen.line.line,
            chosen.kernel.chars);
}
