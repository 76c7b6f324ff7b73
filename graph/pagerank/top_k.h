/* Top-k selection of ranks with a binary min-heap. */
#ifndef SPG_GRAPH_PAGERANK_TOP_K_H
#define SPG_GRAPH_PAGERANK_TOP_K_H

#include "graph/view/node_map.h"

/* The result: the `top` best candidates for each source. Candidates are the nodes that may be
 * listed, numbered in the order that breaks ties. */
typedef struct spg_listing {
    const spg_graph *graph;
    const spg_node_map *among; /* NULL where each node is the candidate of its own number */
    int64_t candidates, top;
    int64_t *nodes; /* `top` of these for each source */
    double *ranks;
} spg_listing;

typedef struct spg_ranked {
    double rank;
    int64_t candidate;
} spg_ranked;

/* Keeps the `capacity` highest positive ranks that it is offered. Set `heap` and `capacity`, and
 * zero the rest. */
typedef struct spg_top_k {
    spg_ranked *heap; /* with the worst first */
    int64_t capacity, count;
    double floor; /* nothing lower can enter */
} spg_top_k;

void spg_top_k_insert(spg_top_k *list, spg_ranked ranked);

SPG_INLINE void spg_top_k_offer(spg_top_k *list, double rank, int64_t candidate)
{
    if (rank >= list->floor && rank > 0)
        spg_top_k_insert(list, (spg_ranked){rank, candidate});
}

/* Moves a heap of capacity `top` into the source's row, best first, and pads the row with
 * candidates of rank 0. */
void spg_top_k_publish(spg_top_k *list, const spg_listing *listing, int64_t source);

#endif
