// The test driver of potential: the problem, its references and its steps.
#include "map.h"
#include "sums.h"

#include <math.h>
#include <stdlib.h>

typedef void Launcher(const float4 *atoms, int n, Grid grid, float *potential, void *scratch,
                      int block);

static Buffer *atoms, *potential, *scratch;
static Molecule molecule;
static const char *molecule_file;
static Volume map;
static Grid grid;

static void load(Job *job, const char *path) {
    if (!molecule_file) molecule = pqr_read(path);
    molecule_file = path;
    job->size[0] = molecule.count;
}

// A term is off by at most 16 roundings, and n additions by about sqrt(n), of the terms' sizes.
static double tolerance(const Job *job, size_t index) {
    return (16.0 + 2.0 * sqrt((double)job->size[0])) * ROUNDOFF * size_of_terms(index);
}

static void prepare(Job *job) {
    size_t n = job->size[0];
    atoms = job_input(job, "atoms", FLOAT32, n, 4);
    scratch = job_scratch(job, "scratch", INT32, 4 * n + MOST_BINS + 1);
    if (!molecule_file) {
        free(molecule.atoms);
        molecule = make_molecule(n, &job->random);
    }
    if (job->parameters[0] == 0) job->parameters[0] = usual_points(&molecule, job->emulated);
    map = grid_around(&molecule, job->parameters[0]);
    grid = (Grid){(int)map.counts[0], (int)map.counts[1], (int)map.counts[2], (float)map.spacing};
    potential = job_output(job, "potential", FLOAT32, map.counts[2] * map.counts[1], map.counts[0]);
    potential->tolerance.at = tolerance;
    sample_rows(potential, 10.0 * (double)n * grid.nx);

    double charge = 0.0;
    for (size_t i = 0; i < n; i++) {
        for (int axis = 0; axis < 3; axis++) {
            atoms->host.f32[4 * i + axis] =
                (float)(molecule.atoms[i].position[axis] - map.origin[axis]);
        }
        atoms->host.f32[4 * i + 3] = (float)molecule.atoms[i].charge;
        charge += molecule.atoms[i].charge;
    }
    charge = round(charge * 1e6) / 1e6 + 0.0; // Adding 0 turns -0 into 0.
    job->title = text("%s atoms of charge %+.4g", grouped(n).chars, charge);
    if (molecule_file) append(&job->title, " in %s", molecule_file);
    if (molecule.models > 1) append(&job->title, " (the first of %zu models)", molecule.models);
    append(&job->title, ", at %dx%dx%d points %.3g Å apart", grid.nx, grid.ny, grid.nz,
           map.spacing);
    job->facts[0] = (Fact){"atoms", (double)n};
    job->facts[1] = (Fact){"charge", charge};
    job->facts[2] = (Fact){"spacing", map.spacing};
    job->facts[3] = (Fact){"models", (double)molecule.models};
    job->work = (double)n * (double)potential->count;
    job->flops = 6.0 * job->work; // A difference, two multiply-adds and an inverse root.
    job->bytes = sizeof(float) * (double)(atoms->count + potential->count);
}

static void reference(Job *job) {
    (void)job;
    sum_directly(atoms, grid, potential);
}

static void cutoff_reference(Job *job) {
    (void)job;
    sum_within_cutoff(atoms, grid, potential);
}

static void launch(const Job *job, AnyLauncher launcher) {
    ((Launcher *)launcher)(atoms->device, (int)job->size[0], grid, potential->device,
                           scratch->device, job->block.x);
}

static void remark(const Job *job, Text *lines) {
    if (!job->step->reference) return;
    append(lines, "cutoff differs from the direct sum by %s%% (root mean square).\n",
           rounded(100 * distance_from_direct(potential)).chars);
}

static void save(Job *job, const char *path) {
    (void)job;
    map.values = potential->got.f32;
    map_write(path, &map);
}

static Text budget(const Job *job, const Usage *usage) {
    (void)job;
    Text objection = at_most("busy threads", usage->threads, (double)potential->count / 3);
    if (objection.chars[0]) return objection;
    return at_most("sectors", usage->sectors, usage->least_sectors + (double)potential->count / 4);
}

const Exercise exercise = {
    .topic = TOPIC,
    .bound = RSQRT_BOUND,
    .unit = "Gpairs/s",
    .size_form = "N",
    .gpu_size = "2048",
    .emulator_size = "256",
    .counted_size = "6",
    .max_elements = 1 << 28,
    .max_tested_size = 300,
    .block = "128",
    .parameters = {{"POINTS", .least = 2, .most = 512, .tested = {9, 2, 12, 5}}},
    .steps =
        {
            {"scatter", .launcher = LAUNCHER(potential_scatter)},
            {"gather", .launcher = LAUNCHER(potential_gather)},
            {"cached", .launcher = LAUNCHER(potential_cached)},
            {"coarsened", .launcher = LAUNCHER(potential_coarsened)},
            {"coalesced", .launcher = LAUNCHER(potential_coalesced)},
            {"cutoff", .launcher = LAUNCHER(potential_cutoff), .reference = cutoff_reference,
             .note = "only atoms within 12 Å, faded, and checked against that sum"},
        },
    .mine = {MINE(potential_mine, potential_coalesced)},
    .budget = budget,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
    .load = load,
    .picture = "png",
    .vet_output = map_vet_output,
    .save = save,
    .remark = remark,
};
