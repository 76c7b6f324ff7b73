/* The restart vectors of personalised PageRank. A source is a query with one seed. */
#ifndef SPG_GRAPH_PAGERANK_PPR_QUERIES_H
#define SPG_GRAPH_PAGERANK_PPR_QUERIES_H

#include "graph/model/graph.h"

typedef struct spg_seed {
    int64_t row;
    double weight;   /* a query's are positive, and sum to 1 */
    double residual; /* scratch for the batch that holds the query */
} spg_seed;

/* Starts zeroed. */
typedef struct spg_queries {
    int64_t count;
    int64_t *starts; /* of each query's seeds, and the end of the last's */
    spg_seed *seeds;
} spg_queries;

/* Release the queries whatever the outcome. */
SPG_MUST_USE spg_status spg_queries_of_sources(const spg_graph *graph, const spg_tensor *sources,
                                               spg_queries *self, spg_error *error);
SPG_MUST_USE spg_status spg_queries_of_matrix(const spg_graph *graph, const spg_sparse *weights,
                                              spg_queries *self, spg_error *error);
void spg_queries_release(spg_queries *self);

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none
#define SPG_FOR_SEEDS(seed, queries, query)                            \
    for (spg_seed *seed = (queries)->seeds + (queries)->starts[query]; \
         seed < (queries)->seeds + (queries)->starts[(query) + 1]; seed++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
