/* Making room in a graph for the isolated nodes that its features bring. */
#include "io/bounded/job.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/order.h"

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

spg_status spg_spread_graph(const spg_graph *graph, const spg_names *nodes, spg_graph **result,
                            spg_error *error)
{
    if (spg_is_reordered(graph) || nodes->count == graph->nodes->count)
        return spg_graph_with_nodes(graph, nodes, result, error);
    spg_status status;
    const spg_csr old = spg_csr_of(graph->inflow);
    const spg_dtype dtype = spg_index_dtype(old.wide || spg_needs_wide(nodes->count));
    const spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, nodes->count, nodes->count);
    spg_tensor *positions = NULL, *offsets = NULL, *indices = NULL;
    spg_sparse *inflow = NULL;
    SPG_TRY(spg_names_locate(nodes, graph->nodes, &positions, error));
    if (!ascend(spg_elements(positions), old.rows)) {
        status = spg_graph_with_nodes(graph, nodes, result, error);
        goto cleanup;
    }
    SPG_TRY_OR_CLEANUP(spg_empty_vector(dtype, nodes->count + 1, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(dtype, old.entries, &indices, error));
    fill(&old, spg_elements(positions), offsets, indices);
    SPG_TRY_OR_CLEANUP(
        spg_sparse_assemble(&form, offsets, indices, graph->inflow->values, &inflow, error));
    SPG_TRY_OR_CLEANUP(spg_graph_assemble(inflow, nodes, result, error));
    (*result)->undirected = graph->undirected;
cleanup:
    spg_sparse_release(inflow);
    spg_tensor_release(indices);
    spg_tensor_release(offsets);
    spg_tensor_release(positions);
    return status;
}
