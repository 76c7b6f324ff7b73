#include "session.h"

#include <string.h>
#include <unistd.h>

#define KINDS "kronecker|communities|grid|features"

enum {
    KRONECKER,
    PLANTED,
    GRID,
    FEATURES
};

static int64_t or_default(int64_t given, int64_t fallback)
{
    return given > 0 ? given : fallback;
}

static spg_status make_features(session *self)
{
    const settings *given = &self->given;
    const int64_t shape[] = {given->generate.nodes, or_default(given->generate.columns, 16)};
    TRY(check_result_path(self, given->output));
    TRY(spg_randn(given->dtype ? given->dtype : SPG_FLOAT32, 2, shape, given->generate.seed,
                  &self->values, &self->error));
    say(&self->journal, "normal features: %s, %s", counted(shape[0], "row").text,
        counted(shape[1], "column").text);
    if (given->output && spg_format_of_path(given->output) == SPG_FORMAT_MATRIX_MARKET)
        return spg_write_tensor(given->output, self->values, NULL, &self->error);
    return deliver(self, self->values, given->output);
}

static spg_status make_graph(session *self, int kind)
{
    const settings *given = &self->given;
    const int64_t degree = given->generate.degree, rows = given->generate.rows;
    const uint64_t seed = (uint64_t)given->generate.seed;
    if (kind == KRONECKER)
        return spg_generate_kronecker((int)given->generate.scale, degree, seed, &self->graph,
                                      &self->error);
    if (kind == PLANTED)
        return spg_generate_communities(given->generate.nodes, given->generate.community_size,
                                        degree, given->generate.mixing, seed, &self->graph,
                                        &self->error);
    return spg_generate_grid(rows, or_default(given->generate.columns, rows), &self->graph,
                             &self->error);
}

static spg_status run(session *self)
{
    const char *name = self->given.operands[0],
               *path = self->given.output ? self->given.output : "-";
    const int kind = find_choice(KINDS, name, strlen(name));
    if (kind < 0)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "the kind is one of %s, not \"%s\"", KINDS,
                    name);
    enter_phase(&self->journal, COMPUTE);
    if (kind == FEATURES)
        return make_features(self);
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
        return fail(&self->error, SPG_ERROR_ARGUMENT,
                    "give the graph a place to go, with -o FILE or a pipe");
    TRY(spg_check_graph_path(path, &self->error));
    TRY(make_graph(self, kind));
    say(&self->journal, "%s: %s, %s", name, counted(spg_graph_node_count(self->graph), "node").text,
        counted(spg_graph_edge_count(self->graph), "edge").text);
    enter_phase(&self->journal, WRITE);
    if (spg_format_of_path(path) == SPG_FORMAT_MATRIX_MARKET) { /* numbered from 1, with no list */
        TRY(spg_graph_adjacency(self->graph, &self->sparse, &self->error));
        TRY(spg_write_sparse(path, self->sparse, NULL, &self->error));
    } else {
        TRY(spg_write_graph(path, self->graph, NULL, &self->error));
    }
    say(&self->journal, "wrote %s", strcmp(path, "-") == 0 ? "an edge list" : path);
    return SPG_OK;
}

// clang-format off
static const flag_group FLAGS = {"Generating", (const flag[]){
    {"output", TEXT, SETTING(output), "FILE", .help = ".txt, .csv, .mtx, .spg, .npy and so on"},
    {"seed", INTEGER, SETTING(generate.seed), "N", "the same seed gives the same file (0)", 0, 9e18},
    {"scale", INTEGER, SETTING(generate.scale), "S", "kronecker: 2^S nodes (16)", 0, 40},
    {"degree", INTEGER, SETTING(generate.degree), "D", "edges drawn for each node (16)", 1, 1e18},
    {"nodes", INTEGER, SETTING(generate.nodes), "N", "communities and features (65536)", 1, 1e18},
    {"community-size", INTEGER, SETTING(generate.community_size), "N", "nodes in each (2000)", 1, 1e18},
    {"mixing", REAL, SETTING(generate.mixing), "P", "the share of edges to anywhere (0.1)", 0, 1},
    {"rows", INTEGER, SETTING(generate.rows), "N", "of the grid (256)", 1, 1e18},
    {"columns", INTEGER, SETTING(generate.columns), "N", "of the grid (as rows), or features (16)", 1, 1e18},
    {"dtype", CHOICE, SETTING(dtype), "float32|float64", "of the features", .lowest = SPG_FLOAT32},
    {0}}};

const command GENERATE = {
    "generate", "KIND", "make a test graph or features",
    "Seeded test data, the same at every thread count. Nodes count from 0 (.mtx: 1).\n\n"
    "  kronecker     directed, with a few hubs and many small nodes; ids shuffled\n"
    "  communities   directed, with most edges inside groups; ids shuffled\n"
    "  grid          an undirected lattice\n"
    "  features      standard normal numbers, a row for each node",
    "  spargo generate kronecker --scale 20 -o kronecker.mtx\n"
    "  spargo generate features --nodes 1048576 --columns 64 -o x.npy\n",
    {&FLAGS, &RUN_FLAGS}, run};
// clang-format on
