/* Moving a graph's edges onto another list of nodes, which includes its own. */
#include "graph/model/edge_list.h"
#include "graph/model/edge_table.h"
#include "graph/model/permutation.h"

#include "core/error.h"
#include "core/memory.h"

/* Sorts the edges into the order of `nodes`. */
static spg_status move_nodes(const spg_graph *graph, const spg_names *nodes,
                             const spg_tensor *positions, spg_graph **result, spg_error *error)
{
    return spg_graph_transform(graph, spg_move_rows, spg_elements(positions), nodes, result, error);
}

/* The nodes of the old rows, which are now at `positions`, and then the new nodes. */
static spg_status extend_order(const spg_graph *graph, const spg_tensor *positions, int64_t count,
                               spg_tensor **order, spg_error *error)
{
    SPG_TRY(spg_empty_vector(SPG_INT64, count, order, error));
    bool *listed = spg_alloc_zeroed(count, sizeof *listed);
    if (!listed)
        return spg_out_of_memory(error);
    const int64_t *moved = spg_elements(positions);
    int64_t *nodes = spg_elements(*order), row = 0;
    for (; row < graph->nodes->count; row++)
        listed[nodes[row] = moved[spg_node_of_row(graph, row)]] = true;
    for (int64_t node = 0; node < count; node++)
        if (!listed[node])
            nodes[row++] = node;
    spg_free(listed);
    return SPG_OK;
}

/* A square matrix with empty rows and columns added, up to `count`. */
static spg_status pad(const spg_sparse *matrix, const void *unused, int64_t count,
                      spg_sparse **result, spg_error *error)
{
    (void)unused;
    const spg_csr csr = spg_csr_of(matrix);
    if (!csr.wide && spg_needs_wide(count))
        return spg_move_rows(matrix, NULL, count, result, error);
    spg_tensor *offsets;
    SPG_TRY(spg_empty_vector(spg_index_dtype(csr.wide), count + 1, &offsets, error));
    for (int64_t row = 0; row <= count; row++)
        spg_set_index(spg_elements(offsets), csr.wide, row,
                      spg_row_start(&csr, spg_min_i64(row, csr.rows)));
    spg_sparse_form form = matrix->form;
    form.shape[0] = form.shape[1] = count;
    const spg_status status =
        spg_sparse_assemble(&form, offsets, matrix->indices, matrix->values, result, error);
    spg_tensor_release(offsets);
    return status;
}

/* A reordered graph's edges stay as they are: only the nodes of its rows change. */
static spg_status rename_rows(const spg_graph *graph, const spg_names *nodes,
                              const spg_tensor *positions, spg_graph **result, spg_error *error)
{
    spg_status status;
    spg_tensor *order = NULL;
    SPG_TRY_OR_CLEANUP(extend_order(graph, positions, nodes->count, &order, error));
    SPG_TRY_OR_CLEANUP(spg_graph_transform(graph, pad, NULL, nodes, result, error));
    status = spg_graph_set_order(*result, order, error);
cleanup:
    spg_tensor_release(order);
    return status;
}

/* The same graph under another handle, with the degrees that it has counted so far. */
static spg_status share(const spg_graph *graph, spg_graph **result, spg_error *error)
{
    SPG_TRY(spg_graph_with_in_edges(graph, graph->in_edges, result, error));
    (*result)->table = graph->table;
    spg_sparse_retain(graph->table.edges);
    for (int kind = 0; kind < SPG_DEGREE_KINDS; kind++)
        (*result)->degrees[kind] = spg_tensor_retain(graph->degrees[kind]);
    return SPG_OK;
}

/* The ids of the edges decide the type. */
static spg_status keep_type(const spg_names *before, spg_graph *graph, spg_error *error)
{
    spg_names *copy;
    if (before->type == SPG_ID_UNTYPED || before->type == graph->nodes->type)
        return SPG_OK;
    SPG_TRY(spg_names_pick(graph->nodes, NULL, graph->nodes->count, &copy, error));
    copy->type = before->type;
    spg_names_release(graph->nodes);
    graph->nodes = copy;
    return SPG_OK;
}

spg_status spg_graph_with_nodes(const spg_graph *graph, const spg_names *nodes, spg_graph **result,
                                spg_error *error)
{
    spg_status status;
    spg_tensor *positions = NULL;
    spg_graph *made = NULL;
    SPG_TRY(spg_require_distinct_nodes(nodes, error));
    if (spg_names_equal(graph->nodes, nodes)) {
        SPG_TRY_OR_CLEANUP(share(graph, &made, error));
    } else {
        SPG_TRY_OR_CLEANUP(spg_names_locate(nodes, graph->nodes, &positions, error));
        SPG_TRY_OR_CLEANUP((spg_is_reordered(graph) ? rename_rows : move_nodes)(
            graph, nodes, positions, &made, error));
        SPG_TRY_OR_CLEANUP(spg_map_event_ends(&made->columns, spg_elements(positions),
                                              spg_elements(positions), error));
    }
    SPG_TRY_OR_CLEANUP(keep_type(graph->nodes, made, error));
    made->nodes_declared = true;
    *result = spg_graph_retain(made);
cleanup:
    spg_tensor_release(positions);
    spg_graph_release(made);
    return status;
}
