/* Splitting a graph into parts, and storing it in an order that makes jobs faster.
 *
 * METIS runs on one thread, one call at a time, and cannot be cancelled in mid-call. While it runs
 * it takes over `rand`, SIGABRT and SIGTERM, all of which are put back afterwards; a SIGTERM in
 * that time is SPG_ERROR_CANCELLED. A graph whose nodes and twice its undirected edges add up to
 * 2^31 is too large for it, and is SPG_ERROR_INPUT. */
#ifndef SPARGO_PARTITION_H
#define SPARGO_PARTITION_H

#include <spargo/graph.h>

SPG_BEGIN_DECLARATIONS

/* Succeeds where METIS is usable; else the error says what is missing. */
SPG_API SPG_MUST_USE spg_status spg_partition_probe(spg_error *error);

/* What the parts get equal shares of. */
typedef enum spg_balance {
    SPG_BALANCE_NODES = 0,
    SPG_BALANCE_EDGES /* a node counts once for each of its neighbours */
} spg_balance;

/* What is kept small between the parts. */
typedef enum spg_minimize {
    SPG_MINIMIZE_EDGES = 0,
    SPG_MINIMIZE_WEIGHT /* in a directed graph, that of both directions; none may be negative */
} spg_minimize;

typedef struct spg_partition_options {
    size_t size;
    spg_balance balance;
    spg_minimize minimize;
    uint64_t seed;
} spg_partition_options;

#define SPG_PARTITION_OPTIONS_INIT                                              \
    {                                                                           \
        sizeof(spg_partition_options), SPG_BALANCE_NODES, SPG_MINIMIZE_EDGES, 0 \
    }

typedef struct spg_partition_quality {
    int64_t cut;      /* undirected edges between parts */
    double imbalance; /* the largest part over the mean, in what was balanced; 1 for no nodes */
} spg_partition_quality;

/* Each node's part, from 0 to `parts` - 1, as int64. Directions and self-loops are ignored. No part
 * is empty, unless there are fewer nodes than parts: then each node has its own. A seed gives the
 * same parts whatever the threads and the stored order. `quality` may be NULL. Time is about linear
 * in the edges for a mesh, and far more for a graph with hubs. */
SPG_API SPG_MUST_USE spg_status spg_partition(const spg_graph *graph, int64_t parts,
                                              const spg_partition_options *options,
                                              spg_tensor **result, spg_partition_quality *quality,
                                              spg_error *error);

typedef enum spg_ordering {
    SPG_ORDERING_NONE = 0, /* node order */
    SPG_ORDERING_DEGREE,   /* by falling out-degree, so that the most read rows share the cache */
    SPG_ORDERING_RCM,      /* reverse Cuthill-McKee, which draws the edges into a band */
    SPG_ORDERING_METIS     /* part after part, each small enough for the cache */
} spg_ordering;

/* The same graph with its edges stored in another order, which a .spg file keeps. Its nodes and all
 * results stay in node order; only their rounding may change, and PageRank within its bound. The
 * order depends on nothing but the graph. Node order is kept, with a note, where there are at least
 * 2^16 nodes and it already has 99% of the edges within min(8192, nodes / 64) of the diagonal. All
 * but METIS take linear time. */
SPG_API SPG_MUST_USE spg_status spg_graph_reorder(const spg_graph *graph, spg_ordering ordering,
                                                  spg_graph **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
