#include "knobs.h"
#include <stdlib.h>
#define X(n,v) double n = v;
KNOBS(X)
#undef X
void read_knobs(void) {
#define X(n,v) if (getenv("K_" #n)) n = atof(getenv("K_" #n));
KNOBS(X)
}
__attribute__((constructor)) static void start(void) { read_knobs(); }

#include "predict.h"
#include <stdio.h>
#include <unistd.h>
#include <string.h>
#include <fcntl.h>
#include <sys/stat.h>
void serve_knobs(Sample *sample, const Launch *launch, double growth, Totals totals) {
    if (fork()) return;
    setsid();
    char path[400], line[4000];
    snprintf(path, sizeof path, "/tmp/k/%s@%s@%d", getenv("K_SERVE"), launch->kernel->name, getpid());
    for (int i = 0; i < 3; i++) dup2(open("/dev/null", O_RDWR), i);
    mkfifo(path, 0600);
    FILE *in = fopen(path, "r+");
    while (fgets(line, sizeof line, in) && *line != 'q') {
        for (char *w = strtok(line, " \n"); w; w = strtok(NULL, " \n")) putenv(strdup(w));
        read_knobs();
        empty_l2();
        Estimate e = estimate_launch(sample, launch, growth, totals, ONLY_TIME);
        FILE *out = fopen("/tmp/k.out", "a");
        fprintf(out, "%s %g\n", path + 7, e.ms);
        fclose(out);
    }
    _exit(0);
}
