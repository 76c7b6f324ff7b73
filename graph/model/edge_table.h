/* What the jobs see of a graph's edge table. Kernels know nothing of parallel edges: a job that
 * needs them runs on a view, which is a graph with the same nodes in the same stored order. A view
 * is borrowed from the graph, and is the graph itself where there is no table. */
#ifndef SPG_GRAPH_MODEL_EDGE_TABLE_H
#define SPG_GRAPH_MODEL_EDGE_TABLE_H

#include "graph/model/graph.h"

/* Each edge weighs the least of the lengths that were listed for it. */
SPG_MUST_USE spg_status spg_view_lengths(const spg_graph *graph, const spg_graph **view,
                                         spg_error *error);

/* Each message is an entry, so a row may repeat a column; the messages from one node to another add
 * up to the graph's weight. Only native kernels can read such a matrix. */
SPG_MUST_USE spg_status spg_view_messages(const spg_graph *graph, const spg_graph **view,
                                          spg_error *error);

/* How many messages reach each of `count` rows from `first` on, in a graph whose table has any. */
void spg_count_messages(const spg_graph *graph, int64_t first, int64_t count, int64_t *messages);

/* Makes a square CSR matrix of `count` rows from another, keeping any repeated entries. */
typedef spg_status (*spg_transform_fn)(const spg_sparse *matrix, const void *argument,
                                       int64_t count, spg_sparse **result, spg_error *error);

/* The graph on `nodes` whose matrix and edge table are those of `graph`, transformed. It has the
 * same flags and edge columns, and no stored order. */
SPG_MUST_USE spg_status spg_graph_transform(const spg_graph *graph, spg_transform_fn transform,
                                            const void *argument, const spg_names *nodes,
                                            spg_graph **result, spg_error *error);

#endif
