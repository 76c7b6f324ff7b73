/* How much of its own class reaches a labelled node from the other nodes, in one hop and in two. */
#ifndef SPG_GRAPH_LEARNING_TWO_HOPS_H
#define SPG_GRAPH_LEARNING_TWO_HOPS_H

#include "graph/learning/labels.h"

enum {
    SPG_MOST_EXACT_HOPS = 2
};

/* A float64 matrix, whose cell [v, k] for k = 0, 1, 2 is (S^k·Y)[v, class of v] with the label of v
 * hidden from Y. It is exactly 0 where no other node contributes, and for a node with no label.
 * `labels` come from `spg_take_labels`, and `rules` have their defaults resolved. */
SPG_MUST_USE spg_status spg_own_class_by_hop(const spg_graph *graph, const spg_tensor *labels,
                                             int64_t classes, const spg_propagate_options *rules,
                                             spg_tensor **result, spg_error *error);

/* The same as a vector, after the weighted means over up to two CSR matrices of float64 in turn.
 * The first has a column for each node, and the last a row. */
SPG_MUST_USE spg_status spg_own_class_by_means(const spg_sparse *const *matrices, int count,
                                               const spg_tensor *labels, int64_t classes,
                                               spg_tensor **result, spg_error *error);

#endif
