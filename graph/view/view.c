#include "graph/view/view.h"

spg_status spg_out_edges(const spg_graph *graph, spg_csr *out, spg_error *error)
{
    const spg_sparse *out_edges = graph->in_edges;
    if (!spg_in_edges_are_out_edges(graph))
        SPG_TRY(spg_cached_out_edges(graph, &out_edges, error));
    *out = spg_csr_of(out_edges);
    return SPG_OK;
}

spg_status spg_require_sources(const spg_graph *graph, const int64_t *sources, int64_t count,
                               spg_error *error)
{
    if (count < 1 || !sources)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "at least one source is needed");
    for (int64_t i = 0; i < count; i++)
        if (sources[i] < 0 || sources[i] >= graph->nodes->count)
            return SPG_FAIL(error, SPG_ERROR_INDEX,
                            "the source %" PRId64 " is not among the graph's %" PRId64 " nodes",
                            sources[i], graph->nodes->count);
    return SPG_OK;
}

spg_status spg_unreached(const spg_graph *graph, spg_tensor **result, spg_error *error)
{
    return spg_full(SPG_FLOAT64, 1, &graph->nodes->count, spg_real(INFINITY), result, error);
}

void spg_note_native(const char *job)
{
    const spg_backend chosen = spg_get_backend();
    if (chosen != SPG_BACKEND_AUTO && chosen != SPG_BACKEND_NATIVE)
        spg_note("%s is no product, and ran natively, not on %s", job, spg_backend_name(chosen));
}
