#include "graph/view/view.h"

#include "graph/model/edge_table.h"

spg_status spg_out_edges(const spg_graph *graph, spg_csr *out, spg_error *error)
{
    const spg_sparse *out_edges = graph->in_edges;
    if (!spg_in_edges_are_out_edges(graph))
        SPG_TRY(spg_cached_out_edges(graph, &out_edges, error));
    *out = spg_csr_of(out_edges);
    return SPG_OK;
}

spg_status spg_out_edges_by_node(const spg_graph *graph, bool lengths, const spg_graph **view,
                                 spg_csr *out, spg_error *error)
{
    SPG_TRY(spg_in_node_order(graph, view, error));
    SPG_TRY(lengths ? spg_view_lengths(*view, view, error) : SPG_OK);
    SPG_TRY(spg_out_edges(*view, out, error));
    out->values = lengths ? out->values : NULL;
    return SPG_OK;
}

double spg_scale_of_weights(const spg_graph *graph)
{
    const spg_csr in = spg_in_edges(graph);
    const int64_t count = in.values ? in.entries : 0;
    double largest = 0;
#pragma omp parallel for num_threads(spg_threads_for(count)) reduction(max : largest)
    for (int64_t entry = 0; entry < count; entry++)
        largest = spg_weight_at(&in, entry) > largest ? spg_weight_at(&in, entry) : largest;
    return isnormal(largest) ? ldexp(1, -ilogb(largest)) : 1;
}

spg_status spg_edges_both_ways(const spg_graph *graph, spg_both_ways *edges, spg_error *error)
{
    edges->in = spg_in_edges(graph);
    SPG_TRY(spg_out_edges(graph, &edges->out, error));
    edges->symmetric = spg_out_edges_at_hand(graph) == graph->in_edges;
    return SPG_OK;
}

spg_status spg_deliver_by_node(spg_status status, const spg_graph *graph, spg_tensor *by_row,
                               spg_tensor **by_node, spg_error *error)
{
    if (status == SPG_OK)
        status = spg_to_node_order(graph, by_row, by_node, error);
    spg_tensor_release(by_row);
    return status;
}

void spg_note_native(const char *job)
{
    const spg_backend chosen = spg_get_backend();
    if (chosen != SPG_BACKEND_AUTO && chosen != SPG_BACKEND_NATIVE)
        spg_note("%s is no product, and ran natively, not on %s", job, spg_backend_name(chosen));
}
