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
