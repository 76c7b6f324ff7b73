/* Measures of each node's place in the graph. */
#include "io/job/algorithms/algorithms.h"

static spg_status run_degree(spg_job *job)
{
    static const char *const HEADINGS[] = {"in", "out", "in_weight",
                                           "out_weight"}; /* as spg_degree */
    const int count = spg_graph_is_weighted(job->graph) ? 4 : 2;
    spg_tensor *degrees[SPG_COUNT_OF(HEADINGS)] = {NULL};
    spg_status status = spg_names_create(HEADINGS, count, &job->result.columns, &job->error);
    for (int kind = 0; kind < count && status == SPG_OK; kind++)
        status = spg_graph_degree(job->graph, kind, &degrees[kind], &job->error);
    if (status == SPG_OK)
        status = spg_stack((const spg_tensor *const *)degrees, count, 1, &job->result.values,
                           &job->error);
    for (int kind = 0; kind < count; kind++)
        spg_tensor_release(degrees[kind]);
    return status;
}

static spg_status run_cores(spg_job *job)
{
    SPG_TRY(spg_cores(job->graph, &job->result.values, &job->error));
    const int64_t *cores = spg_tensor_data(job->result.values);
    int64_t deepest = 0, count = 0;
    for (int64_t node = 0; node < spg_graph_node_count(job->graph); node++) {
        count = cores[node] > deepest ? 1 : count + (cores[node] == deepest);
        deepest = spg_max_i64(deepest, cores[node]);
    }
    spg_report(&job->log, "the innermost is the %" PRId64 "-core, of %s", deepest,
               spg_counted(count, "node").text);
    return spg_record(&job->log, "degeneracy", json_integer(deepest), &job->error);
}

static spg_status run_clustering(spg_job *job)
{
    int64_t triangles;
    SPG_TRY(spg_clustering_coefficient(job->graph, &job->result.values, &triangles, &job->error));
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    const double *coefficients = spg_tensor_data(job->result.values);
    const int64_t nodes = spg_graph_node_count(job->graph);
    double sum = 0;
    for (int64_t node = 0; node < nodes; node++)
        sum += coefficients[node];
    const double mean = nodes > 0 ? sum / (double)nodes : 0;
    spg_report(&job->log, "%s, mean coefficient %.6g", spg_counted(triangles, "triangle").text,
               mean);
    SPG_TRY(spg_record(&job->log, "triangles", json_integer(triangles), &job->error));
    return spg_record(&job->log, "mean_coefficient", json_real(mean), &job->error);
}

// clang-format off
const spg_algorithm SPG_STRUCTURE_ALGORITHMS[] = {
    {"clustering-coefficient", "measure local clustering, and count triangles",
     "The share of the possible edges between each node's neighbours that exist. Without\n"
     "--undirected, two neighbours need an edge each way to count in full. Weights are ignored.",
     "  spargo clustering-coefficient friends.csv --undirected --top 10\n"
     "  spargo clustering-coefficient links.txt -o clustering.tsv --stats stats.json\n",
     run_clustering, {&SPG_TOP_OPTIONS}, .weights = SPG_WEIGHTS_IGNORED, .column = "coefficient",
     .is_ranked = true},
    {"cores", "find how deep in the network each node lies",
     "The largest k for which a node is in a part of the graph whose nodes all have k neighbours there.\n"
     "Directions, weights, repeats and self-loops play no part.",
     "  spargo cores friends.csv --top 10\n"
     "  spargo cores links.txt -o cores.csv\n",
     run_cores, {&SPG_TOP_OPTIONS}, .weights = SPG_WEIGHTS_IGNORED, .column = "core", .is_ranked = true,
     .returns = "An int64 vector in node order."},
    {"degree", "count each node's edges",
     "The edges into and out of each node, and for a weighted graph the sums of their weights.",
     "  spargo degree links.txt --top 10\n"
     "  spargo degree trade.csv --weight-column tonnes -o degrees.csv\n",
     run_degree, {&SPG_TOP_OPTIONS}, .is_ranked = true,
     .returns = "A matrix whose columns are in and out, and if weighted in_weight and out_weight."},
    {0}};
// clang-format on
