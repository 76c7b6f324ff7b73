/* A graph's stored order.
 *
 * Everything public is in node order. A reordered graph keeps its matrices and its cached degrees
 * in an order of its own, in which neighbours lie close together; positions in that order are
 * called rows. For any other graph rows are nodes, and these functions cost nothing. */
#ifndef SPG_GRAPH_MODEL_PERMUTATION_H
#define SPG_GRAPH_MODEL_PERMUTATION_H

#include "graph/model/graph.h"

static inline bool spg_is_reordered(const spg_graph *graph)
{
    return graph->node_of_row != NULL;
}

/* As arrays, or NULL where rows are nodes. */
static inline const int64_t *spg_nodes_of_rows(const spg_graph *graph)
{
    return spg_is_reordered(graph) ? spg_elements(graph->node_of_row) : NULL;
}

static inline const int64_t *spg_rows_of_nodes(const spg_graph *graph)
{
    return spg_is_reordered(graph) ? spg_elements(graph->row_of_node) : NULL;
}

static inline int64_t spg_node_of_row(const spg_graph *graph, int64_t row)
{
    return spg_is_reordered(graph) ? spg_nodes_of_rows(graph)[row] : row;
}

static inline int64_t spg_row_of_node(const spg_graph *graph, int64_t node)
{
    return spg_is_reordered(graph) ? spg_rows_of_nodes(graph)[node] : node;
}

/* Permute a tensor's first dim, on the host. Where rows are nodes they share it, wherever it is. */
SPG_MUST_USE spg_status spg_to_row_order(const spg_graph *graph, const spg_tensor *by_node,
                                         spg_tensor **by_row, spg_error *error);
SPG_MUST_USE spg_status spg_to_node_order(const spg_graph *graph, const spg_tensor *by_row,
                                          spg_tensor **by_node, spg_error *error);

/* The same graph with rows that are nodes, borrowed from it. The first call on a reordered graph
 * copies its edges. */
SPG_MUST_USE spg_status spg_in_node_order(const spg_graph *graph, const spg_graph **plain,
                                          spg_error *error);

/* Tells a graph that is still being built which node each row is, as a contiguous int64 vector.
 * Anything but a permutation is SPG_ERROR_INPUT. */
SPG_MUST_USE spg_status spg_graph_set_order(spg_graph *graph, const spg_tensor *node_of_row,
                                            spg_error *error);

/* Where each of the graph's rows goes in the order `node_of_row`. */
SPG_MUST_USE spg_status spg_plan_moves(const spg_graph *graph, const spg_tensor *node_of_row,
                                       spg_tensor **moves, spg_error *error);

/* The same graph, stored so that row r is node node_of_row[r]; NULL for node order. */
SPG_MUST_USE spg_status spg_graph_in_order(const spg_graph *graph, const spg_tensor *node_of_row,
                                           spg_graph **result, spg_error *error);

#endif
