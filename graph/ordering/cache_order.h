/* An order of the rows for the length of one job.
 *
 * A product on a graph with shuffled ids misses the cache and the TLB on nearly every edge. Where a
 * job makes enough passes, it pays to bring each community's rows together first.
 * Each row keeps its terms in their order, so the results keep their bits. */
#ifndef SPG_GRAPH_ORDERING_CACHE_ORDER_H
#define SPG_GRAPH_ORDERING_CACHE_ORDER_H

#include "formats/tensor/sparse.h"

/* Starts zeroed, and stays so where no order would pay. A row's position in it is its place. */
typedef struct spg_cache_order {
    spg_tensor *row_at_place, *place_of_row;
    spg_sparse *matrix; /* its rows are not sorted, so it is for the native step alone */
} spg_cache_order;

/* What one holds, with the vectors that come with it. */
int64_t spg_cache_order_bytes_per_row(const spg_sparse *in_edges);

/* For `passes` products of a square matrix with rows of `row_bytes`. Release
 * the order whatever the outcome. */
SPG_MUST_USE spg_status spg_find_cache_order(const spg_sparse *in_edges, int64_t row_bytes,
                                             int64_t passes, spg_cache_order *order,
                                             spg_error *error);
void spg_cache_order_release(spg_cache_order *order);

#endif
