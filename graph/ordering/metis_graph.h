/* A graph in the one form that METIS takes, and never checks: symmetric, with no self-loops or
 * repeats, and with 32-bit numbers whose sums fit too. */
#ifndef SPG_GRAPH_ORDERING_METIS_GRAPH_H
#define SPG_GRAPH_ORDERING_METIS_GRAPH_H

#include "graph/model/graph.h"

#include <spargo/partition.h>

/* Starts zeroed. */
typedef struct spg_metis_graph {
    int32_t nodes;
    int32_t *offsets, *neighbours;
    int32_t *loads; /* what each node adds to its part */
    int32_t *costs; /* of cutting each edge, at least 1; NULL where all are 1 */
} spg_metis_graph;

/* The most nodes plus neighbours that METIS can take. Tests lower it. */
extern int64_t spg_metis_size_limit;

/* Clear `metis_graph` whatever the outcome of the next two. */

/* The symmetrised graph, in node order. */
SPG_MUST_USE spg_status spg_metis_graph_of(const spg_graph *graph,
                                           const spg_partition_options *options,
                                           spg_metis_graph *metis_graph, spg_error *error);

/* The nodes whose element of `side_of` is `side`, in their order, and the edges among them. */
SPG_MUST_USE spg_status spg_metis_subgraph(const spg_metis_graph *whole, const int32_t *side_of,
                                           int32_t side, spg_metis_graph *metis_graph,
                                           spg_error *error);

void spg_metis_graph_clear(spg_metis_graph *metis_graph);

typedef struct spg_load_summary {
    int64_t total, heaviest;
} spg_load_summary;

spg_load_summary spg_summarize_loads(const int32_t *loads, int64_t count);

#endif
