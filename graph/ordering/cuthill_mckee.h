/* The reverse Cuthill-McKee order. */
#ifndef SPG_GRAPH_ORDERING_CUTHILL_MCKEE_H
#define SPG_GRAPH_ORDERING_CUTHILL_MCKEE_H

#include "graph/model/graph.h"

/* The node of each row, as int64. */
SPG_MUST_USE spg_status spg_reverse_cuthill_mckee(const spg_graph *graph, spg_tensor **order,
                                                  spg_error *error);

#endif
