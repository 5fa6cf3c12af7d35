#include "opendx.h"
#include "base/file.h"

enum { VALUES_A_LINE = 3 };

// VMD matches these lines word for word and in this order, with comments only above them.
static Text header_of(const Volume *volume, const char *comment) {
    const size_t *counts = volume->counts;
    const double *origin = volume->origin;
    Text sizes = text("counts %zu %zu %zu", counts[0], counts[1], counts[2]);
    Text header = text("# %s\nobject 1 class gridpositions %s\n", comment, sizes.chars);
    append(&header, "origin %.9e %.9e %.9e\n", origin[0], origin[1], origin[2]);
    for (int axis = 0; axis < 3; axis++) {
        double delta[3] = {0};
        delta[axis] = volume->spacing;
        append(&header, "delta %.9e %.9e %.9e\n", delta[0], delta[1], delta[2]);
    }
    append(&header, "object 2 class gridconnections %s\n", sizes.chars);
    append(&header, "object 3 class array type double rank 0 items %zu data follows\n",
           counts[0] * counts[1] * counts[2]);
    return header;
}

static const char footer[] = "attribute \"dep\" string \"positions\"\n"
                             "object \"regular positions regular connections\" class field\n"
                             "component \"positions\" value 1\n"
                             "component \"connections\" value 2\n"
                             "component \"data\" value 3\n";

void opendx_write(const char *path, const Volume *volume, double scale, const char *comment) {
    const size_t *counts = volume->counts;
    size_t total = counts[0] * counts[1] * counts[2];
    FILE *file = begin_output(path);
    fputs(header_of(volume, comment).chars, file);
    for (size_t i = 0; i < total; i++) { // In the file, z runs fastest.
        size_t x = i / counts[2] / counts[1];
        size_t y = i / counts[2] % counts[1];
        size_t z = i % counts[2];
        double value = scale * volume->values[(z * counts[1] + y) * counts[0] + x];
        bool ends_line = (i + 1) % VALUES_A_LINE == 0 || i + 1 == total;
        fprintf(file, "%.6e%c", value, ends_line ? '\n' : ' ');
    }
    fputs(footer, file);
    finish_output();
}
