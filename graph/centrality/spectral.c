/* Eigenvector centrality, Katz centrality and HITS. */
#include "graph/centrality/eigensolver.h"

#include "dense/copy.h"

enum {
    FIRST_CHECKPOINT = 4 /* of a Katz series; each further one is twice as late */
};

/* A copy on the host with a sum, or else a length, of 1. Rounding may have left an element below 0.
 */
static spg_status export_vector(const spg_tensor *vector, bool sums_to_one, spg_tensor **result,
                                spg_error *error)
{
    spg_tensor *host;
    SPG_TRY(spg_operator_export(vector, &host, error));
    const spg_status status = spg_clone_as(host, SPG_FLOAT64, result, error);
    spg_tensor_release(host);
    SPG_TRY(status);
    const int64_t nodes = spg_tensor_numel(*result);
    double *values = spg_elements(*result), largest = 0, norm = 0;
    for (int64_t u = 0; u < nodes; u++)
        largest = values[u] > largest ? values[u] : largest;
    for (int64_t u = 0; u < nodes; u++) {
        values[u] = largest == 0 ? 1 : values[u] > 0 ? values[u] / largest : 0;
        norm += sums_to_one ? values[u] : values[u] * values[u];
    }
    norm = sums_to_one ? norm : sqrt(norm);
    for (int64_t u = 0; u < nodes; u++)
        values[u] /= norm;
    return SPG_OK;
}

/* Passes on a failure, and otherwise says whether the solver converged. It releases the solver. */
static spg_status conclude(spg_status status, spg_eigensolver *self, const char *measure,
                           spg_residual *residual, spg_error *error)
{
    spg_eigensolver_release(self);
    SPG_TRY(status);
    if (residual)
        *residual = self->residual;
    return self->residual.norm <= self->options.tolerance
               ? SPG_OK
               : SPG_FAIL(error, SPG_ERROR_NOT_CONVERGED,
                          "%s has not converged: after %" PRId64
                          " iterations the residual is %.2g; raise --max-iterations or --tol",
                          measure, self->residual.iterations, self->residual.norm);
}

static double mark_cyclic_rows(spg_csr in, spg_row_range rows, void *state)
{
    spg_tensor *const *pair = state;
    const int64_t *components = spg_elements(pair[0]);
    double *marks = spg_elements(pair[1]), count = 0;
    for (int64_t u = rows.begin; u < rows.end; u++) {
        for (int64_t entry = spg_row_start(&in, u);
             marks[u] == 0 && entry < spg_row_start(&in, u + 1); entry++)
            marks[u] = components[spg_column_at(&in, entry)] == components[u];
        count += marks[u];
    }
    return count;
}

/* Counts the nodes that lie on a cycle, and marks them with 1 in `mask` unless that is NULL. */
static spg_status find_cycles(const spg_eigensolver *self, double *count, spg_tensor **mask,
                              spg_error *error)
{
    spg_status status;
    spg_tensor *pair[2] = {NULL, NULL};
    const spg_graph *graph = self->graph;
    SPG_TRY_OR_CLEANUP(spg_components(graph, SPG_CONNECTION_STRONG, &pair[0], error));
    SPG_TRY_OR_CLEANUP(spg_zeros(SPG_FLOAT64, 1, &graph->nodes->count, &pair[1], error));
    SPG_TRY_OR_CLEANUP(spg_for_rows(spg_in_edges(graph), mark_cyclic_rows, pair,
                                    (spg_row_loop){.sum = count}, error));
    if (mask)
        status = spg_operator_import(&self->in_edges, pair[1], mask, error);
cleanup:
    spg_tensor_release(pair[0]);
    spg_tensor_release(pair[1]);
    return status;
}

static spg_status solve_eigenvector(spg_eigensolver *self, spg_tensor **centrality,
                                    spg_error *error)
{
    const bool is_symmetric = spg_in_edges_are_out_edges(self->graph);
    double cyclic = 1;
    if (!is_symmetric)
        SPG_TRY(find_cycles(self, &cyclic, NULL, error));
    if (cyclic == 0 && spg_graph_edge_count(self->graph) > 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the graph is directed and has no cycle, so it has no eigenvector "
                        "centrality; pass --undirected, or use katz");
    SPG_TRY(spg_solve_eigenpair(self, is_symmetric, error));
    return export_vector(self->x, false, centrality, error);
}

spg_status spg_eigenvector_centrality(const spg_graph *graph, const spg_spectral_options *options,
                                      spg_tensor **centrality, spg_residual *residual,
                                      spg_error *error)
{
    spg_eigensolver self = {0};
    spg_status status = spg_eigensolver_prepare(graph, options, false, &self, error);
    if (status == SPG_OK)
        status = solve_eigenvector(&self, centrality, error);
    return conclude(status, &self, "eigenvector centrality", residual, error);
}

