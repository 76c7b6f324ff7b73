/* Whether each edge has its reverse. */
#ifndef SPG_GRAPH_MODEL_SYMMETRY_H
#define SPG_GRAPH_MODEL_SYMMETRY_H

#include "graph/model/graph.h"

/* The out-edges if the graph has them already, else NULL. */
const spg_sparse *spg_out_edges_at_hand(const spg_graph *graph);

/* Whether the in-edges can stand for the out-edges. The graph caches a yes, and a no usually takes
 * only a few rows. A graph that has transposed its edges already says no. */
bool spg_in_edges_are_out_edges(const spg_graph *graph);

#endif
