/* Distances, components, clustering and label propagation, as LDBC Graphalytics defines them.
 *
 * A node is given by its position in node order, and each result is a vector with an element for
 * each node. Results have the same bits at every thread count and in every stored order. All of
 * this work is native, whichever back end is chosen, and only `spg_sssp` looks at weights.
 *
 * A graph stores the edges into each node. Where a job has to follow the edges out of a node and
 * the graph is not symmetric, it makes a second copy of them, which the graph keeps. */
#ifndef SPARGO_ANALYTICS_H
#define SPARGO_ANALYTICS_H

#include <spargo/graph.h>

SPG_BEGIN_DECLARATIONS

/* The fewest edges on a path from any of the sources, as float64; infinity where there is none.
 * No source is SPG_ERROR_ARGUMENT, and one that is no node SPG_ERROR_INDEX. Linear time. */
SPG_API SPG_MUST_USE spg_status spg_bfs(const spg_graph *graph, const int64_t *sources,
                                        int64_t source_count, spg_tensor **depths,
                                        spg_error *error);

/* Likewise the least sum of weights, added from the source on. An unweighted edge weighs 1, and a
 * negative or NaN weight is SPG_ERROR_INPUT. Of parallel edges the shortest counts. About linear
 * time, and at worst edges × log(nodes). */
SPG_API SPG_MUST_USE spg_status spg_sssp(const spg_graph *graph, const int64_t *sources,
                                         int64_t source_count, spg_tensor **distances,
                                         spg_error *error);

typedef enum spg_connection {
    SPG_CONNECTION_WEAK = 0, /* by a path that may take edges against their direction */
    SPG_CONNECTION_STRONG    /* by a path each way */
} spg_connection;

/* The first node that each is connected to, perhaps itself, as int64. About linear time. */
SPG_API SPG_MUST_USE spg_status spg_components(const spg_graph *graph, spg_connection connection,
                                               spg_tensor **components, spg_error *error);

/* A node's neighbours are the d other nodes that an edge joins it to, in either direction. Its
 * float64 coefficient is the share of the d(d − 1) directed edges between them that exist; 0 where
 * d < 2. `triangles`, which may be NULL, counts the sets of three mutual neighbours. At worst
 * edges^1.5 time, and room for another copy of the edges. */
SPG_API SPG_MUST_USE spg_status spg_clustering_coefficient(const spg_graph *graph,
                                                           spg_tensor **coefficients,
                                                           int64_t *triangles, spg_error *error);

typedef struct spg_communities_options {
    size_t size;
    int64_t iterations; /* at least 0 */
} spg_communities_options;

#define SPG_COMMUNITIES_OPTIONS_INIT        \
    {                                       \
        sizeof(spg_communities_options), 10 \
    }

/* Label propagation. Each node starts with itself as its int64 label. In an iteration all take, at
 * once, the commonest label at the far ends of their in-edges and out-edges, and of several the
 * first in node order. A node with no edge keeps its own. Linear time for each iteration. */
SPG_API SPG_MUST_USE spg_status spg_communities(const spg_graph *graph,
                                                const spg_communities_options *options,
                                                spg_tensor **communities, spg_error *error);

SPG_END_DECLARATIONS

#endif
