/* bfs and sssp. */
#include "analytics.h"

#include <stdlib.h>

typedef spg_status (*search_fn)(const spg_graph *, const int64_t *, int64_t, spg_tensor **,
                                spg_error *);

static spg_status search_from_sources(session *self, search_fn search)
{
    const word_list *names = &self->given.sources;
    int64_t *sources = calloc(names->count, sizeof *sources);
    spg_status status = sources ? SPG_OK : out_of_memory(&self->error);
    for (int i = 0; i < names->count && status == SPG_OK; i++)
        if ((sources[i] = find_node(self, names->words[i])) < 0)
            status = fail(&self->error, SPG_ERROR_INPUT,
                          "--source: the graph has no node \"%.80s\"; names are case-sensitive",
                          names->words[i]);
    if (status == SPG_OK)
        status = search(self->graph, sources, names->count, &self->values, &self->error);
    free(sources);
    return status;
}

static spg_status summarise(session *self, const char *measure)
{
    const double *distances = spg_tensor_data(self->values);
    const int64_t nodes = spg_graph_node_count(self->graph);
    int64_t reached = 0;
    double farthest = 0;
    for (int64_t node = 0; node < nodes; node++) {
        const double distance = distances[node] < INFINITY ? distances[node] : 0;
        reached += distances[node] < INFINITY;
        farthest = distance > farthest ? distance : farthest;
    }
    say(&self->journal, "reached %s of %s, the farthest at %s %.10g", counted(reached, "").text,
        counted(nodes, "node").text, measure, farthest);
    say_how_it_ran(self);
    if (2 * reached < nodes && !self->given.quiet && !spg_graph_is_symmetric(self->graph))
        say(&self->journal, "paths run only from source to target: is the graph --undirected?");
    return record(&self->journal, "reached", json_integer(reached), &self->error);
}

static spg_status measure_distances(session *self, search_fn search, const char *heading)
{
    const settings *given = &self->given;
    if (given->sources.count == 0)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "%s needs --source NODE",
                    self->command->name);
    TRY(begin_analysis(self, heading));
    TRY(search_from_sources(self, search));
    enter_phase(&self->journal, WRITE);
    TRY(summarise(self, heading));

    spg_tensor *nearness = NULL;
    if (given->top > 0 || is_for_a_terminal(given->output))
        TRY(spg_neg(self->values, &nearness, &self->error));
    const spg_status status = deliver_by_interest(self, self->values, nearness, given->output);
    spg_tensor_release(nearness);
    return status;
}

static spg_status run_bfs(session *self)
{
    skip_weights(&self->given);
    return measure_distances(self, spg_bfs, "depth");
}

static spg_status run_sssp(session *self)
{
    self->given.graph_file.nonnegative = self->given.graph_file.lengths = true;
    return measure_distances(self, spg_sssp, "distance");
}

// clang-format off
static const flag_group SEARCH_FLAGS = {"The search", (const flag[]){
    {"source", WORDS, SETTING(sources), "NODE",
     .help = "start here (required); if repeated, at the nearest"},
    {"top", INTEGER, SETTING(top), "K", "only the K nearest, ascending", 1, 1e18},
    {0}}};

const command BFS = {
    "bfs", "GRAPH", "count the steps from a node to all others",
    "The fewest edges on a path from the source to each node, or inf where there is none.",
    "  spargo bfs links.txt --source 0 -o depths.tsv\n"
    "  spargo bfs friends.csv --undirected --source ann --top 10\n",
    {&SEARCH_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run_bfs};

const command SSSP = {
    "sssp", "GRAPH", "measure the shortest paths from a node",
    "The least sum of weights on a path from the source to each node, or inf where there is none.\n"
    "No weight may be negative, and an unweighted edge has length 1. Of repeated edges the shortest\n"
    "counts, and so does the shorter direction of an undirected edge.",
    "  spargo sssp roads.gr --source 1 -o distances.tsv\n"
    "  spargo sssp routes.csv --undirected --weight-column km --source Oslo --source Rome\n",
    {&SEARCH_FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run_sssp};
// clang-format on
