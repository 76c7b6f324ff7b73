/* Splitting a graph into parts, also where METIS alone would fail. */
#ifndef SPG_GRAPH_ORDERING_METIS_SPLIT_H
#define SPG_GRAPH_ORDERING_METIS_SPLIT_H

#include "graph/ordering/metis_graph.h"

/* The fast, k-way method is used where no node is above this fraction of a mean part. */
enum {
    SPG_FINE_GRAIN = 32
};

/* Fills `part_of`, leaving no part empty that could have a node. Parts are numbered as repeated
 * halving makes them, so those with close numbers lie close in the graph. */
SPG_MUST_USE spg_status spg_split(const spg_metis_graph *metis_graph, int64_t parts, uint64_t seed,
                                  int32_t *part_of, spg_error *error);

SPG_MUST_USE spg_status spg_measure_split(const spg_metis_graph *metis_graph, int64_t parts,
                                          const int32_t *part_of, spg_partition_quality *quality,
                                          spg_error *error);

#endif
