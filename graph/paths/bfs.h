#ifndef SPG_GRAPH_PATHS_BFS_H
#define SPG_GRAPH_PATHS_BFS_H

#include "graph/view/frontier.h"

/* Checks the sources of a search, and makes a float64 infinity for each row. */
SPG_MUST_USE spg_status spg_start_distances(const spg_graph *graph, const int64_t *sources,
                                            int64_t count, spg_tensor **by_row, spg_error *error);

/* Searches from the frontier's rows, along the edges or `backwards`, until it has seen all that
 * they reach. `depths` may be NULL; otherwise each row reached gets its level there. */
SPG_MUST_USE spg_status spg_search(const spg_graph *graph, bool backwards, spg_frontier *frontier,
                                   double *depths, spg_error *error);

#endif
