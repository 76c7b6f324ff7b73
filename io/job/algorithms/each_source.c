/* PageRank from each of many sources. The result has a row for each source and rank. */
#include "io/job/algorithms/algorithms.h"

#include "graph/names/names.h"

#include <stdlib.h>

/* The result's arrays, each with a row for each source. */
enum {
    NODES,
    RANKS
};

static const char *find_conflict(const spg_settings *given, const spg_pagerank_settings *own)
{
    const spg_pagerank_options usual = SPG_PAGERANK_OPTIONS_INIT;
    if (!given->each_source)
        return own->approximate > 0 ? "--approximate goes with --each-source FILE" : NULL;
    if (given->personalize || given->sources.count > 0)
        return "--each-source sets the restart vectors; leave out --source and --personalize";
    if (given->plot)
        return "--plot draws one ranking, and --each-source makes many; use --source";
    if (own->options.iterations >= 0)
        return "--iterations does not go with --each-source; see --tol and --approximate";
    if (given->top == 0)
        return "--each-source needs --top K, the number of nodes to list for each source";
    if (own->approximate > 0 && (own->options.tolerance != usual.tolerance ||
                                 own->options.max_iterations != usual.max_iterations))
        return "--approximate takes the place of --tol and --max-iterations; give one or the other";
    if (given->output && spg_is_matrix_path(given->output))
        return "--each-source has two names in each row, so --output takes a table, such as .csv";
    return NULL;
}

spg_status spg_check_each_source(spg_job *job)
{
    const char *conflict = find_conflict(&job->given, spg_own_options(job));
    return conflict ? SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT, "%s", conflict) : SPG_OK;
}

/* A row's name is its source's, and its first value is the position of the node. */
static spg_status lay_out_rows(spg_job *job)
{
    spg_result *result = &job->result;
    const spg_names *names = job->shown ? job->shown : spg_graph_nodes(job->graph);
    const int64_t top = spg_tensor_shape(result->arrays[NODES])[1];
    const int64_t rows = spg_makes_a_table(job) ? spg_tensor_numel(result->arrays[NODES]) : 0;
    SPG_TRY(
        spg_names_create((const char *[]){"node", "pagerank"}, 2, &result->columns, &job->error));
    SPG_TRY(spg_empty(SPG_FLOAT64, 2, (int64_t[]){rows, 2}, &result->values, &job->error));
    int64_t *row_sources = calloc(rows + 1, sizeof *row_sources);
    if (!row_sources)
        return spg_out_of_memory(&job->error);
    const int64_t *sources = spg_tensor_data(job->sources),
                  *nodes = spg_tensor_data(result->arrays[NODES]);
    const double *ranks = spg_tensor_data(result->arrays[RANKS]);
    double *cells = spg_tensor_mutable_data(result->values);
    for (int64_t row = 0; row < rows; row++) {
        row_sources[row] = sources[row / top];
        cells[2 * row] = (double)nodes[row];
        cells[2 * row + 1] = ranks[row];
    }
    result->categories = spg_names_retain(names);
    result->key = "source";
    const spg_status status =
        spg_names_pick(names, row_sources, rows, &result->row_names, &job->error);
    free(row_sources);
    return status;
}

spg_status spg_rank_each_source(spg_job *job)
{
    const spg_pagerank_settings *own = spg_own_options(job);
    spg_personalized_options options = SPG_PERSONALIZED_OPTIONS_INIT;
    options.damping = own->options.damping;
    options.tolerance = own->options.tolerance;
    options.max_iterations = own->options.max_iterations;
    options.approximate = own->approximate;
    options.among = job->only;
    spg_convergence convergence;
    const spg_status outcome = spg_personalized_pagerank(
        job->graph, job->sources, job->given.top, &options, &job->result.arrays[NODES],
        &job->result.arrays[RANKS], &convergence, &job->error);
    if (outcome != SPG_OK && outcome != SPG_ERROR_NOT_CONVERGED)
        return outcome;
    spg_report(
        &job->log, "PageRank %s %s, each L1 error at most %.1e", own->approximate > 0 ? "by" : "in",
        own->approximate > 0 ? "local push" : spg_counted(convergence.iterations, "iteration").text,
        convergence.error_bound);
    SPG_TRY(spg_record(&job->log, "error_bound", json_real(convergence.error_bound), &job->error));
    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    SPG_TRY(lay_out_rows(job));
    return outcome;
}
