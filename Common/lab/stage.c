// A stage of make try runs code that may loop, print or crash without end.
#include "lab.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { MOST_OUTPUT = 10 << 20, POLL_MS = 20, FIRST_LINES = 60, LAST_LINES = 30, WIDEST = 400 };

const char *log_of(const char *stage) {
    return format("%s/%s.log", temporary_folder(), stage);
}

static const char *record_file(const char *stage) {
    return format("%s/%s.records", temporary_folder(), stage);
}

void begin_stage(const char *stage) {
    write_text(log_of(stage), "");
    write_text(record_file(stage), "");
    setenv(RECORDS_VARIABLE, record_file(stage), 1);
}

Words records_of(const char *stage, const char *kind, const char *field) {
    Words values = {0};
    EACH_WORD (line, split(read_text(record_file(stage)), "\n")) {
        if (same(json_field(*line, "record"), kind)) ADD(&values, json_field(*line, field));
    }
    return values;
}

// The processor time of a process's first thread, which a busy machine does not inflate.
static double busy_seconds(int process) {
    char line[1024] = "";
    FILE *file = fopen(text("/proc/%d/task/%d/stat", process, process).chars, "r");
    char *at = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    if (file) fclose(file);
    for (int field = 2; at && field < 14; field++) at = strchr(at + 1, ' ');
    double user = at ? strtod(at, &at) : 0;
    return (user + (at ? strtod(at, NULL) : 0)) / (double)sysconf(_SC_CLK_TCK);
}

// The driver adds a record for each case, so a file that grows shows progress.
static int wait_patiently(int driver, const char *records, int patience) {
    struct stat now = {0};
    off_t size = -1;
    double busy_before = 0;
    for (int waited_ms = 0; !has_ended(driver); waited_ms += POLL_MS) {
        if (stat(records, &now) == 0 && now.st_size != size) {
            size = now.st_size;
            busy_before = busy_seconds(driver);
            waited_ms = 0;
        }
        if (busy_seconds(driver) - busy_before >= patience || waited_ms >= 12000 * patience ||
            was_interrupted())
            kill(driver, SIGKILL);
        usleep(1000 * POLL_MS);
    }
    return wait_program(driver);
}

Outcome guard(const char *stage, int patience, Words command, const Mine *mine) {
    begin_stage(stage);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_OUTPUT, usual.rlim_max});
    int driver = start_program(command, log_of(stage), log_of(stage));
    setrlimit(RLIMIT_FSIZE, &usual);
    int status = wait_patiently(driver, record_file(stage), patience);
    if (was_interrupted()) exit(EXIT_INTERRUPTED);
    if (status == EXIT_REFUSED) return REFUSED;
    if (status <= 1 && records_of(stage, "end", "record").count) return status ? FAILED : PASSED;

    const char *ending =
        status == 128 + SIGKILL
            ? format("was stopped after %d s: a loop does not end, or does far too much", patience)
        : status == 128 + SIGXFSZ ? "was stopped: it prints without end"
        : status > 1              ? "crashed on the host"
                                  : "ended the program";
    Words cases = records_of(stage, "case", "variables");
    write_text(log_of(stage), format("%s\n%s %s%s%s.\n", read_text(log_of(stage)), mine->name,
                                     ending, cases.count ? ", at " : "", last_word(cases, "")));
    return FAILED;
}

// Its start and its end, without what a kernel's printf may have put between them.
void show_log(const char *stage, FILE *to) {
    const char *log = read_text(log_of(stage));
    size_t count = 0;
    for (const char *at = log; *at; at++) count += *at == '\n' || !at[1];
    for (size_t i = 0; i < count; i++) {
        int length = (int)strcspn(log, "\n");
        if (i < FIRST_LINES || i + LAST_LINES >= count) {
            fprintf(to, "%.*s\n", length < WIDEST ? length : WIDEST, log);
        } else if (i == FIRST_LINES) {
            fputs("...\n", to);
        }
        log += length + 1;
    }
}
