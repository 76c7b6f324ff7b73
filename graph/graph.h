/* The inside of a graph. */
#ifndef SPG_GRAPH_GRAPH_H
#define SPG_GRAPH_GRAPH_H

#include "formats/sparse.h"
#include "graph/names.h"

#include <spargo/graph.h>

enum {
    SPG_DEGREE_KINDS = SPG_DEGREE_OUT_WEIGHT + 1
};

struct spg_graph {
    atomic_long references;
    spg_names *nodes;
    spg_sparse *adjacency;
    spg_sparse *inflow; /* its transpose, on the same arrays: CSR, with the edges into v in row v */
    bool undirected;    /* symmetric by construction */
    bool nodes_declared; /* by a matrix's size or a list, and not just the ids that occurred */
    _Atomic(spg_tensor *) degrees[SPG_DEGREE_KINDS];
};

/* A graph whose edges are `inflow`, with the two flags still to be set. */
SPG_MUST_USE spg_status spg_graph_assemble(const spg_sparse *inflow, const spg_names *nodes,
                                           spg_graph **result, spg_error *error);

/* `spg_graph_degree`, borrowed from the graph. */
SPG_MUST_USE spg_status spg_cached_degree(const spg_graph *graph, spg_degree kind,
                                          const spg_tensor **degrees, spg_error *error);

/* Copies as much of `found` as the caller's `facts` has room for. */
SPG_MUST_USE spg_status spg_hand_over_facts(const spg_graph_facts *found, spg_graph_facts *facts,
                                            spg_error *error);

/* Fails, naming the first such edge and then `remedy`, where a weight is NaN or out of the range.
 */
SPG_MUST_USE spg_status spg_require_weights_within(const spg_graph *graph, double lowest,
                                                   double highest, const char *remedy,
                                                   spg_error *error);

#endif
