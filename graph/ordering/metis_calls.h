/* The calls to METIS, with its side effects undone. */
#ifndef SPG_GRAPH_ORDERING_METIS_CALLS_H
#define SPG_GRAPH_ORDERING_METIS_CALLS_H

#include "graph/ordering/metis_graph.h"

/* Both fill `part_of`, which has an element for each node. The graph has at least two nodes. */

/* METIS's k-way method, for two parts or more. Where a node is a sizeable share of a part, it
 * prints complaints and leaves parts empty, so the caller has to rule that out. */
SPG_MUST_USE spg_status spg_metis_split(const spg_metis_graph *metis_graph, int32_t parts,
                                        uint64_t seed, int32_t *part_of, spg_error *error);

/* Two parts, of which the first has about `share` of the load. Either may come out empty. */
SPG_MUST_USE spg_status spg_metis_bisect(const spg_metis_graph *metis_graph, double share,
                                         uint64_t seed, int32_t *part_of, spg_error *error);

#endif
