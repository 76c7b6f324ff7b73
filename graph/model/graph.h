/* The inside of a graph. */
#ifndef SPG_GRAPH_MODEL_GRAPH_H
#define SPG_GRAPH_MODEL_GRAPH_H

#include "formats/tensor/sparse.h"
#include "graph/model/edge_columns.h"

#include <spargo/graph.h>

enum {
    SPG_DEGREE_KINDS = SPG_DEGREE_OUT_WEIGHT + 1
};

/* The edges as they were listed, where the adjacency matrix loses something: some are parallel, or
 * the two directions of an undirected edge differ. graph/model/edge_table.h has the table's uses.
 */
typedef struct spg_edge_table {
    /* CSR like `in_edges`, with parallel edges side by side in their listed order; else NULL. An
     * undirected edge may stand in one direction, or in both. */
    spg_sparse *edges;
    spg_symmetrize symmetrize; /* how the two directions of an undirected edge combine */
    bool has_messages;         /* parallel edges are messages of their own, and not one sum */
} spg_edge_table;

/* The rows by community; see graph/ordering/cache_order.h. All NULL where a search found none. */
typedef struct spg_cache_order {
    spg_tensor *row_at_place, *place_of_row;
    spg_sparse *matrix; /* its rows are not sorted, so it is for the native step alone */
} spg_cache_order;

/* NULL before any search. Only its sole user may clear one. */
typedef _Atomic(spg_cache_order *) spg_order_cache;
void spg_clear_order_cache(spg_order_cache *cache);

struct spg_graph {
    atomic_long references;
    spg_names *nodes;
    /* The matrices and the degrees are in the stored order: see graph/model/permutation.h. */
    spg_sparse *adjacency;
    spg_sparse *in_edges; /* its transpose on the same arrays: CSR, with v's in-edges in row v */
    bool undirected;      /* symmetric by construction */
    bool nodes_declared;  /* by a matrix's size or a list, and not just the ids that occurred */
    _Atomic(spg_tensor *) degrees[SPG_DEGREE_KINDS];
    spg_tensor *node_of_row, *row_of_node; /* int64; NULL where rows are nodes */
    spg_edge_table table;
    spg_edge_columns columns;
    _Atomic(spg_graph *) in_node_order, messages, lengths;
    _Atomic(spg_sparse *) out_edges;
    spg_order_cache order;
};

/* A graph whose edges are `in_edges`, with the two flags still to be set. */
SPG_MUST_USE spg_status spg_graph_assemble(const spg_sparse *in_edges, const spg_names *nodes,
                                           spg_graph **result, spg_error *error);

/* A graph with the nodes, the stored order and the flags of `graph`, whose edges are `in_edges`. */
SPG_MUST_USE spg_status spg_graph_with_in_edges(const spg_graph *graph, const spg_sparse *in_edges,
                                                spg_graph **result, spg_error *error);

/* Fills one of the graph's caches of derived graphs on first use. `view` is borrowed from it. */
typedef spg_status (*spg_derive_fn)(const spg_graph *graph, spg_graph **result, spg_error *error);
SPG_MUST_USE spg_status spg_cached_view(const spg_graph *graph, const _Atomic(spg_graph *) *cache,
                                        spg_derive_fn derive, const spg_graph **view,
                                        spg_error *error);

/* CSR with the edges out of u in row u, borrowed from the graph. The first call on a directed graph
 * copies its edges. */
SPG_MUST_USE spg_status spg_cached_out_edges(const spg_graph *graph, const spg_sparse **out_edges,
                                             spg_error *error);

SPG_MUST_USE spg_status spg_require_distinct_nodes(const spg_names *nodes, spg_error *error);

/* Copies as much of `found` as the caller's `facts` has room for. */
SPG_MUST_USE spg_status spg_hand_over_facts(const spg_graph_facts *found, spg_graph_facts *facts,
                                            spg_error *error);

/* Fails where a weight is NaN or out of the range, naming the first such edge and `remedy`. */
SPG_MUST_USE spg_status spg_require_weights_within(const spg_graph *graph, double lowest,
                                                   double highest, const char *remedy,
                                                   spg_error *error);

#endif
