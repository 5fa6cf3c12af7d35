// The test driver of gpt2: the problem and the steps.
#include "base/arguments.h"
#include "base/json.h"
#include "driver.h"
#include "utils.cuh"

#include <math.h>
#include <string.h>

typedef void Launcher(const Generation *job, int block);

enum { LAYERS, HEADS, HEAD_SIZE, VOCABULARY };
enum { X, NORMED, QUERY, BLEND, UPDATE, HIDDEN, SCORES, SHARES, POSITION, SCRATCH_COUNT };

static Shape shape;
static Buffer *weights, *prompt, *cache, *logits, *tokens, *scratch[SCRATCH_COUNT];
static Generation generation;
static int chosen_by[MAX_STEPS][MAX_POSITIONS];

// The multiply-adds that one position takes in the layers' matrices.
static double layers_work(void) {
    return 12.0 * shape.layers * pow(shape.heads * shape.head_size, 2);
}

// The prompt's length varies with the size, so that the tests meet several.
static Pretrained made_up(const Job *job) {
    if (argument("PROMPT"))
        not_applicable("PROMPT: random weights know no words; add MODEL=openai-community/gpt2");
    const int *given = job->parameters;
    return (Pretrained){
        {given[LAYERS], given[HEADS], given[HEAD_SIZE], given[VOCABULARY], MAX_POSITIONS, 1e-5f},
        NULL,
        1 + job->size[0] % 4 * 2};
}

static Pretrained named(Job *job, const char *model) {
    if (is_among(command_name(), "test check") && !argument("TOKENS") && !argument("SIZE"))
        not_applicable("MODEL=%s: the edge sizes would take too long; add TOKENS=1", model);
    Pretrained found = open_pretrained(model, argument_or("PROMPT", ""));
    const int own[] = {found.shape.layers, found.shape.heads, found.shape.head_size,
                       found.shape.vocabulary};
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        const char *name = exercise.parameters[i].name;
        if (argument(name) && job->parameters[i] != own[i])
            refuse("%s=%s: MODEL sets it, to %d", name, argument(name), own[i]);
        job->parameters[i] = own[i];
    }
    return found;
}

static void vet(size_t prompt_length, size_t count) {
    if (shape.layers > MAX_LAYERS || shape.head_size > MAX_HEAD_SIZE || shape.head_size % 4 != 0 ||
        shape.heads * shape.head_size > MAX_WIDTH) {
        not_applicable("gpt2 takes up to %d layers, a width of %d, and heads of 4, 8, ... %d "
                       "floats; this is %d layers of %d heads of %d",
                       MAX_LAYERS, MAX_WIDTH, MAX_HEAD_SIZE, shape.layers, shape.heads,
                       shape.head_size);
    }
    size_t context = shape.context < MAX_POSITIONS ? (size_t)shape.context : MAX_POSITIONS;
    if (prompt_length + count <= context) return;
    not_applicable("too long: the prompt's %s tokens and TOKENS=%zu more exceed the model's "
                   "context of %zu positions; %s",
                   grouped(prompt_length).chars, count, context,
                   prompt_length < context
                       ? text("at most TOKENS=%zu fit", context - prompt_length).chars
                       : "shorten PROMPT");
}

static void declare(Job *job, size_t prompt_length, size_t positions) {
    static const char *const names[] = {"x", "normed", "query", "blend", "update"};
    size_t width = (size_t)shape.heads * (size_t)shape.head_size;
    weights = job_input(job, "weights", FLOAT32, 1, weight_count(shape));
    prompt = job_input(job, "prompt", INT32, 1, prompt_length);
    cache = job_output(job, "cache", FLOAT32, positions, (size_t)shape.layers * 2 * width);
    logits = job_output(job, "logits", FLOAT32, 1, positions ? (size_t)shape.vocabulary : 0);
    tokens = job_output(job, "chosen", INT32, 1, job->size[0]);
    for (int i = X; i <= UPDATE; i++)
        scratch[i] = job_scratch(job, names[i], FLOAT32, positions * width);
    scratch[HIDDEN] = job_scratch(job, "hidden", FLOAT32, positions * 4 * width);
    scratch[SCORES] =
        job_scratch(job, "scores", FLOAT32, (size_t)shape.heads * positions * positions);
    scratch[SHARES] = job_scratch(job, "shares", FLOAT32, scratch[SCORES]->count);
    scratch[POSITION] = job_scratch(job, "position", INT32, 1);
}

