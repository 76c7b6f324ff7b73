/* Distances from some nodes to all others. */
#include "io/job/algorithms/algorithms.h"

static spg_status summarise(spg_job *job)
{
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    const double *distances = spg_tensor_data(job->result.values);
    const int64_t nodes = spg_graph_node_count(job->graph);
    int64_t reached = 0;
    double farthest = 0;
    for (int64_t node = 0; node < nodes; node++) {
        const double distance = distances[node] < INFINITY ? distances[node] : 0;
        reached += distances[node] < INFINITY;
        farthest = distance > farthest ? distance : farthest;
    }
    spg_report(&job->log, "reached %s of %s, the farthest at %s %.10g",
               spg_counted(reached, "").text, spg_counted(nodes, "node").text,
               job->algorithm->column, farthest);
    if (2 * reached < nodes && !job->given.quiet && !spg_graph_is_symmetric(job->graph))
        spg_report(&job->log, "paths run only from source to target: is the graph --undirected?");
    if (job->given.top > 0 || job->show) /* the nearest come first */
        SPG_TRY(spg_neg(job->result.values, &job->result.interest, &job->error));
    return spg_record(&job->log, "reached", json_integer(reached), &job->error);
}

static spg_status run_bfs(spg_job *job)
{
    SPG_TRY(spg_bfs(job->graph, spg_tensor_data(job->sources), spg_tensor_numel(job->sources),
                    &job->result.values, &job->error));
    return summarise(job);
}

static spg_status run_sssp(spg_job *job)
{
    SPG_TRY(spg_sssp(job->graph, spg_tensor_data(job->sources), spg_tensor_numel(job->sources),
                     &job->result.values, &job->error));
    return summarise(job);
}

// clang-format off
static const spg_option_group SEARCH = {"The search", (const spg_option[]){
    {"source", SPG_WORDS, SPG_SETTING(sources), "NODE", .help = "start here; of several, at the nearest"},
    {"top", SPG_INTEGER, SPG_SETTING(top), "K", "only the K nearest, ascending", 1, SPG_UNBOUNDED},
    {0}}};

const spg_algorithm SPG_PATH_ALGORITHMS[] = {
    {"bfs", "count the steps from a node to all others",
     "The fewest edges on a path from the source to each node, or inf where there is none.",
     "  spargo bfs links.txt --source 0 -o depths.tsv\n"
     "  spargo bfs friends.csv --undirected --source ann --top 10\n",
     run_bfs, {&SEARCH}, .required = "source", .weights = SPG_WEIGHTS_IGNORED, .column = "depth",
     .is_ranked = true},
    {"sssp", "measure the shortest paths from a node",
     "The least sum of weights on a path from the source to each node, or inf where there is none.\n"
     "No weight may be negative, and an unweighted edge has length 1. Of repeated edges the shortest\n"
     "counts, and so does the shorter direction of an undirected edge.",
     "  spargo sssp roads.gr --source 1 -o distances.tsv\n"
     "  spargo sssp routes.csv --undirected --weight-column km --source Oslo --source Rome\n",
     run_sssp, {&SEARCH}, .required = "source", .weights = SPG_WEIGHTS_LENGTHS, .column = "distance",
     .is_ranked = true},
    {0}};
// clang-format on
