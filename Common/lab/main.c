#include "lab.h"

static int help(void) {
    fputs(read_text(rooted("Common/lab/help.txt")), stdout);
    return 0;
}

static const struct {
    const char *name;
    int (*perform)(void);
} COMMANDS[] = {{"help", help}, {"list", list},         {"clean", clean},   {"doctor", doctor},
                {"try", try},   {"hint", hint},         {"cuemu", cuemu},   {"install", install},
                {"dist", dist}, {"progress", progress}, {"report", report}, {"book", book}};

int main(int count, char **arguments) {
    setvbuf(stdout, NULL, _IOLBF, 0); // Its lines keep their order among those of its programs.
    catch_interruptions(true);
    read_request(count, arguments);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (goal_is(COMMANDS[i].name)) return checked_status(COMMANDS[i].perform());
    }
    return checked_status(argument("FILE") ? run_file() : run_exercises());
}
