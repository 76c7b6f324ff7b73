#include "analytics.h"

static spg_status summarise(session *self, int64_t triangles)
{
    const double *coefficients = spg_tensor_data(self->values);
    const int64_t nodes = spg_graph_node_count(self->graph);
    double sum = 0;
    for (int64_t node = 0; node < nodes; node++)
        sum += coefficients[node];
    const double mean = nodes > 0 ? sum / (double)nodes : 0;
    say(&self->journal, "%s, mean coefficient %.6g", counted(triangles, "triangle").text, mean);
    say_how_it_ran(self);
    TRY(record(&self->journal, "triangles", json_integer(triangles), &self->error));
    return record(&self->journal, "mean_coefficient", json_real(mean), &self->error);
}

static spg_status run(session *self)
{
    int64_t triangles;
    self->ranked = true;
    skip_weights(&self->given);
    TRY(begin_analysis(self, "coefficient"));
    TRY(spg_clustering_coefficient(self->graph, &self->values, &triangles, &self->error));
    enter_phase(&self->journal, WRITE);
    TRY(summarise(self, triangles));
    return deliver(self, self->values, self->given.output);
}

// clang-format off
static const flag_group FLAGS = {"Clustering", (const flag[]){
    {"top", INTEGER, SETTING(top), "K", "only the K highest, descending", 1, 1e18},
    {0}}};

const command CLUSTERING_COEFFICIENT = {
    "clustering-coefficient", "GRAPH", "measure local clustering, and count triangles",
    "The share of the possible edges between each node's neighbours that exist. Without\n"
    "--undirected, two neighbours need an edge each way to count in full. Weights are ignored.",
    "  spargo clustering-coefficient friends.csv --undirected --top 10\n"
    "  spargo clustering-coefficient links.txt -o clustering.tsv --stats stats.json\n",
    {&FLAGS, &RESULT_FLAGS, &GRAPH_FLAGS, &TEXT_FLAGS, &RUN_FLAGS}, run};
// clang-format on
