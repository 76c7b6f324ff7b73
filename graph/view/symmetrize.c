#include "graph/view/symmetrize.h"

#include "core/error.h"
#include "graph/model/edge_list.h"

spg_status spg_symmetrized_graph(const spg_graph *graph, const int64_t *positions, bool weighted,
                                 spg_sparse **result, spg_error *error)
{
    spg_sparse *edges = NULL;
    if (weighted)
        edges = spg_sparse_retain(graph->in_edges);
    else
        SPG_TRY(spg_pattern_of(graph->in_edges, &edges, error));
    if (graph->undirected && !positions) {
        *result = edges;
        return SPG_OK;
    }
    const spg_status status = spg_rebuild_matrix(edges, positions, graph->nodes->count,
                                                 !graph->undirected, SPG_MERGE_SUM, result, error);
    spg_sparse_release(edges);
    return status;
}
