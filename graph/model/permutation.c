#include "graph/model/permutation.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/model/edge_list.h"
#include "graph/model/edge_table.h"

static spg_status permute(const spg_tensor *tensor, const spg_tensor *sources, spg_tensor **result,
                          spg_error *error)
{
    if (!sources) {
        *result = spg_tensor_retain(tensor);
        return SPG_OK;
    }
    spg_tensor *host;
    SPG_TRY(spg_tensor_to_device(tensor, SPG_DEVICE_CPU, &host, error));
    const spg_status status = spg_index_select(host, 0, sources, result, error);
    spg_tensor_release(host);
    return status;
}

spg_status spg_to_row_order(const spg_graph *graph, const spg_tensor *by_node, spg_tensor **by_row,
                            spg_error *error)
{
    return permute(by_node, graph->node_of_row, by_row, error);
}

spg_status spg_to_node_order(const spg_graph *graph, const spg_tensor *by_row, spg_tensor **by_node,
                             spg_error *error)
{
    return permute(by_row, graph->row_of_node, by_node, error);
}

static bool invert(const int64_t *forward, int64_t count, int64_t *backward)
{
    bool valid = true;
#pragma omp parallel for num_threads(spg_threads_for(count)) reduction(&& : valid)
    for (int64_t i = 0; i < count; i++) {
        const bool inside = forward[i] >= 0 && forward[i] < count;
        if (inside)
            __atomic_store_n(&backward[forward[i]], i, __ATOMIC_RELAXED);
        valid &= inside;
    }
    if (!valid)
        return false;
#pragma omp parallel for num_threads(spg_threads_for(count)) reduction(&& : valid)
    for (int64_t i = 0; i < count; i++)
        valid &= backward[forward[i]] == i;
    return valid;
}

static spg_status invert_order(const spg_tensor *order, spg_tensor **inverse, spg_error *error)
{
    SPG_TRY(spg_empty_vector(SPG_INT64, spg_tensor_numel(order), inverse, error));
    return invert(spg_elements(order), spg_tensor_numel(order), spg_elements(*inverse))
               ? SPG_OK
               : SPG_FAIL(error, SPG_ERROR_INPUT, "an order must hold each node once");
}

spg_status spg_graph_set_order(spg_graph *graph, const spg_tensor *node_of_row, spg_error *error)
{
    graph->node_of_row = spg_tensor_retain(node_of_row);
    return node_of_row ? invert_order(node_of_row, &graph->row_of_node, error) : SPG_OK;
}

spg_status spg_plan_moves(const spg_graph *graph, const spg_tensor *node_of_row, spg_tensor **moves,
                          spg_error *error)
{
    if (!node_of_row) {
        *moves = spg_tensor_retain(graph->node_of_row);
        return SPG_OK;
    }
    spg_status status;
    spg_tensor *row_of_node = NULL;
    SPG_TRY_OR_CLEANUP(invert_order(node_of_row, &row_of_node, error));
    status = spg_to_row_order(graph, row_of_node, moves, error);
cleanup:
    spg_tensor_release(row_of_node);
    return status;
}

spg_status spg_graph_in_order(const spg_graph *graph, const spg_tensor *node_of_row,
                              spg_graph **result, spg_error *error)
{
    if (!node_of_row && !spg_is_reordered(graph)) {
        *result = spg_graph_retain(graph);
        return SPG_OK;
    }
    spg_status status;
    spg_tensor *moves = NULL;
    spg_graph *moved = NULL;
    SPG_TRY_OR_CLEANUP(spg_plan_moves(graph, node_of_row, &moves, error));
    SPG_TRY_OR_CLEANUP(spg_graph_transform(graph, spg_move_rows, spg_elements(moves), graph->nodes,
                                           &moved, error));
    SPG_TRY_OR_CLEANUP(spg_graph_set_order(moved, node_of_row, error));
    *result = spg_graph_retain(moved);
cleanup:
    spg_tensor_release(moves);
    spg_graph_release(moved);
    return status;
}

static spg_status sort_back(const spg_graph *graph, spg_graph **result, spg_error *error)
{
    return spg_graph_in_order(graph, NULL, result, error);
}

spg_status spg_in_node_order(const spg_graph *graph, const spg_graph **plain, spg_error *error)
{
    *plain = graph;
    return spg_is_reordered(graph)
               ? spg_cached_view(graph, &graph->in_node_order, sort_back, plain, error)
               : SPG_OK;
}
