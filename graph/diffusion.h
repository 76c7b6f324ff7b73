/* What the jobs on features share: the operator S = diag(left)·(A + diag(loops))·diag(right) and
 * the features X, both ready on a back end. Normalising and adding loops never copy the graph. */
#ifndef SPG_GRAPH_DIFFUSION_H
#define SPG_GRAPH_DIFFUSION_H

#include "formats/backend.h"
#include "graph/graph.h"

#include <spargo/jobs.h>

/* Starts zeroed. */
typedef struct spg_diffusion {
    spg_operator inflow;
    spg_tensor *left, *loops, *right; /* NULL where they would change nothing */
    spg_tensor *x;                    /* a matrix, even of features that came as a vector */
} spg_diffusion;

/* Prepares A and X, in the dtype of the work. Release the diffusion whatever the outcome. */
SPG_MUST_USE spg_status spg_diffusion_prepare(const spg_graph *graph, const spg_tensor *features,
                                              bool row_normalize, spg_diffusion *diffusion,
                                              spg_error *error);

/* Sets the three diagonals. */
SPG_MUST_USE spg_status spg_diffusion_normalize(const spg_graph *graph, spg_normalization norm,
                                                spg_loops add_loops, spg_diffusion *diffusion,
                                                spg_error *error);
void spg_diffusion_release(spg_diffusion *diffusion);

/* Room for `count` results of the shape of X, side by side; and a view of one of them. */
SPG_MUST_USE spg_status spg_diffusion_empty(const spg_diffusion *diffusion, int64_t count,
                                            spg_tensor **panels, spg_error *error);
SPG_MUST_USE spg_status spg_diffusion_panel(const spg_diffusion *diffusion,
                                            const spg_tensor *panels, int64_t index,
                                            spg_tensor **panel, spg_error *error);

/* The job's result on the host: a vector where it has one column and `features` was a vector. */
SPG_MUST_USE spg_status spg_diffusion_export(const spg_tensor *panels, const spg_tensor *features,
                                             spg_tensor **result, spg_error *error);

static inline double spg_real_at(const void *elements, spg_dtype dtype, int64_t position)
{
    return dtype == SPG_FLOAT32 ? ((const float *)elements)[position]
                                : ((const double *)elements)[position];
}

static inline void spg_set_real(void *elements, spg_dtype dtype, int64_t position, double value)
{
    if (dtype == SPG_FLOAT32)
        ((float *)elements)[position] = (float)value;
    else
        ((double *)elements)[position] = value;
}

#endif
