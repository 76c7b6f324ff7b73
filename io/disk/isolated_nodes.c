/* Adding to a graph the isolated nodes that only its features have. */
#include "io/disk/job.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/edge_table.h"
#include "graph/model/permutation.h"

static bool ascend(const int64_t *positions, int64_t count)
{
    for (int64_t i = 1; i < count; i++)
        if (positions[i - 1] >= positions[i])
            return false;
    return true;
}

static void fill(const spg_csr *old, const int64_t *positions, spg_tensor *offsets,
                 spg_tensor *indices)
{
    const bool wide = indices->dtype == SPG_INT64;
    const int64_t count = spg_tensor_numel(offsets) - 1;
    void *starts = spg_elements(offsets), *sources = spg_elements(indices);
#pragma omp parallel num_threads(spg_threads_for(old->entries + count))
    {
        /* The new rows before an old one are empty, so they start where it does. */
#pragma omp for nowait
        for (int64_t row = 0; row <= old->rows; row++)
            for (int64_t node = row > 0 ? positions[row - 1] + 1 : 0;
                 node <= (row < old->rows ? positions[row] : count); node++)
                spg_set_index(starts, wide, node, spg_row_start(old, row));
#pragma omp for
        for (int64_t entry = 0; entry < old->entries; entry++)
            spg_set_index(sources, wide, entry, positions[spg_column_at(old, entry)]);
    }
}

/* `spg_move_rows` for ascending positions, which leave the entries in their order. */
static spg_status insert_empty_rows(const spg_sparse *matrix, const void *positions, int64_t count,
                                    spg_sparse **result, spg_error *error)
{
    spg_status status;
    const spg_csr old = spg_csr_of(matrix);
    const spg_dtype dtype = spg_index_dtype(old.wide || spg_needs_wide(count));
    spg_sparse_form form = matrix->form;
    form.shape[0] = form.shape[1] = count;
    spg_tensor *offsets = NULL, *indices = NULL;
    SPG_TRY_OR_CLEANUP(spg_empty_vector(dtype, count + 1, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(dtype, old.entries, &indices, error));
    fill(&old, positions, offsets, indices);
    status = spg_sparse_assemble(&form, offsets, indices, matrix->values, result, error);
cleanup:
    spg_tensor_release(indices);
    spg_tensor_release(offsets);
    return status;
}

spg_status spg_add_isolated_nodes(const spg_graph *graph, const spg_names *nodes,
                                  spg_graph **result, spg_error *error)
{
    if (spg_is_reordered(graph) || nodes->count == graph->nodes->count)
        return spg_graph_with_nodes(graph, nodes, result, error);
    spg_tensor *located;
    SPG_TRY(spg_names_locate(nodes, graph->nodes, &located, error));
    const int64_t *positions = spg_elements(located);
    const bool in_order = ascend(positions, graph->nodes->count) && !graph->columns.events;
    const spg_status status =
        in_order ? spg_graph_transform(graph, insert_empty_rows, positions, nodes, result, error)
                 : spg_graph_with_nodes(graph, nodes, result, error);
    spg_tensor_release(located);
    return status;
}
