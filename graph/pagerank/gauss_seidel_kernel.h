/* The kernels of Gauss-Seidel PageRank, each on one block of rows. */
#ifndef SPG_GRAPH_PAGERANK_GAUSS_SEIDEL_KERNEL_H
#define SPG_GRAPH_PAGERANK_GAUSS_SEIDEL_KERNEL_H

#include "formats/backend/backend.h"

enum {
    /* The most rows plus entries in a block, not counting its last row's entries. A block's running
     * sums then fit the first-level cache. */
    SPG_BLOCK_WORK = 2048,
    /* Sweeps between extrapolations. Each costs a vector, and longer cycles save few passes. */
    SPG_SWEEPS_PER_CYCLE = 4
};

/* Ranks are scaled to a total of about one for each node, which keeps them within float32. */
typedef struct spg_gauss_seidel {
    spg_csr in_edges;
    double damping;
    const double *out_weights;
    const double *teleport;               /* NULL for equal weights */
    float *weights;                       /* the out-weights again, with -1 at a dangling node */
    float *contributions;                 /* rank / |weight| */
    float *changes[SPG_SWEEPS_PER_CYCLE]; /* made by each sweep of a cycle */
} spg_gauss_seidel;

typedef struct spg_row_block {
    int64_t first_row, end_row;
    /* Its sources lie far away, and enough entries follow it to prefetch from. */
    bool scattered;
    bool conflict_free; /* no other thread of its wave writes a row that it reads */
} spg_row_block;

/* Sums of rank. */
typedef struct spg_rank_sums {
    double total, dangling;
    double moved;     /* the L1 size of a change */
    double returning; /* the teleport vector's sum over isolated nodes; only in exact sums */
} spg_rank_sums;

bool spg_block_is_scattered(const spg_csr *csr, spg_row_block block);

/* Sets the weights and the initial contributions. Returns false where float32 cannot hold them. */
bool spg_block_start(const spg_gauss_seidel *state, spg_row_block block);

/* The teleport mass in the initial contributions. */
double spg_first_teleport_mass(const spg_gauss_seidel *state);

/* On the block's rows, with c the contributions, relaxing sets
 *
 *     change = (d · A · c + teleport_mass · teleport) / |weights| − c.
 *
 * Applying adds that change to c, and returns the new sums. */
void spg_block_relax(const spg_gauss_seidel *state, spg_row_block block, double teleport_mass,
                     float *change);
/* The same with the block's A · c given. */
void spg_block_relax_from(const spg_gauss_seidel *state, spg_row_block block, const float *flows,
                          double teleport_mass, float *change);
/* A row's entry of A · c. */
double spg_flow_into(const spg_gauss_seidel *state, int64_t row);
spg_rank_sums spg_block_apply(const spg_gauss_seidel *state, spg_row_block block,
                              const float *change);

/* products[i][j] for j ≤ i, of the cycle's changes in rank. */
void spg_block_gram(const spg_gauss_seidel *state, spg_row_block block,
                    double products[][SPG_SWEEPS_PER_CYCLE]);

/* Subtracts the fraction undone[i] of each change i, and raises negative contributions to 0. */
spg_rank_sums spg_block_mix(const spg_gauss_seidel *state, spg_row_block block,
                            const float *undone);

/* The block's sums in float64, from the exact out-weights. */
spg_rank_sums spg_block_exact_sums(const spg_gauss_seidel *state, spg_row_block block);

/* One float64 power step from the contributions, scaled by `sums` to a total rank of 1. Returns the
 * L1 change. Rows with the same entries get the same bits. */
double spg_block_step(const spg_gauss_seidel *state, spg_row_block block, spg_rank_sums sums,
                      double *ranks);

#endif
