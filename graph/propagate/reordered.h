/* A job's operator with its rows reordered by community. */
#ifndef SPG_GRAPH_PROPAGATE_REORDERED_H
#define SPG_GRAPH_PROPAGATE_REORDERED_H

#include "graph/propagate/operator.h"

/* Starts zeroed, and stays so where no order would pay. */
typedef struct spg_reordered {
    spg_diffusion diffusion;
    spg_tensor *node_of_row, *row_of_node;
} spg_reordered;

/* The memory that the reordered operator would take. */
int64_t spg_reordered_bytes_per_row(const spg_diffusion *plain);

/* For a native operator and so many products. Release `reordered` whatever the outcome. */
SPG_MUST_USE spg_status spg_reorder_diffusion(const spg_diffusion *plain, int64_t products,
                                              spg_reordered *reordered, spg_error *error);
void spg_reordered_release(spg_reordered *reordered);

#endif
