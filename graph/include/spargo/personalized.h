/* Personalised PageRank from each of many sources. */
#ifndef SPARGO_PERSONALIZED_H
#define SPARGO_PERSONALIZED_H

#include <spargo/jobs.h>

SPG_BEGIN_DECLARATIONS

/* Which side of a bipartite graph is listed, as seen from a source or from a query's seeds. */
typedef enum spg_side {
    SPG_SIDE_BOTH = 0,
    SPG_SIDE_SAME,
    SPG_SIDE_OTHER
} spg_side;

typedef struct spg_personalized_options {
    size_t size;
    double damping;          /* at least 0, below 1 */
    double tolerance;        /* the L1 distance to each exact vector that is to be proved */
    int64_t max_iterations;  /* passes over the edges, for each batch of sources */
    double approximate;      /* unless 0: ε for a local push, in place of the two above */
    const spg_tensor *among; /* the only nodes to list; NULL for all */
    bool excludes_neighbors; /* list neither a source nor the nodes that it has an edge to */
    spg_side side;
} spg_personalized_options;

#define SPG_PERSONALIZED_OPTIONS_INIT                                                     \
    {                                                                                     \
        sizeof(spg_personalized_options), 0.85, 1e-6, 1000, 0, NULL, false, SPG_SIDE_BOTH \
    }

/* For each of `sources`, the `top` highest nodes of the `spg_pagerank` that restarts there alone.
 * Nodes are positions, given as int32 or int64 vectors; one out of range is SPG_ERROR_INDEX.
 *
 * `nodes` (int64) and `ranks` (float64) get a row for each source, descending, and `top` columns,
 * or as many as there are nodes to list. Ties, those at rank 0 too, are in node order, or in the
 * order of `among`. `convergence`, which may be NULL, gets the worst of all sources.
 * SPG_ERROR_NOT_CONVERGED still sets all three. With `excludes_neighbors` or a `side`, the node at
 * a rank of 0 is −1. A side of a graph that is not bipartite is SPG_ERROR_INPUT.
 *
 * Exact sources go through the calling thread's back end in batches, whose memory does not grow
 * with their number.
 *
 * An approximate source spreads rank until every node holds back less than ε for each of its
 * out-edges. That visits at most 1 / (ε · (1 − damping)) edges besides the source's own, whatever
 * the graph's size, and checks the weights of those alone. No rank is then above the exact one,
 * and together they fall short by at most the bound in `convergence`. In an unweighted undirected
 * graph, each falls short by at most ε times its node's degree.
 *
 * The first call on a directed graph may copy its edges, by source; the graph keeps the copy. */
SPG_API SPG_MUST_USE spg_status spg_personalized_pagerank(const spg_graph *graph,
                                                          const spg_tensor *sources, int64_t top,
                                                          const spg_personalized_options *options,
                                                          spg_tensor **nodes, spg_tensor **ranks,
                                                          spg_convergence *convergence,
                                                          spg_error *error);

/* The same for queries, each of which restarts at several seeds. Row q of the real matrix `queries`
 * has the weights of query q's seeds, in a column for each node. A negative weight, or a query with
 * no positive one, is SPG_ERROR_INPUT. An approximate query also visits the edges of its seeds. */
SPG_API SPG_MUST_USE spg_status spg_rank_queries(const spg_graph *graph, const spg_sparse *queries,
                                                 int64_t top,
                                                 const spg_personalized_options *options,
                                                 spg_tensor **nodes, spg_tensor **ranks,
                                                 spg_convergence *convergence, spg_error *error);

SPG_END_DECLARATIONS

#endif
