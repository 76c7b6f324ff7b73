/* Both methods set leaders[r] to the representative row of r's component. */
#ifndef SPG_GRAPH_STRUCTURE_COMPONENTS_H
#define SPG_GRAPH_STRUCTURE_COMPONENTS_H

#include "graph/view/view.h"

/* A weak component's representative is its lowest row. */
SPG_MUST_USE spg_status spg_weak_components(const spg_graph *graph, int64_t *leaders,
                                            spg_error *error);
SPG_MUST_USE spg_status spg_strong_components(const spg_graph *graph, int64_t *leaders,
                                              spg_error *error);

#endif
