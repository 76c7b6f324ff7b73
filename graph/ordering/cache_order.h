/* An order of the rows, which is found once and then kept with the matrix.
 *
 * A product on a graph with shuffled ids misses the cache and the TLB on nearly every edge. Where a
 * job makes enough passes, it pays to bring each community's rows together first.
 * Each row keeps its terms in their order, so the results keep their bits. */
#ifndef SPG_GRAPH_ORDERING_CACHE_ORDER_H
#define SPG_GRAPH_ORDERING_CACHE_ORDER_H

#include "graph/model/graph.h"

/* What one holds, with the vectors that come with it. */
int64_t spg_cache_order_bytes_per_row(const spg_sparse *in_edges);

/* For `passes` products of a square matrix with rows of `row_bytes`. `order` is borrowed from
 * `cache`, which the first search fills. It is NULL where no order would pay. A caller that will
 * come again, as `recurs` says, repays the search over all of its calls. */
SPG_MUST_USE spg_status spg_find_cache_order(const spg_sparse *in_edges, int64_t row_bytes,
                                             int64_t passes, bool recurs, spg_order_cache *cache,
                                             const spg_cache_order **order, spg_error *error);

/* The in-edges in that order: the order's own copy, unless that has another dtype. */
SPG_MUST_USE spg_status spg_in_cache_order(const spg_sparse *in_edges, const spg_cache_order *order,
                                           spg_sparse **moved, spg_error *error);

#endif
