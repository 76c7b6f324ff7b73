#include "graph/view/symmetrize.h"

#include "core/error.h"
#include "core/scan.h"
#include "graph/model/edge_list.h"
#include "graph/view/view.h"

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

typedef struct simple_rows {
    spg_both_ways edges;
    int64_t *starts;
    const spg_tensor *indices; /* NULL while the rows are counted */
} simple_rows;

static double list_neighbours(spg_csr in, spg_row_range rows, void *state)
{
    const simple_rows *self = state;
    void *indices = self->indices ? spg_elements(self->indices) : NULL;
    const bool wide = self->indices && self->indices->dtype == SPG_INT64;
    (void)in;
    for (int64_t u = rows.begin; u < rows.end; u++) {
        int64_t next = self->starts[u];
        SPG_FOR_SIMPLE_NEIGHBOURS (v, &self->edges, u) {
            if (indices)
                spg_set_index(indices, wide, next, v.row);
            next++;
        }
        self->starts[u] = indices ? self->starts[u] : next;
    }
    return 0;
}

spg_status spg_simple_graph(const spg_graph *graph, spg_sparse **result, spg_error *error)
{
    spg_status status;
    simple_rows self = {0};
    const int64_t nodes = graph->nodes->count;
    const spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, nodes, nodes);
    spg_tensor *starts, *offsets = NULL, *indices = NULL, *ones = NULL;
    SPG_TRY(spg_edges_both_ways(graph, &self.edges, error));
    SPG_TRY(spg_zeros(SPG_INT64, 1, &(int64_t){nodes + 1}, &starts, error));
    self.starts = spg_elements(starts);
    SPG_TRY_OR_CLEANUP(
        spg_for_rows(self.edges.in, list_neighbours, &self, (spg_row_loop){0}, error));
    const int64_t entries = spg_exclusive_scan(self.starts, nodes + 1);
    const spg_dtype width = spg_index_dtype(self.edges.in.wide || spg_needs_wide(entries));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(width, entries, &indices, error));
    self.indices = indices;
    SPG_TRY_OR_CLEANUP(
        spg_for_rows(self.edges.in, list_neighbours, &self, (spg_row_loop){0}, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(starts, width, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_pattern_values(SPG_FLOAT64, entries, &ones, error));
    status = spg_sparse_assemble(&form, offsets, indices, ones, result, error);
cleanup:
    spg_tensor_release(starts);
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(ones);
    return status;
}
