#include "graph/centrality/eigensolver.h"

#include <float.h>

/* A power step adds this share of the eigenvalue to the diagonal. That shrinks the eigenvalues of
 * the same modulus, which a bipartite or periodic graph has. */
static const double SHIFT = 0.2;

spg_status spg_eigensolver_prepare(const spg_graph *graph, const spg_spectral_options *given,
                                   bool both_ways, spg_eigensolver *self, spg_error *error)
{
    spg_spectral_options *options = &self->options;
    *options = (spg_spectral_options)SPG_SPECTRAL_OPTIONS_INIT;
    SPG_TRY(spg_read_options(given, options, sizeof *options, error));
    if (!(options->tolerance > 0 && options->tolerance < 1) || options->max_iterations < 1 ||
        !(options->alpha >= 0 && options->alpha < INFINITY))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the tolerance, the iterations or alpha are out of range");
    SPG_TRY(spg_require_weights_within(
        graph, 0, 1e280,
        "this centrality takes weights from 0 to 1e280, so pass --unweighted, "
        "or --min-weight 0 to leave out the negative ones",
        error));
    SPG_TRY(spg_in_node_order(graph, &self->graph, error));
    const spg_backend_table *backend = spg_backend_for(SPG_BACKEND_NATIVE);
    const spg_sparse *out_edges = self->graph->in_edges;
    self->vectors = backend->vectors;
    self->scale = spg_scale_of_weights(self->graph);
    SPG_TRY(spg_operator_prepare_on(backend, self->graph->in_edges, SPG_FLOAT64, &self->in_edges,
                                    error));
    if (both_ways && !spg_in_edges_are_out_edges(self->graph))
        SPG_TRY(spg_cached_out_edges(self->graph, &out_edges, error));
    if (both_ways)
        SPG_TRY(spg_operator_prepare_on(backend, out_edges, SPG_FLOAT64, &self->out_edges, error));
    for (size_t i = 0; i < SPG_COUNT_OF(self->spares); i++)
        SPG_TRY(
            spg_operator_empty(&self->in_edges, 1, &graph->nodes->count, &self->spares[i], error));
    return spg_operator_empty(&self->in_edges, 1, &graph->nodes->count, &self->x, error);
}

void spg_eigensolver_release(spg_eigensolver *self)
{
    for (size_t i = 0; i < SPG_COUNT_OF(self->spares); i++)
        spg_tensor_release(self->spares[i]);
    spg_tensor_release(self->x);
    spg_tensor_release(self->mask);
    spg_operator_release(&self->in_edges);
    spg_operator_release(&self->out_edges);
}

spg_status spg_multiply_add(const spg_eigensolver *self, double factor, const spg_tensor *x,
                            double z_scale, const spg_tensor *z, spg_tensor *y, spg_error *error)
{
    if (self->out_edges.backend) {
        spg_tensor *between = self->spares[SPG_COUNT_OF(self->spares) - 1];
        SPG_TRY(spg_operator_step(&self->out_edges,
                                  &(spg_step){.scale = self->scale, .x = x, .y = between}, error));
        x = between;
    }
    const spg_step step = {.scale = factor * self->scale,
                           .left = self->mask,
                           .x = x,
                           .z_scale = z_scale,
                           .z = z,
                           .y = y};
    return spg_operator_step(&self->in_edges, &step, error);
}

spg_status spg_fill_operand(const spg_eigensolver *self, spg_tensor *vector, double value,
                            spg_error *error)
{
    spg_status status;
    spg_tensor *host, *ones = NULL;
    SPG_TRY(spg_ones(SPG_FLOAT64, 1, &self->graph->nodes->count, &host, error));
    SPG_TRY_OR_CLEANUP(spg_operator_import(&self->in_edges, host, &ones, error));
    status = self->vectors->combine(vector, &ones, &value, 1, error);
cleanup:
    spg_tensor_release(host);
    spg_tensor_release(ones);
    return status;
}

spg_status spg_count_iteration(spg_eigensolver *self, spg_error *error)
{
    const double by_residual = log(self->residual.norm) / log(self->options.tolerance),
                 by_count =
                     (double)++self->residual.iterations / (double)self->options.max_iterations;
    return spg_progress("iterating", fmin(1, fmax(by_residual, by_count)), error);
}

/* Scales x to length 1, and sets the Rayleigh quotient λ and the first spare, to Mx − λx. */
static spg_status measure_residual(spg_eigensolver *self, spg_error *error)
{
    const spg_vector_table *vectors = self->vectors;
    spg_tensor *x = self->x, *y = self->spares[0];
    double square;
    SPG_TRY(vectors->dot(x, x, &square, error));
    SPG_TRY(vectors->combine(x, &x, &(double){1 / sqrt(square)}, 1, error));
    SPG_TRY(spg_multiply_add(self, 1, x, 0, NULL, y, error));
    SPG_TRY(vectors->dot(x, y, &self->eigenvalue, error));
    SPG_TRY(
        vectors->combine(y, (spg_tensor *[]){y, x}, (double[]){1, -self->eigenvalue}, 2, error));
    SPG_TRY(vectors->dot(y, y, &square, error));
    self->residual.norm = square > 0 ? fmin(sqrt(square) / self->eigenvalue, DBL_MAX) : 0;
    return spg_count_iteration(self, error);
}

spg_status spg_solve_eigenpair(spg_eigensolver *self, bool is_symmetric, spg_error *error)
{
    self->residual = (spg_residual){0};
    SPG_TRY(spg_fill_operand(self, self->x, 1, error));
    SPG_TRY(measure_residual(self, error));
    while (spg_goes_on(self)) {
        SPG_TRY(is_symmetric ? spg_run_lanczos(self, error)
                             : self->vectors->combine(
                                   self->x, (spg_tensor *[]){self->spares[0], self->x},
                                   (double[]){1, (1 + SHIFT) * self->eigenvalue}, 2, error));
        SPG_TRY(measure_residual(self, error));
    }
    return SPG_OK;
}
