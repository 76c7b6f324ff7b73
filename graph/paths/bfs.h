#ifndef SPG_GRAPH_PATHS_BFS_H
#define SPG_GRAPH_PATHS_BFS_H

#include "graph/view/frontier.h"

/* Searches from the frontier's rows, along the edges or `backwards`, until it has seen all that
 * they reach. `depths` may be NULL; otherwise each row reached gets its level there. */
SPG_MUST_USE spg_status spg_search(const spg_graph *graph, bool backwards, spg_frontier *frontier,
                                   double *depths, spg_error *error);

#endif