// The emulator does about 10^9 multiply-adds a second, and a pass costs 10^6 even without any.
// The second step, which takes in a prompt fastest, always runs.
static unsigned slow_steps(double count, double positions) {
    double pass = layers_work() + 1e6;
    if (positions * pass > 5e9) return ~2u;
    return count * (positions - (count - 1) / 2) * pass > 1e9 ? 1u : 0u;
}

static void prepare(Job *job) {
    borrow_kernels(&generation);
    const char *model = argument("MODEL");
    Pretrained source = model ? named(job, model) : made_up(job);
    size_t count = job->size[0];
    shape = source.shape;
    vet(source.prompt_length, count);
    size_t positions = count ? source.prompt_length + count - 1 : 0;
    if (!model) shape.context = (int)positions;
    declare(job, source.prompt_length, positions);

    for (size_t i = 0; i < prompt->count; i++)
        prompt->host.i32[i] =
            model ? source.prompt[i] : (int)random_below(&job->random, (uint32_t)shape.vocabulary);
    free(source.prompt);
    if (model) {
        record("live", "what", "a download and the text");
        read_weights(model, shape, weights->host.f32);
    } else if (!job->is_hollow) {
        model_at(shape, weights->host.f32, fill_randomly, &job->random);
    }

    // Each new token needs all of the weights again, and the cache so far.
    double head_work = (double)logits->count * shape.heads * shape.head_size;
    double cache_reads =
        (double)cache->columns * (double)count * ((double)positions - ((double)count - 1) / 2);
    job->bytes = sizeof(float) * ((double)count * (layers_work() + head_work) + cache_reads);
    job->flops = 2 * ((double)positions * layers_work() + (double)count * head_work + cache_reads);
    sample_rows(cache, 2 * (layers_work() + head_work));
    job->runs_once = model != NULL;
    if (job->emulated && !practising())
        job->slow_steps = slow_steps((double)count, (double)positions);
    job->title = text("%s new tokens after %s, %s (layers: %d, width: %d)%s%s",
                      grouped(count).chars, grouped(prompt->count).chars,
                      model ? model : "random weights", shape.layers, shape.heads * shape.head_size,
                      argument("WITH") ? ", with your " : "", argument_or("WITH", ""));
}

static uint64_t fingerprint(uint64_t print, const Buffer *output) {
    for (size_t i = 0; i < output->count; i++)
        print = random_bits(&(Random){print}) + output->got.u32[i];
    return print;
}

static void reference(Job *job) {
    if (job->step)
        memcpy(chosen_by[job->step - all_steps()], tokens->got.i32, tokens->count * sizeof(int));
    // Most launches leave just what the last one did.
    static uint64_t last_print;
    uint64_t print = fingerprint(fingerprint(0, tokens), cache);
    if (job->step && print == last_print) return;
    last_print = print;
    expect_generation(shape, weights->host.f32, prompt, cache, logits, tokens);
}

static bool shows_text;
static size_t tokens_so_far;

static void on_token(void) {
    static int shown[MAX_POSITIONS];
    size_t count = ++tokens_so_far;
    if (!shows_text || count > tokens->count) return;
    CHECK_CUDA(cudaMemcpy(&shown[count - 1], (int *)tokens->device + count - 1, sizeof(int),
                          cudaMemcpyDeviceToHost));
    print_text(shown, count, count == tokens->count);
}

