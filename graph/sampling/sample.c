/* Neighbour sampling, as in GraphSAGE: each hop draws up to a fan-out of in-edges for each node,
 * without replacement. */
#include "graph/sampling/edge_buffer.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/model/permutation.h"

#include <spargo/subgraph.h>

static spg_status sample_hop(const spg_selection *drawn, spg_node_map *met, spg_sparse **block,
                             spg_error *error)
{
    spg_status status;
    spg_gathered gathered = {0};
    SPG_TRY_OR_CLEANUP(spg_gather_edges(drawn, met->nodes, met->count, &gathered, error));
    SPG_TRY_OR_CLEANUP(spg_node_map_admit(met, &(spg_node_run){gathered.sources, gathered.count}, 1,
                                          spg_graph_node_count(drawn->graph), error));
    status = spg_gathered_matrix(&gathered, met, block, error);
cleanup:
    spg_gathered_release(&gathered);
    return status;
}

static spg_status check_fanouts(const int64_t *fanouts, int hops, spg_error *error)
{
    if (hops < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "hops must be at least 0, not %d", hops);
    for (int hop = 0; hop < hops; hop++)
        if (fanouts[hop] < -1)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "a fan-out is at least 0, or -1 for all edges, not %" PRId64,
                            fanouts[hop]);
    return SPG_OK;
}

spg_status spg_sample_neighbors(const spg_graph *graph, const spg_tensor *seeds,
                                const int64_t *fanouts, int hops,
                                const spg_sampling_options *options, spg_tensor **nodes,
                                spg_sparse **blocks, spg_error *error)
{
    spg_status status;
    spg_sampling_options rules = SPG_SAMPLING_OPTIONS_INIT;
    spg_node_map met = {0};
    SPG_TRY(spg_read_options(options, &rules, sizeof rules, error));
    SPG_TRY(check_fanouts(fanouts, hops, error));
    /* Draws are positions in a row, which must not depend on how the graph is stored. */
    SPG_TRY(spg_in_node_order(graph, &graph, error));
    spg_sparse **made = spg_alloc_zeroed(hops, sizeof(spg_sparse *));
    if (!made)
        return spg_out_of_memory(error);
    SPG_TRY_OR_CLEANUP(spg_node_map_read(&met, graph, seeds, "seeds", false, error));
    for (int hop = 0; hop < hops; hop++) {
        const spg_selection drawn = {
            .graph = graph,
            .edges = graph->in_edges,
            .fanout = fanouts[hop],
            .stream = spg_random_stream(rules.seed, (uint64_t)rules.first_hop + hop)};
        SPG_TRY_OR_CLEANUP(spg_progress("sampling", (double)hop / hops, error));
        SPG_TRY_OR_CLEANUP(sample_hop(&drawn, &met, &made[hop], error));
    }
    SPG_TRY_OR_CLEANUP(spg_node_map_tensor(&met, nodes, error));
    for (int hop = 0; hop < hops; hop++)
        blocks[hop] = spg_sparse_retain(made[hop]);
cleanup:
    for (int hop = 0; hop < hops; hop++)
        spg_sparse_release(made[hop]);
    spg_free(made);
    spg_node_map_release(&met);
    return status;
}
