/* Components, and the sides of a bipartite graph. */
#ifndef SPG_GRAPH_STRUCTURE_COMPONENTS_H
#define SPG_GRAPH_STRUCTURE_COMPONENTS_H

#include "graph/view/view.h"

/* Both methods set leaders[r] to the representative row of r's component. A weak component's is its
 * lowest row. */
SPG_MUST_USE spg_status spg_weak_components(const spg_graph *graph, int64_t *leaders,
                                            spg_error *error);
SPG_MUST_USE spg_status spg_strong_components(const spg_graph *graph, int64_t *leaders,
                                              spg_error *error);

/* A bool for each row, which differs at the two ends of every edge. In each component it is false
 * at the first node. Fails for a graph that is not bipartite. */
SPG_MUST_USE spg_status spg_find_sides(const spg_graph *graph, spg_tensor **sides,
                                       spg_error *error);

#endif
