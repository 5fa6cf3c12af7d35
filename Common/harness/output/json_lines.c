// A run's results, as JSON Lines.
#include "output.h"

#include <ctype.h>

void json_result(const Job *job, const Options *options, const Result *result) {
    static const char *const statuses[] = {"skip", "pass", "fail"};
    json_row(exercise.topic, result->step->name, options->device.chars);
    Text size = size_text(job->size);
    Text block = block_text(job->block);
    json_string("size", options->typed_size ? options->typed_size : size.chars);
    json_string("block", options->typed_block ? options->typed_block : block.chars);
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        const Parameter *parameter = &exercise.parameters[i];
        if (!parameter_applies(parameter, options)) continue;
        Text name = text("%s", parameter->name);
        for (char *at = name.chars; *at; at++) *at = (char)tolower((unsigned char)*at);
        if (choice_count(parameter)) {
            json_string(name.chars, parameter->choices[job->parameters[i]]);
        } else {
            json_number(name.chars, job->parameters[i]);
        }
    }
    json_string("status", statuses[result->status]);
    if (result->status != PASS) json_string("reason", result->reason.chars);
}

void json_figures(const Job *job, const Ladder *ladder, const Result *result) {
    Figures figures = figures_of(job, ladder, result);
    json_number("ms", result->ms);
    if (!IS_EMULATED && isfinite(result->ms)) json_number("noise", result->spread);
    if (result->status == PASS && IS_EMULATED) json_prediction(result->predicted);
    if (result->status == PASS && !isnan(result->predicted.ms))
        json_string("predicted_size", size_text(ladder->predicted_job.size).chars);
    json_number(IS_EMULATED ? "predicted_rate" : "rate", figures.rate);
    if (isfinite(figures.rate)) json_string(IS_EMULATED ? "predicted_unit" : "unit", rate_unit());
    json_number(IS_EMULATED ? "predicted_of_peak" : "of_peak", figures.of_peak);
    json_number("vs_cpu", figures.vs_cpu);
    json_number("vs_library", figures.vs_library);
    for (int i = 0; i < MAX_FACTS && job->facts[i].name; i++)
        json_number(job->facts[i].name, job->facts[i].value);
    json_number("bytes", job->bytes);
    json_number("flops", job->flops);
    const char *ceiling = bound_names()->field;
    if (ceiling && !IS_EMULATED) json_number(ceiling, ladder->ceiling * 1e-9);
    if (result == ladder->best) json_number("ms_with_copies", ladder->best_with_copies_ms);
    if (result->step->on_host) json_string("starts_from", "host");
    json_string("note", result->step->note);
    json_string("slower", result->step->slower);
    if (sampling_note(job).chars[0]) json_string("sampling", sampling_note(job).chars);
}

void print_json(const Job *job, const Options *options, const Ladder *ladder) {
    for (int i = 0; i < ladder->count; i++) {
        json_result(job, options, &ladder->results[i]);
        json_figures(job, ladder, &ladder->results[i]);
        if (exercise.add_json && ladder->results[i].status == PASS)
            exercise.add_json(job, ladder->results[i].step, ladder->results[i].ms);
        json_end();
    }
}
