/* The symmetrised graph, from which orders and partitions are made. It is not cached. */
#ifndef SPG_GRAPH_VIEW_SYMMETRIZE_H
#define SPG_GRAPH_VIEW_SYMMETRIZE_H

#include "graph/model/graph.h"

/* A symmetric CSR matrix, in which the graph's row r is row positions[r]; NULL moves none. It keeps
 * the self-loops. If `weighted`, a directed graph's two directions add up; else it is a pattern. */
SPG_MUST_USE spg_status spg_symmetrized_graph(const spg_graph *graph, const int64_t *positions,
                                              bool weighted, spg_sparse **result, spg_error *error);

/* The pattern of the simple undirected graph, in the graph's stored order. */
SPG_MUST_USE spg_status spg_simple_graph(const spg_graph *graph, spg_sparse **result,
                                         spg_error *error);

#endif
