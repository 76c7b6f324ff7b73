/* The work of a rough solve on one block of rows. */
#ifndef SPG_GRAPH_PAGERANK_GAUSS_SEIDEL_KERNEL_H
#define SPG_GRAPH_PAGERANK_GAUSS_SEIDEL_KERNEL_H

#include "formats/backend/backend.h"

enum {
    /* Rows plus entries, but for the last row's. A block's running sums fit the first-level cache.
     */
    SPG_BLOCK_WORK = 2048,
    /* Sweeps between extrapolations. Each costs a vector, and longer cycles save few passes. */
    SPG_ROUGH_CYCLE = 4
};

/* Ranks are scaled to a total of about one for each node, which keeps them within float32. */
typedef struct spg_rough {
    spg_csr in_edges;
    double damping;
    const double *out_weights;
    const double *restart;           /* NULL for equal weights */
    float *weights;                  /* the out-weights again, with -1 at a dangling node */
    float *shares;                   /* rank over |weight| */
    float *changes[SPG_ROUGH_CYCLE]; /* to the shares, by each sweep of a cycle */
} spg_rough;

typedef struct spg_block {
    int64_t first_row, end_row;
    bool scattered; /* its sources lie far away, and there are entries past it to look ahead to */
    bool secluded;  /* it reads no row that another thread may write during its wave */
} spg_block;

/* Sums of rank. */
typedef struct spg_tally {
    double total, dangling;
    double moved;     /* the L1 size of a change */
    double returning; /* the restart vector's part on isolated nodes; only weighing sets it */
} spg_tally;

bool spg_block_is_scattered(const spg_csr *csr, spg_block block);

/* Whether all of its sources lie from one row to another. */
bool spg_block_reads_within(const spg_csr *csr, spg_block block, int64_t first_row,
                            int64_t end_row);

/* Sets the weights, and the shares of the restart vector. False where float32 cannot hold them. */
bool spg_block_start(const spg_rough *rough, spg_block block);

/* The rank in those first shares that came by restarting. */
double spg_first_restart(const spg_rough *rough);

/* The change that a step would make, where `restarting` rank goes by the restart vector. */
void spg_block_relax(const spg_rough *rough, spg_block block, double restarting, float *change);
spg_tally spg_block_apply(const spg_rough *rough, spg_block block, const float *change);

/* products[i][j] for j ≤ i, of the cycle's changes in rank. */
void spg_block_gram(const spg_rough *rough, spg_block block, double products[][SPG_ROUGH_CYCLE]);

/* Takes back the fraction undone[i] of each change i, and lifts negative shares to 0. */
spg_tally spg_block_mix(const spg_rough *rough, spg_block block, const float *undone);

/* In float64, from the exact weights. */
spg_tally spg_block_weigh(const spg_rough *rough, spg_block block);

/* One exact step from the shares, whose sums are `sums`, scaled to a total of 1. Returns how far it
 * moved them. Rows with the same entries get the same bits. */
double spg_block_step(const spg_rough *rough, spg_block block, spg_tally sums, double *ranks);

#endif
