/* --plot, and the pictures on a terminal. */
#include "io/job/job.h"

/* Without its folders, which a picture's readers need not learn. */
static const char *input_name(const spg_job *job)
{
    const char *path = job->given.operands[0], *slash = strrchr(path, '/');
    return strcmp(path, "-") == 0 ? "standard input" : slash ? slash + 1 : path;
}

static spg_status keep_nonzeros(spg_job *job)
{
    if (spg_tensor_dim(job->result.values) != 2)
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT, "%s has %s, and only a matrix can be drawn",
                        job->given.operands[0],
                        spg_counted(spg_tensor_dim(job->result.values), "dim").text);
    return spg_sparse_from_dense(job->result.values, NULL, &job->sparse, &job->error);
}

spg_status spg_draw_structure(spg_job *job, const char *path, bool stored_order)
{
    spg_plot_options options = SPG_PLOT_OPTIONS_INIT;
    options.title = input_name(job);
    options.stored_order = stored_order;
    if (!job->graph && !job->sparse)
        SPG_TRY(keep_nonzeros(job));
    SPG_TRY(job->graph ? spg_plot_graph(path, job->graph, &options, &job->error)
                       : spg_plot_matrix(path, job->sparse, &options, &job->error));
    spg_report(&job->log, "drew %s", strcmp(path, "-") == 0 ? "its structure" : path);
    return SPG_OK;
}

spg_status spg_draw_result(spg_job *job)
{
    const spg_settings *given = &job->given;
    char title[512];
    snprintf(title, sizeof title, "%s of %s", job->algorithm->measure, input_name(job));
    spg_plot_options options = SPG_PLOT_OPTIONS_INIT;
    options.title = title;
    options.top = given->top > 0 ? given->top : options.top;
    spg_table *table;
    SPG_TRY(spg_select_rows(job, job->result.values, given->top));
    SPG_TRY(spg_tabulate(job, job->result.values, &table));
    const spg_status status = spg_plot_ranking(given->plot, table, &options, &job->error);
    spg_table_release(table);
    spg_report(&job->log, "drew %s", given->plot);
    return status;
}