// The first launch of a run shows the text. On a GPU, that one is not timed.
static void launch(const Job *job, AnyLauncher launcher) {
    static Model model;
    static int launches;
    model = model_at(shape, weights->device, NULL, NULL);
    generation.model = &model;
    generation.sequence = (Sequence){prompt->device, (int)prompt->count, tokens->device};
    generation.positions = (int)cache->rows;
    for (int i = 0; i < shape.layers; i++) {
        generation.caches[i] = (Cache){(float *)cache->device + i * 2 * model.width,
                                       (int)cache->columns, model.width, shape.head_size};
    }
    generation.logits = logits->device;
    float **rows[] = {&generation.x,      &generation.normed, &generation.query,
                      &generation.blend,  &generation.update, &generation.hidden,
                      &generation.scores, &generation.shares};
    for (int i = X; i <= SHARES; i++) *rows[i] = scratch[i]->device;
    generation.position = scratch[POSITION]->device;
    generation.on_token = on_token;

    tokens_so_far = 0;
    shows_text =
        argument("MODEL") && launches++ == 0 && same(command_name(), "run") && !wants_json();
    if (shows_text) print_text(NULL, 0, tokens->count == 0);
    ((Launcher *)launcher)(&generation, job->block.x);
}

static void add_json(const Job *job, const Step *step, double ms) {
    const int *chosen = chosen_by[step - all_steps()];
    json_number("ms_per_token", ms / (double)job->size[0]);
    json_integers("prompt_tokens", prompt->host.i32, prompt->count);
    json_integers("tokens", chosen, tokens->count);
    if (argument("MODEL")) json_of_text(chosen, tokens->count);
}

static Text has_fused_them(const Job *job) {
    (void)job;
    return text("%s",
                argument("WITH") ? "cannot take your kernels: it has fused them into others" : "");
}

// Each token takes the weights through the kernels once, and an input beside each weight.
static Text budget(const Job *job, const Usage *usage) {
    Text traffic = at_most("bytes of global traffic", usage->global_bytes, 3.5 * job->bytes);
    if (traffic.chars[0]) return traffic;
    return at_most("launches", usage->launches, (double)cache->rows * (12 * shape.layers + 4));
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = MEMORY_BOUND,
    .size_form = "N",
    .size_variable = "TOKENS",
    .gpu_size = "256",
    .emulator_size = "12",
    .counted_size = "12",
    .large_sizes = {"70"},
    .max_tested_size = 3,
    .block = "256",
    .parameters = {{"LAYERS", 12, 1, MAX_LAYERS, .tested = {1, 2, 1, 2}, .on_emulator = 2},
                   {"HEADS", 12, 1, MAX_WIDTH / 4, .tested = {2, 3, 1, 2}, .on_emulator = 2},
                   {"HEAD_SIZE", 64, 4, MAX_HEAD_SIZE, .tested = {8, 4, 64, 12}, .on_emulator = 16},
                   {"VOCABULARY", 50257, 1, 1 << 20, .tested = {37, 131, 53, 2},
                    .on_emulator = 101}},
    .own_variable = "MODEL PROMPT WITH",
    .steps =
        {
            {"recompute", LAUNCHER(gpt2_recompute), .needs = WHOLE_WARPS},
            {"kv-cache", LAUNCHER(gpt2_kv_cache), .needs = WHOLE_WARPS},
            {"fused", LAUNCHER(gpt2_fused), WHOLE_WARPS, .cannot = has_fused_them},
            {"graph", LAUNCHER(gpt2_graph), WHOLE_WARPS, .cannot = has_fused_them},
            {"tuned", LAUNCHER(gpt2_tuned), OWN_BLOCK, .cannot = has_fused_them,
             .unpredicted = "its kernels overlap, which the prediction leaves out"},
        },
    .mine = {MINE(gpt2_mine, gpt2_fused), .needs = WHOLE_WARPS},
    .host_steers = true,
    .takes_any_values = true,
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .reference_follows = true,
    .launch = launch,
    .add_json = add_json,
};
