#include "commands.h"

#include <string.h>
#include <unistd.h>

#define KINDS "kronecker|communities|grid|features"

enum {
    KRONECKER,
    PLANTED,
    GRID,
    FEATURES
};

typedef struct generate_settings {
    int64_t seed, scale, degree, nodes, community_size, rows, columns;
    double mixing;
} generate_settings;

static int64_t or_default(int64_t given, int64_t fallback)
{
    return given > 0 ? given : fallback;
}

static spg_status make_features(spg_job *job)
{
    const spg_settings *given = &job->given;
    const generate_settings *own = spg_own_options(job);
    const int64_t shape[] = {own->nodes, or_default(own->columns, 16)};
    SPG_TRY(spg_check_result_paths(job));
    SPG_TRY(spg_randn(given->feature_file.dtype ? given->feature_file.dtype : SPG_FLOAT32, 2, shape,
                      own->seed, &job->result.values, &job->error));
    spg_report(&job->log, "normal features: %s, %s", spg_counted(shape[0], "row").text,
               spg_counted(shape[1], "column").text);
    if (given->output && spg_format_of_path(given->output) == SPG_FORMAT_MATRIX_MARKET)
        return spg_write_tensor(given->output, job->result.values, NULL, &job->error);
    return spg_deliver_rows(job, job->result.values, given->output);
}

static spg_status make_graph(spg_job *job, int kind)
{
    const generate_settings *own = spg_own_options(job);
    const int64_t degree = own->degree, rows = own->rows;
    const uint64_t seed = (uint64_t)own->seed;
    if (kind == KRONECKER)
        return spg_generate_kronecker((int)own->scale, degree, seed, &job->graph, &job->error);
    if (kind == PLANTED)
        return spg_generate_communities(own->nodes, own->community_size, degree, own->mixing, seed,
                                        &job->graph, &job->error);
    return spg_generate_grid(rows, or_default(own->columns, rows), &job->graph, &job->error);
}

static spg_status run(spg_job *job)
{
    const char *name = job->given.operands[0], *path = job->given.output ? job->given.output : "-";
    const int kind = spg_find_choice(KINDS, name, strlen(name));
    if (kind < 0)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT, "the kind is one of %s, not \"%s\"", KINDS,
                        name);
    spg_enter_phase(&job->log, SPG_PHASE_COMPUTE);
    if (kind == FEATURES)
        return make_features(job);
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "give the graph a place to go, with -o FILE or a pipe");
    SPG_TRY(spg_check_graph_path(path, &job->error));
    SPG_TRY(make_graph(job, kind));
    spg_report(&job->log, "%s: %s, %s", name,
               spg_counted(spg_graph_node_count(job->graph), "node").text,
               spg_counted(spg_graph_edge_count(job->graph), "edge").text);
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    if (spg_format_of_path(path) ==
        SPG_FORMAT_MATRIX_MARKET) { /* its own numbering serves, so it needs no list of names */
        SPG_TRY(spg_graph_adjacency(job->graph, &job->sparse, &job->error));
        SPG_TRY(spg_write_sparse(path, job->sparse, NULL, &job->error));
    } else {
        SPG_TRY(spg_write_graph(path, job->graph, NULL, &job->error));
    }
    spg_report(&job->log, "wrote %s", strcmp(path, "-") == 0 ? "an edge list" : path);
    return SPG_OK;
}

// clang-format off
static const spg_option_group OPTIONS = {"Generating", (const spg_option[]){
    {"output", SPG_TEXT, SPG_SETTING(output), "FILE", .help = ".txt, .csv, .mtx, .spg, .npy and so on"},
    {"seed", SPG_INTEGER, SPG_OWN(generate_settings, seed), "N", "the same seed gives the same file", 0, 9e18},
    {"scale", SPG_INTEGER, SPG_OWN(generate_settings, scale), "S", "kronecker: 2^S nodes", 0, 40},
    {"degree", SPG_INTEGER, SPG_OWN(generate_settings, degree), "D", "edges drawn for each node", 1, 1e18},
    {"nodes", SPG_INTEGER, SPG_OWN(generate_settings, nodes), "N", "communities and features", 1, 1e18},
    {"community-size", SPG_INTEGER, SPG_OWN(generate_settings, community_size), "N", "nodes in each", 1, 1e18},
    {"mixing", SPG_REAL, SPG_OWN(generate_settings, mixing), "P", "the share of edges to anywhere", 0, 1},
    {"rows", SPG_INTEGER, SPG_OWN(generate_settings, rows), "N", "of the grid", 1, 1e18},
    {"columns", SPG_INTEGER, SPG_OWN(generate_settings, columns), "N", "of the grid (as rows), or of the features (16)", 1, 1e18},
    {"dtype", SPG_CHOICE, SPG_SETTING(feature_file.dtype), "float32|float64", "of the features", .lowest = SPG_FLOAT32},
    {0}}};

const spg_algorithm GENERATE = {
    "generate", "make a test graph or features",
    "Seeded test data, the same at every thread count. Nodes count from 0 (.mtx: 1).\n\n"
    "  kronecker     directed, with a few hubs and many small nodes; ids shuffled\n"
    "  communities   directed, with most edges inside groups; ids shuffled\n"
    "  grid          an undirected lattice\n"
    "  features      standard normal numbers, a row for each node",
    "  spargo generate kronecker --scale 20 -o kronecker.mtx\n"
    "  spargo generate features --nodes 1048576 --columns 64 -o x.npy\n",
    run, {&OPTIONS, &SPG_RUN_OPTIONS},
    SPG_DEFAULTS(generate_settings, {.scale = 16, .degree = 16, .nodes = 65536,
                                     .community_size = 2000, .rows = 256, .mixing = 0.1}),
    .operands = "KIND"};
// clang-format on
