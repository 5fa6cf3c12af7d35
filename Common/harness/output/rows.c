// The book's steps and each of the learner's files have a driver of their own. For one table of
// them all, each but the last leaves its rows in the file that ROWS names.
#include "output.h"

typedef struct Row {
    int parameters[MAX_PARAMETERS];
    char name[128], note[256], slower[256];
    StepKind kind;
    unsigned needs;
    bool is_cheaper;
    Result result;
    Job predicted_job;
} Row;

static Row row;

void leave_rows(const Job *job, const Ladder *ladder) {
    FILE *file = fopen(argument("ROWS"), "ab");
    for (const Result *result = ladder->results; file && result < ladder->results + ladder->count;
         result++) {
        const Step *step = result->step;
        row = (Row){.kind = step->kind,
                    .needs = step->needs,
                    .is_cheaper = step->reference,
                    .result = *result,
                    .predicted_job = ladder->predicted_job};
        memcpy(row.parameters, job->parameters, sizeof row.parameters);
        snprintf(row.name, sizeof row.name, "%s", step->name);
        snprintf(row.note, sizeof row.note, "%s", step->note ? step->note : "");
        snprintf(row.slower, sizeof row.slower, "%s", step->slower ? step->slower : "");
        fwrite(&row, sizeof row, 1, file);
    }
    if (!file || fclose(file) != 0) refuse("cannot write %s", argument("ROWS"));
}

void take_rows(const Job *job, Ladder *ladder) {
    static struct {
        Step step;
        Row row;
    } steps[MAX_ROWS];
    FILE *file = fopen(argument("ROWS"), "rb");
    for (int taken = 0;
         file && ladder->count < MAX_ROWS && fread(&row, sizeof row, 1, file) == 1;) {
        if (memcmp(row.parameters, job->parameters, sizeof row.parameters) != 0) continue;
        const Row *kept = memcpy(&steps[taken].row, &row, sizeof row);
        steps[taken].step = (Step){kept->name,
                                   .needs = row.needs,
                                   .kind = row.kind,
                                   .note = *row.note ? kept->note : NULL,
                                   .slower = *row.slower ? kept->slower : NULL,
                                   .reference = row.is_cheaper ? exercise.reference : NULL};
        Result *place = &ladder->results[taken];
        memmove(place + 1, place, (size_t)(ladder->count++ - taken) * sizeof *place);
        ladder->best += ladder->best != NULL;
        *place = row.result;
        place->step = &steps[taken++].step;
        if (!isnan(place->predicted.ms)) ladder->predicted_job = row.predicted_job;
    }
    if (file) fclose(file);
}
