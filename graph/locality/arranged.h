/* A job's operator with its rows arranged by community. */
#ifndef SPG_GRAPH_LOCALITY_ARRANGED_H
#define SPG_GRAPH_LOCALITY_ARRANGED_H

#include "graph/diffusion.h"

/* Starts zeroed, and stays so where no arrangement would pay. */
typedef struct spg_arranged {
    spg_diffusion diffusion;
    spg_tensor *node_at_place, *place_of_node;
} spg_arranged;

/* What one would hold. */
int64_t spg_arranged_bytes_per_row(const spg_diffusion *plain);

/* Release `arranged` whatever the outcome. */
SPG_MUST_USE spg_status spg_arrange_diffusion(const spg_diffusion *plain, spg_arranged *arranged,
                                              spg_error *error);
void spg_arranged_release(spg_arranged *arranged);

#endif
