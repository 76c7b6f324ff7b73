#include "graph/view/symmetrize.h"

#include "core/error.h"
#include "graph/model/edge_list.h"

static spg_status pattern_of(const spg_sparse *matrix, spg_sparse **result, spg_error *error)
{
    spg_tensor *ones;
    SPG_TRY(spg_pattern_values(SPG_FLOAT64, spg_sparse_nnz(matrix), &ones, error));
    const spg_status status =
        spg_sparse_assemble(&matrix->form, matrix->offsets, matrix->indices, ones, result, error);
    spg_tensor_release(ones);
    return status;
}

static spg_status rebuild(const spg_sparse *matrix, const int64_t *positions, bool mirrored,
                          spg_sparse **result, spg_error *error)
{
    spg_status status;
    const int64_t nodes = matrix->form.shape[0];
    spg_edge_list edges = {0};
    SPG_TRY_OR_CLEANUP(spg_edge_list_add_matrix(&edges, matrix, spg_needs_wide(nodes), error));
    if (positions)
        spg_edge_list_map(&edges, positions, positions);
    const spg_entries entries = {.runs = edges.runs,
                                 .run_count = edges.run_count,
                                 .rows = nodes,
                                 .columns = nodes,
                                 .dtype = SPG_FLOAT64,
                                 .pattern = !edges.weighted,
                                 .mirrored = mirrored};
    status = spg_compress(&entries, SPG_MERGE_SUM, result, NULL, error);
cleanup:
    spg_edge_list_clear(&edges);
    return status;
}

spg_status spg_symmetrized_graph(const spg_graph *graph, const int64_t *positions, bool weighted,
                                 spg_sparse **result, spg_error *error)
{
    spg_sparse *edges = NULL;
    if (weighted)
        edges = spg_sparse_retain(graph->in_edges);
    else
        SPG_TRY(pattern_of(graph->in_edges, &edges, error));
    if (graph->undirected && !positions) {
        *result = edges;
        return SPG_OK;
    }
    const spg_status status = rebuild(edges, positions, !graph->undirected, result, error);
    spg_sparse_release(edges);
    return status;
}
