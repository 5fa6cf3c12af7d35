#include "svg.h"

enum { SIDE = 1000 };

FILE *svg_begin(const char *path) {
    FILE *svg = begin_output(path);
    fputs("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1020\" height=\"1020\" "
          "viewBox=\"-10 -10 1020 1020\">\n"
          "<rect x=\"-10\" y=\"-10\" width=\"1020\" height=\"1020\" fill=\"white\"/>\n",
          svg);
    return svg;
}

void svg_line(FILE *svg, const float *xy, size_t count, const char *colour) {
    fprintf(svg, "<polyline fill=\"none\" stroke=\"%s\" points=\"", colour);
    for (size_t i = 0; i < count; i++)
        fprintf(svg, "%s%.1f,%.1f", i ? " " : "", SIDE * xy[2 * i], SIDE * (1 - xy[2 * i + 1]));
    fputs("\"/>\n", svg);
}

void svg_dot(FILE *svg, float x, float y, const char *colour) {
    fprintf(svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"1.3\" fill=\"%s\"/>\n", SIDE * x,
            SIDE * (1 - y), colour);
}

void svg_finish(FILE *svg) {
    fputs("</svg>\n", svg);
    finish_output();
}
