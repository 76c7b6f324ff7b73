/* The highest of many ranks, and the result that they go to. */
#ifndef SPG_GRAPH_PAGERANK_TOP_K_H
#define SPG_GRAPH_PAGERANK_TOP_K_H

#include "graph/view/node_map.h"

/* Candidates are the nodes that may be listed, numbered in the order that breaks ties. */
typedef struct spg_listing {
    const spg_graph *graph;
    const spg_node_map *among; /* NULL where each node is the candidate of its own number */
    int64_t candidates, top;
    int64_t *nodes; /* `top` of these for each source */
    double *ranks;
} spg_listing;

typedef struct spg_contender {
    double rank;
    int64_t candidate;
} spg_contender;

/* Starts as just its room, and keeps the best positive ranks that it is offered. */
typedef struct spg_top_k {
    spg_contender *heap; /* with the worst first */
    int64_t capacity, count;
    double floor; /* nothing lower can enter */
} spg_top_k;

void spg_top_k_insert(spg_top_k *list, spg_contender contender);

SPG_INLINE void spg_top_k_offer(spg_top_k *list, double rank, int64_t candidate)
{
    if (rank >= list->floor && rank > 0)
        spg_top_k_insert(list, (spg_contender){rank, candidate});
}

/* Empties a list with room for `top` into a source's row. Ranks of 0 make up the number. */
void spg_top_k_publish(spg_top_k *list, const spg_listing *listing, int64_t source);

#endif