/* Nodes on no cycle add only eigenvalues of 0, but could make the estimate far too high. */
static spg_status find_spectral_radius(const spg_graph *graph, double *radius, spg_error *error)
{
    spg_status status;
    spg_eigensolver self = {0};
    spg_spectral_options options = SPG_SPECTRAL_OPTIONS_INIT;
    const bool is_symmetric = spg_in_edges_are_out_edges(graph);
    double cyclic = 1;
    options.tolerance = 1e-6;
    options.max_iterations = 1000;
    SPG_TRY_OR_CLEANUP(spg_eigensolver_prepare(graph, &options, false, &self, error));
    if (!is_symmetric)
        SPG_TRY_OR_CLEANUP(find_cycles(&self, &cyclic, &self.mask, error));
    if (cyclic > 0)
        SPG_TRY_OR_CLEANUP(spg_solve_eigenpair(&self, is_symmetric, error));
    *radius = self.eigenvalue / self.scale;
cleanup:
    spg_eigensolver_release(&self);
    return status;
}

static spg_status require_convergent_series(const spg_eigensolver *self, spg_error *error)
{
    double radius;
    SPG_TRY(find_spectral_radius(self->graph, &radius, error));
    if (self->options.alpha * radius < 1 - 1e-12)
        return SPG_OK;
    const double unit = pow(10, floor(log10(0.999 / radius)) - 2);
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "Katz centrality diverges at alpha %g, since the largest eigenvalue is %.6g; "
                    "pass --alpha %.3g or less",
                    self->options.alpha, radius, floor(0.999 / radius / unit) * unit);
}

/* x = Σ (αAᵀ)ᵏ·1, whose residual is the next term. Only terms that fail to shrink raise a doubt. */
static spg_status sum_katz_series(spg_eigensolver *self, spg_tensor **centrality, spg_error *error)
{
    const double nodes = fmax(1, (double)self->graph->nodes->count);
    double at_checkpoint = 1, square;
    bool is_checked = false;
    SPG_TRY(spg_fill_operand(self, self->x, 1, error));
    SPG_TRY(spg_operator_copy(&self->in_edges, self->spares[0], self->x, error));
    self->residual.norm = 1;
    for (int64_t k = 0, checkpoint = FIRST_CHECKPOINT; spg_goes_on(self); k++) {
        spg_tensor *term = self->spares[(k + 1) % 2];
        SPG_TRY(spg_multiply_add(self, self->options.alpha / self->scale, self->spares[k % 2], 0,
                                 NULL, term, error));
        SPG_TRY(self->vectors->combine(self->x, (spg_tensor *[]){self->x, term}, (double[]){1, 1},
                                       2, error));
        SPG_TRY(self->vectors->dot(term, term, &square, error));
        self->residual.norm = sqrt(square / nodes);
        SPG_TRY(spg_count_iteration(self, error));
        if (k < checkpoint && isfinite(square))
            continue;
        if (!is_checked && (is_checked = !(self->residual.norm < 0.99 * at_checkpoint)))
            SPG_TRY(require_convergent_series(self, error));
        if (!isfinite(square))
            return SPG_FAIL(error, SPG_ERROR_INPUT, "Katz centrality overflows; lower --alpha");
        at_checkpoint = self->residual.norm;
        checkpoint *= 2;
    }
    return export_vector(self->x, false, centrality, error);
}

spg_status spg_katz_centrality(const spg_graph *graph, const spg_spectral_options *options,
                               spg_tensor **centrality, spg_residual *residual, spg_error *error)
{
    spg_eigensolver self = {0};
    spg_status status = spg_eigensolver_prepare(graph, options, false, &self, error);
    if (status == SPG_OK)
        status = sum_katz_series(&self, centrality, error);
    return conclude(status, &self, "Katz centrality", residual, error);
}

static spg_status solve_hits(spg_eigensolver *self, spg_tensor **hubs, spg_tensor **authorities,
                             spg_error *error)
{
    spg_tensor *found;
    SPG_TRY(spg_solve_eigenpair(self, true, error));
    /* One more step each way gives exactly 0 to a node without out-edges, or without in-edges. */
    SPG_TRY(spg_multiply_add(self, 1, self->x, 0, NULL, self->spares[0], error));
    SPG_TRY(export_vector(self->spares[SPG_COUNT_OF(self->spares) - 1], true, &found, error));
    return spg_deliver(export_vector(self->spares[0], true, authorities, error), found, hubs);
}

spg_status spg_hits(const spg_graph *graph, const spg_spectral_options *options, spg_tensor **hubs,
                    spg_tensor **authorities, spg_residual *residual, spg_error *error)
{
    spg_eigensolver self = {0};
    spg_status status = spg_eigensolver_prepare(graph, options, true, &self, error);
    if (status == SPG_OK)
        status = solve_hits(&self, hubs, authorities, error);
    return conclude(status, &self, "HITS", residual, error);
}
