/* Induced and k-hop subgraphs. */
#include "graph/sampling/edge_buffer.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/edge_table.h"

#include <spargo/subgraph.h>

/* The entries of `matrix` between the nodes that a selection is `within`. */
static spg_status select_entries(const spg_sparse *matrix, const void *selection, int64_t count,
                                 spg_sparse **result, spg_error *error)
{
    spg_selection between = *(const spg_selection *)selection;
    spg_gathered gathered = {0};
    between.edges = matrix;
    spg_status status = spg_gather_edges(&between, between.within->nodes, count, &gathered, error);
    if (status == SPG_OK)
        status = spg_gathered_matrix(&gathered, between.within, result, error);
    spg_gathered_release(&gathered);
    return status;
}

static spg_status induce(const spg_graph *graph, const spg_node_map *kept, spg_graph **result,
                         spg_error *error)
{
    const spg_selection between = {.graph = graph, .within = kept};
    spg_status status;
    spg_names *names;
    spg_graph *induced = NULL;
    SPG_TRY(spg_names_pick(graph->nodes, kept->nodes, kept->count, &names, error));
    SPG_TRY_OR_CLEANUP(
        spg_graph_transform(graph, select_entries, &between, names, &induced, error));
    SPG_TRY_OR_CLEANUP(spg_restrict_events(&induced->columns, spg_graph_node_count(graph),
                                           kept->nodes, kept->count, error));
    induced->nodes_declared = true;
    *result = spg_graph_retain(induced);
cleanup:
    spg_graph_release(induced);
    spg_names_release(names);
    return status;
}

spg_status spg_subgraph(const spg_graph *graph, const spg_tensor *nodes, spg_graph **result,
                        spg_error *error)
{
    spg_node_map kept = {0};
    spg_status status = spg_node_map_read(&kept, graph, nodes, "nodes", false, error);
    if (status == SPG_OK)
        status = induce(graph, &kept, result, error);
    spg_node_map_release(&kept);
    return status;
}

/* Admits the neighbours of the nodes from `first` on, in each of `count` matrices. */
static spg_status take_hop(const spg_graph *graph, const spg_sparse *const *matrices, int count,
                           int64_t first, spg_node_map *met, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_gathered gathered[2] = {{0}};
    spg_node_run runs[2];
    for (int i = 0; i < count; i++) {
        const spg_selection all = {.graph = graph, .edges = matrices[i], .fanout = -1};
        SPG_TRY_OR_CLEANUP(
            spg_gather_edges(&all, met->nodes + first, met->count - first, &gathered[i], error));
        runs[i] = (spg_node_run){gathered[i].sources, gathered[i].count};
    }
    status = spg_node_map_admit(met, runs, count, spg_graph_node_count(graph), error);
cleanup:
    spg_gathered_release(&gathered[0]);
    spg_gathered_release(&gathered[1]);
    return status;
}

static spg_status spread(const spg_graph *graph, int64_t hops, spg_direction direction,
                         spg_node_map *met, spg_error *error)
{
    const spg_sparse *matrices[2] = {graph->in_edges, graph->in_edges};
    if (direction != SPG_DIRECTION_IN && hops > 0)
        SPG_TRY(spg_cached_out_edges(graph, &matrices[0], error));
    const int count = direction == SPG_DIRECTION_BOTH && !graph->undirected ? 2 : 1;
    for (int64_t hop = 0, first = 0; hop < hops && first < met->count; hop++) {
        const int64_t end = met->count;
        SPG_TRY(spg_progress("finding neighbours", (double)hop / (double)hops, error));
        SPG_TRY(take_hop(graph, matrices, count, first, met, error));
        first = end;
    }
    return SPG_OK;
}

spg_status spg_k_hop_subgraph(const spg_graph *graph, const spg_tensor *seeds, int64_t hops,
                              spg_direction direction, spg_graph **result, spg_tensor **nodes,
                              spg_error *error)
{
    spg_status status;
    spg_node_map met = {0};
    spg_tensor *listed = NULL;
    if (hops < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "hops must be at least 0, not %" PRId64, hops);
    if ((unsigned)direction > SPG_DIRECTION_BOTH)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a direction", (int)direction);
    SPG_TRY_OR_CLEANUP(spg_node_map_read(&met, graph, seeds, "seeds", true, error));
    SPG_TRY_OR_CLEANUP(spread(graph, hops, direction, &met, error));
    SPG_TRY_OR_CLEANUP(spg_node_map_tensor(&met, &listed, error));
    if (result)
        SPG_TRY_OR_CLEANUP(induce(graph, &met, result, error));
    if (nodes)
        *nodes = spg_tensor_retain(listed);
cleanup:
    spg_node_map_release(&met);
    spg_tensor_release(listed);
    return status;
}
