/* Sweeping the blocks of a lattice, whose rows come in runs: each row of a run has the sources of
 * the one before it, moved on by one. A run's flows are then sums of slices of the shares, which
 * takes vector code and next to no indices. */
#ifndef SPG_GRAPH_PAGERANK_STENCIL_H
#define SPG_GRAPH_PAGERANK_STENCIL_H

#include "graph/pagerank/gauss_seidel_kernel.h"

/* A block's runs, one after another: the number of rows, the number of sources to a row, and the
 * first row's sources. Runs that need more room than this are too short to repay their loops. */
typedef struct spg_stencils {
    int32_t words[SPG_BLOCK_WORK / 16];
} spg_stencils;

/* False where the block is no lattice's, or has weights. */
bool spg_stencils_find(const spg_csr *csr, spg_block block, spg_stencils *stencils);

/* Moves the shares of a secluded block, and sets `change` to how far. */
void spg_stencils_update(const spg_rough *rough, spg_block block, double restarting, float *change);

#endif
