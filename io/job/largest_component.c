/* --largest-component. It comes after all inputs are read, so those may describe the whole graph.
 */
#include "io/job/job.h"

#include <stdlib.h>

static spg_status keep_rows(spg_job *job, spg_tensor **rows)
{
    spg_tensor *kept;
    if (!*rows)
        return SPG_OK;
    if (spg_tensor_dim(*rows) == 0 || spg_size_of(*rows, 0) != spg_graph_node_count(job->graph))
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "an array lacks a row for each node of the whole graph");
    SPG_TRY(spg_index_select(*rows, 0, job->kept, &kept, &job->error));
    spg_tensor_release(*rows);
    *rows = kept;
    return SPG_OK;
}

static spg_status keep_slices(spg_job *job, int dim, spg_sparse **matrix)
{
    spg_sparse *whole = *matrix;
    if (whole)
        SPG_TRY(spg_sparse_index_select(whole, dim, job->kept, matrix, &job->error));
    spg_sparse_release(whole);
    return SPG_OK;
}

static int compare_positions(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* Leaves out the nodes of other components, unless `flag` names the list: it then needs them all.
 */
static spg_status keep_listed(spg_job *job, const char *flag, spg_tensor **list)
{
    spg_tensor *moved;
    spg_name_buffer buffer;
    if (!*list)
        return SPG_OK;
    SPG_TRY(spg_empty_like(*list, SPG_INT64, &moved, &job->error));
    const int64_t *nodes = spg_elements(*list), *kept = spg_elements(job->kept);
    int64_t *positions = spg_elements(moved), count = 0, outsider = -1;
    for (int64_t i = 0; i < spg_tensor_numel(moved); i++) {
        const int64_t *found =
            bsearch(&nodes[i], kept, spg_tensor_numel(job->kept), sizeof *kept, compare_positions);
        if (found)
            positions[count++] = found - kept;
        outsider = found ? outsider : nodes[i];
    }
    spg_tensor_release(*list);
    *list = NULL;
    const spg_status status =
        flag && outsider >= 0
            ? SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                       "%s: \"%.80s\" is outside the largest component; choose another node, or "
                       "leave out --largest-component",
                       flag, spg_names_at(spg_shown_nodes(job), outsider, &buffer))
            : spg_slice(moved, 0, 0, count, 1, list, &job->error);
    spg_tensor_release(moved);
    return status;
}

static spg_status keep_node_data(spg_job *job)
{
    spg_names *shown = job->shown;
    SPG_TRY(keep_rows(job, &job->features));
    SPG_TRY(keep_rows(job, &job->labels.all));
    SPG_TRY(keep_rows(job, &job->restart));
    SPG_TRY(keep_listed(job,
                        job->given.each_source ? NULL
                        : job->given.pairs     ? "--pairs"
                                               : "--source",
                        &job->sources));
    SPG_TRY(keep_listed(job, job->given.pairs ? "--pairs" : "--target", &job->targets));
    SPG_TRY(keep_listed(job, NULL, &job->only));
    for (int part = 0; part < SPG_PART_COUNT; part++)
        SPG_TRY(keep_listed(job, NULL, &job->labels.parts[part]));
    SPG_TRY(keep_slices(job, 0, &job->sparse));
    SPG_TRY(keep_slices(job, 1, &job->queries));
    if (shown)
        SPG_TRY(spg_names_pick(shown, spg_elements(job->kept), spg_tensor_numel(job->kept),
                               &job->shown, &job->error));
    spg_names_release(shown);
    return SPG_OK;
}

spg_status spg_keep_largest_component(spg_job *job)
{
    spg_graph *part;
    if (!job->given.largest_component)
        return SPG_OK;
    if (job->typed.paths || !job->graph)
        return SPG_FAIL(
            &job->error, SPG_ERROR_ARGUMENT,
            "--largest-component needs one graph, and not a path or a rectangular matrix");
    SPG_TRY(spg_read_splits(job));
    SPG_TRY(spg_largest_component(job->graph, &job->kept, &job->error));
    if (spg_tensor_numel(job->kept) == spg_graph_node_count(job->graph))
        return SPG_OK;
    SPG_TRY(keep_node_data(job));
    SPG_TRY(spg_subgraph(job->graph, job->kept, &part, &job->error));
    spg_graph_release(job->graph);
    job->graph = part;
    spg_report(&job->log, "kept the largest component: %s, %s",
               spg_counted(spg_graph_node_count(part), "node").text,
               spg_counted(spg_graph_edge_count(part), "edge").text);
    return SPG_OK;
}
