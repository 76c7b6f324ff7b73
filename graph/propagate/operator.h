/* What the jobs on features share: the operator S = diag(left)·(A + diag(loops))·diag(right) and
 * the features X, both ready on a back end. Normalising and adding loops never copy the graph. */
#ifndef SPG_GRAPH_PROPAGATE_OPERATOR_H
#define SPG_GRAPH_PROPAGATE_OPERATOR_H

#include "formats/backend/backend.h"
#include "formats/backend/overflow.h"
#include "graph/model/graph.h"
#include "graph/model/precision.h"
#include "graph/propagate/workspace.h"

#include <spargo/jobs.h>

/* Starts zeroed. */
typedef struct spg_diffusion {
    const spg_graph *graph;
    spg_operator in_edges;
    spg_tensor *left, *loops, *right; /* NULL where they would change nothing */
    spg_tensor *features;             /* a matrix, even of those that came as a vector */
    spg_tensor *x;            /* during a run, the block of their columns in hand, in row order */
    spg_workspace *workspace; /* during a run of several blocks on the host, their room */
    int64_t passes;   /* that the job expects to make; 0 where the order of the rows must stay */
    int extra_spares; /* that it holds while it fills the panels, besides the usual one */
    bool features_expendable; /* the result may take their memory */
    bool fills_over_x;        /* the job's one panel may be X itself */
    bool of_vector;
    bool amplifies;  /* S was asked for with no normalisation, so each hop may multiply X */
    spg_device home; /* where the features came from, and the result goes */
} spg_diffusion;

/* Prepares A, in the dtype of the work, on the back end that suits `passes` products. Release the
 * diffusion whatever the outcome. */
SPG_MUST_USE spg_status spg_diffusion_prepare(const spg_graph *graph, const spg_tensor *features,
                                              spg_precision precision, bool row_normalize,
                                              int64_t passes, spg_diffusion *diffusion,
                                              spg_error *error);

/* Two of its steps, for a caller that prepares A itself. The second needs the graph to be set, and
 * no features to be held. */
SPG_MUST_USE spg_status spg_require_weights_fit(const spg_graph *graph, spg_dtype dtype,
                                                spg_error *error);
SPG_MUST_USE spg_status spg_diffusion_take(spg_diffusion *diffusion, const spg_tensor *features,
                                           spg_error *error);

/* What `row_normalize` does to one row. One whose sum is 0 stays as it is. Fails on overflow. */
SPG_MUST_USE spg_status spg_divide_by_sum(void *row, spg_dtype dtype, int64_t columns,
                                          spg_error *error);

/* Sets the three diagonals. */
SPG_MUST_USE spg_status spg_diffusion_normalize(const spg_graph *graph, spg_normalization norm,
                                                spg_loops add_loops, spg_diffusion *diffusion,
                                                spg_error *error);

/* Instead sets only `left`, to divide each row by the sum of its weights, of either sign. */
SPG_MUST_USE spg_status spg_diffusion_average(const spg_graph *graph, spg_diffusion *diffusion,
                                              spg_error *error);

static inline const char *spg_overflow_remedy(const spg_diffusion *diffusion)
{
    return diffusion->amplifies ? "choose a --norm other than none, "
                                  "or lower --hops, --time or --iterations"
                                : SPG_RESCALING_REMEDY;
}

void spg_diffusion_release(spg_diffusion *diffusion);

/* Room for `count` results of the shape of X, side by side; and a view of one of them. */
SPG_MUST_USE spg_status spg_diffusion_empty(const spg_diffusion *diffusion, int64_t count,
                                            spg_tensor **panels, spg_error *error);
SPG_MUST_USE spg_status spg_diffusion_panel(const spg_diffusion *diffusion,
                                            const spg_tensor *panels, int64_t index,
                                            spg_tensor **panel, spg_error *error);

/* Fills the panels from `diffusion->x`, each column from the same column alone. It may hold
 * spare panels of its own. */
typedef spg_status (*spg_diffusion_fn)(const spg_diffusion *diffusion, const void *job,
                                       spg_tensor *panels, spg_error *error);

/* The job's `count` panels: a vector where that is one column and the features were a vector.
 * Features too wide for the back end's device go through it in blocks of columns. */
SPG_MUST_USE spg_status spg_diffusion_run(spg_diffusion *diffusion, spg_diffusion_fn fill,
                                          const void *job, int64_t count, spg_tensor **result,
                                          spg_error *error);

#endif
