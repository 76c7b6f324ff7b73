/* Each of these gives every row a row of its component, the same for all of them. */
#ifndef SPG_GRAPH_STRUCTURE_COMPONENTS_H
#define SPG_GRAPH_STRUCTURE_COMPONENTS_H

#include "graph/view/view.h"

/* Here it is the lowest. */
SPG_MUST_USE spg_status spg_weak_components(const spg_graph *graph, int64_t *leaders,
                                            spg_error *error);
SPG_MUST_USE spg_status spg_strong_components(const spg_graph *graph, int64_t *leaders,
                                              spg_error *error);

#endif
