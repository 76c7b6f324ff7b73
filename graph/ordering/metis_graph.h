/* A graph in the one form that METIS takes, and never checks: symmetric, with no self-loops or
 * repeats, and with 32-bit numbers whose sums fit too. */
#ifndef SPG_GRAPH_ORDERING_METIS_GRAPH_H
#define SPG_GRAPH_ORDERING_METIS_GRAPH_H

#include "graph/model/graph.h"

#include <spargo/partition.h>

/* Starts zeroed. */
typedef struct spg_mesh {
    int32_t nodes;
    int32_t *offsets, *neighbours;
    int32_t *loads; /* what each node adds to its part */
    int32_t *costs; /* of cutting each edge, at least 1; NULL where all are 1 */
} spg_mesh;

/* The most nodes and neighbours, together, of a mesh. Tests lower it. */
extern int64_t spg_mesh_limit;

/* Clear the mesh whatever the outcome of the next two. */

/* In node order. */
SPG_MUST_USE spg_status spg_mesh_of_graph(const spg_graph *graph,
                                          const spg_partition_options *options, spg_mesh *mesh,
                                          spg_error *error);

/* The nodes whose element of `side_of` is `side`, in their order, and the edges among them. */
SPG_MUST_USE spg_status spg_mesh_of_side(const spg_mesh *whole, const int32_t *side_of,
                                         int32_t side, spg_mesh *mesh, spg_error *error);

void spg_mesh_clear(spg_mesh *mesh);

typedef struct spg_load_facts {
    int64_t total, heaviest;
} spg_load_facts;

spg_load_facts spg_survey_loads(const int32_t *loads, int64_t count);

#endif
