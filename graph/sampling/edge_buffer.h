/* A buffer of the edges that are chosen from some nodes' rows, from which a small matrix is
 * built. */
#ifndef SPG_GRAPH_SAMPLING_EDGE_BUFFER_H
#define SPG_GRAPH_SAMPLING_EDGE_BUFFER_H

#include "graph/view/node_map.h"

/* Starts zeroed. Target i has the edges from starts[i] to starts[i + 1]. */
typedef struct spg_gathered {
    int64_t targets, count;
    int64_t *starts;
    int64_t *sources;
    double *weights; /* NULL where the graph has none */
} spg_gathered;

/* Which edges each target gets. */
typedef struct spg_selection {
    const spg_graph *graph;
    const spg_sparse *edges;    /* its in-edges, its out-edges or its edge table */
    const spg_node_map *within; /* if not NULL, the edges from these nodes */
    /* Otherwise this many, drawn by position in the row; negative for all. */
    int64_t fanout;
    spg_random stream;
} spg_selection;

/* Targets and sources are nodes. Release `gathered` whatever the outcome. */
SPG_MUST_USE spg_status spg_gather_edges(const spg_selection *selection, const int64_t *targets,
                                         int64_t count, spg_gathered *gathered, spg_error *error);
void spg_gathered_release(spg_gathered *gathered);

/* A float64 CSR matrix with a row for each target, and a column for each node of a node map that
 * has all of the sources. It overwrites the sources in `gathered`. */
SPG_MUST_USE spg_status spg_gathered_matrix(spg_gathered *gathered, const spg_node_map *columns,
                                            spg_sparse **result, spg_error *error);

SPG_MUST_USE static inline spg_status spg_node_map_tensor(const spg_node_map *node_map,
                                                          spg_tensor **nodes, spg_error *error)
{
    return spg_tensor_copy_from(node_map->nodes, SPG_INT64, 1, &node_map->count, nodes, error);
}

#endif
