#include "graph/view/view.h"

spg_status spg_out_edges(const spg_graph *graph, spg_csr *out, spg_error *error)
{
    const spg_sparse *out_edges = graph->in_edges;
    if (!spg_in_edges_are_out_edges(graph))
        SPG_TRY(spg_cached_out_edges(graph, &out_edges, error));
    *out = spg_csr_of(out_edges);
    return SPG_OK;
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
