/* A graph's cached degrees. */
#ifndef SPG_GRAPH_VIEW_DEGREE_H
#define SPG_GRAPH_VIEW_DEGREE_H

#include "graph/model/graph.h"

/* `spg_graph_degree` for each row, borrowed from the graph. */
SPG_MUST_USE spg_status spg_cached_degree(const spg_graph *graph, spg_degree kind,
                                          const spg_tensor **degrees, spg_error *error);

/* Out-weights are summed in at most this many parts of the entries, each into a vector of its own.
 * A few saturate memory. Code that must round as these degrees do has to use the same parts. */
enum {
    SPG_MOST_TALLIES = 6
};

#endif
