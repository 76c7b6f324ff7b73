/* A job's operator with its rows arranged by community. */
#ifndef SPG_GRAPH_PROPAGATE_REORDERED_H
#define SPG_GRAPH_PROPAGATE_REORDERED_H

#include "graph/propagate/operator.h"

/* Starts zeroed, and stays so where no arrangement would pay. */
typedef struct spg_reordered {
    spg_diffusion diffusion;
    spg_tensor *node_at_place, *place_of_node;
} spg_reordered;

/* What one would hold. */
int64_t spg_reordered_bytes_per_row(const spg_diffusion *plain);

/* Release `arranged` whatever the outcome. */
SPG_MUST_USE spg_status spg_reorder_diffusion(const spg_diffusion *plain, spg_reordered *arranged,
                                              spg_error *error);
void spg_reordered_release(spg_reordered *arranged);

#endif
