/* The leading eigenpair of a matrix without negative entries, by fused steps on any back end. */
#ifndef SPG_GRAPH_CENTRALITY_EIGENSOLVER_H
#define SPG_GRAPH_CENTRALITY_EIGENSOLVER_H

#include "formats/backend/backend.h"
#include "graph/view/view.h"

#include <spargo/network.h>

/* The matrix is M = scale × Aᵀ, or with `out_edges` scale² × AᵀA. Starts zeroed. */
typedef struct spg_eigensolver {
    spg_spectral_options options;
    const spg_graph *graph; /* in node order */
    const spg_vector_table *vectors;
    spg_operator in_edges, out_edges;
    double scale;
    spg_tensor *mask; /* unless NULL, the rows of M where it is 0 are left out */
    spg_tensor *x, *spares[4];
    double eigenvalue;
    spg_residual residual;
} spg_eigensolver;

/* eigensolver.c. Release the solver whatever the outcome. */
SPG_MUST_USE spg_status spg_eigensolver_prepare(const spg_graph *graph,
                                                const spg_spectral_options *options, bool both_ways,
                                                spg_eigensolver *self, spg_error *error);
void spg_eigensolver_release(spg_eigensolver *self);

/* y ← factor × M x + z_scale × z, where `z` may be NULL. It may use the last spare. */
SPG_MUST_USE spg_status spg_multiply_add(const spg_eigensolver *self, double factor,
                                         const spg_tensor *x, double z_scale, const spg_tensor *z,
                                         spg_tensor *y, spg_error *error);

/* Sets every element of a vector of the solver. */
SPG_MUST_USE spg_status spg_fill_operand(const spg_eigensolver *self, spg_tensor *vector,
                                         double value, spg_error *error);

/* Sets x, the eigenvalue and the residual, starting from a vector of ones. Running out of
 * iterations is no failure here. */
SPG_MUST_USE spg_status spg_solve_eigenpair(spg_eigensolver *self, bool is_symmetric,
                                            spg_error *error);

/* lanczos.c: improves an x of length 1, for a symmetric M. It uses the first three spares. */
SPG_MUST_USE spg_status spg_run_lanczos(spg_eigensolver *self, spg_error *error);

/* Counts an iteration, whose residual is known, and reports the progress. */
SPG_MUST_USE spg_status spg_count_iteration(spg_eigensolver *self, spg_error *error);

static inline bool spg_goes_on(const spg_eigensolver *self)
{
    return !(self->residual.norm <= self->options.tolerance) &&
           self->residual.iterations < self->options.max_iterations;
}

#endif
