/* PageRank by power iteration, in short cycles that each end in a reduced-rank extrapolation.
 *
 * The transition operator G shrinks every L1 distance by the damping d, so for any x at all
 *
 *     ‖G(x) − exact‖₁ ≤ d / (1 − d) · ‖G(x) − x‖₁.
 *
 * The result is always such a G(x), so its error bound holds however x was found. On a large graph
 * Gauss-Seidel in float32 comes first, and is usually enough. */
#include "graph/model/permutation.h"
#include "graph/pagerank/extrapolate.h"
#include "graph/pagerank/gauss_seidel.h"

#include "core/context.h"
#include "core/error.h"

#include <spargo/jobs.h>

/* Steps between extrapolations. Each costs a vector, and longer cycles save few products. */
enum {
    CYCLE = 5
};

typedef struct solver {
    spg_transition transition;
    const spg_pagerank_options *options;
    spg_tensor *iterates[CYCLE + 1]; /* allocated when first reached */
    int latest;
    spg_convergence progress;
    int64_t steps; /* since Gauss-Seidel, if that ran */
    double first_bound, expected_bound;
    double pace; /* the mean factor by which a step has shrunk the bound */
} solver;

static spg_status take_step(solver *self, spg_error *error)
{
    spg_tensor *current = self->iterates[self->latest], **next = &self->iterates[++self->latest];
    if (!*next)
        SPG_TRY(spg_operator_empty(&self->transition.in_edges, 1, current->geometry.shape, next,
                                   error));
    self->progress.iterations++;
    self->steps++;
    return spg_transition_step(&self->transition, current, *next, error);
}

static spg_status prove_latest(solver *self, spg_error *error)
{
    double residual;
    SPG_TRY(self->transition.in_edges.backend->vectors->distance(
        self->iterates[self->latest], self->iterates[self->latest - 1], self->transition.weights,
        &residual, error));
    self->progress.error_bound =
        residual * self->transition.damping / (1 - self->transition.damping);
    return SPG_OK;
}

static void restart_from(solver *self, int iterate)
{
    spg_tensor *start = self->iterates[iterate];
    self->iterates[iterate] = self->iterates[0];
    self->iterates[0] = start;
    self->latest = 0;
}

/* Starts a cycle from the best mixture of the last, whose final iterate stays where it is. */
static spg_status extrapolate(solver *self, bool *mixed, spg_error *error)
{
    const spg_vector_table *vectors = self->transition.in_edges.backend->vectors;
    double gram[SPG_MOST_VECTORS][SPG_MOST_VECTORS], mixture[SPG_MOST_VECTORS];
    SPG_TRY(vectors->gram_of_differences(self->iterates, CYCLE + 1, self->transition.weights, gram,
                                         error));
    *mixed = spg_best_mixture(gram, CYCLE, mixture);
    if (*mixed)
        SPG_TRY(vectors->combine(self->iterates[0], self->iterates + 1, mixture, CYCLE, error));
    restart_from(self, *mixed ? 0 : CYCLE);
    return SPG_OK;
}

/* Measuring the residual costs a good part of a step. While the pace so far predicts a bound above
 * the tolerance, the last bound times the damping serves instead. */
static spg_status bound_latest(solver *self, spg_error *error)
{
    spg_convergence *progress = &self->progress;
    self->expected_bound *= self->pace;
    if (self->latest > 1 && self->expected_bound > self->options->tolerance &&
        progress->iterations < self->options->max_iterations) {
        progress->error_bound *= self->transition.damping;
        return SPG_OK;
    }
    SPG_TRY(prove_latest(self, error));
    self->expected_bound = progress->error_bound;
    self->pace = self->steps == 1 ? 0
                                  : pow(progress->error_bound / self->first_bound,
                                        1 / (double)(self->steps - 1));
    if (self->steps == 1)
        self->first_bound = progress->error_bound;
    return SPG_OK;
}

static bool is_done(const solver *self)
{
    return self->progress.error_bound <= self->options->tolerance ||
           self->progress.iterations >= self->options->max_iterations;
}

static spg_status solve(solver *self, spg_error *error)
{
    spg_convergence *progress = &self->progress;
    while (!is_done(self)) {
        const double plain_bound = progress->error_bound;
        bool mixed = false;
        SPG_TRY(spg_report_ranking(self->options, progress->error_bound, error));
        if (self->latest == CYCLE)
            SPG_TRY(extrapolate(self, &mixed, error));
        SPG_TRY(take_step(self, error));
        SPG_TRY(bound_latest(self, error));
        /* The mixture is best in L2 and may be worse in L1. Going back when it is keeps the
         * convergence of plain steps on every graph. */
        if (mixed && !(progress->error_bound <= plain_bound)) {
            restart_from(self, CYCLE);
            progress->error_bound = plain_bound;
        }
    }
    return SPG_OK;
}

static spg_status take_plain_steps(solver *self, spg_error *error)
{
    while (self->progress.iterations < self->options->iterations) {
        SPG_TRY(spg_progress("ranking",
                             (double)self->progress.iterations / (double)self->options->iterations,
                             error));
        restart_from(self, self->latest);
        SPG_TRY(take_step(self, error));
    }
    return self->latest > 0 ? prove_latest(self, error) : SPG_OK;
}

static spg_status check_options(const spg_graph *graph, const spg_pagerank_options *options,
                                spg_error *error)
{
    if (!(options->damping >= 0 && options->damping < 1))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the damping must be at least 0 and below 1, not %g", options->damping);
    if (!(options->tolerance > 0) || options->max_iterations < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the tolerance and max_iterations must be positive");
    if (spg_graph_node_count(graph) == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the graph has no nodes to rank");
    return SPG_OK;
}

/* Takes power steps on the back end, from Gauss-Seidel's `estimate` if there is one. */
static spg_status iterate(solver *self, const spg_tensor *estimate, spg_tensor **ranks,
                          spg_error *error)
{
    const bool solving = self->options->iterations < 0;
    SPG_TRY(spg_transition_load(&self->transition, error));
    const spg_tensor *teleport =
        solving && self->options->personalization ? self->transition.teleport : NULL;
    SPG_TRY(spg_transition_start(&self->transition, estimate ? estimate : teleport,
                                 &self->iterates[0], error));
    SPG_TRY(solving ? solve(self, error) : take_plain_steps(self, error));
    return spg_transition_ranks(&self->transition, self->iterates[self->latest], ranks, error);
}

spg_status spg_pagerank(const spg_graph *graph, const spg_pagerank_options *options,
                        spg_tensor **ranks, spg_convergence *convergence, spg_error *error)
{
    spg_status status;
    spg_pagerank_options rules = SPG_PAGERANK_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, &rules, sizeof rules, error));
    SPG_TRY(check_options(graph, &rules, error));
    const bool solving = rules.iterations < 0;
    spg_tensor *estimate = NULL;
    solver self = {.options = &rules,
                   .progress.error_bound = 2}; /* no two distributions lie further apart */
    SPG_TRY_OR_CLEANUP(spg_transition_prepare(graph, rules.damping, rules.personalization,
                                              &self.transition, error));
    if (solving)
        SPG_TRY_OR_CLEANUP(
            spg_pagerank_gauss_seidel(&self.transition, &rules, &estimate, &self.progress, error));
    SPG_TRY_OR_CLEANUP(estimate && is_done(&self) ? spg_to_node_order(graph, estimate, ranks, error)
                                                  : iterate(&self, estimate, ranks, error));
    if (convergence)
        *convergence = self.progress;
    if (solving && self.progress.error_bound > rules.tolerance)
        status =
            SPG_FAIL(error, SPG_ERROR_NOT_CONVERGED,
                     "not converged: after %" PRId64 " iterations the error is proved only below "
                     "%.2g, not %g; raise --max-iterations or --tol",
                     self.progress.iterations, self.progress.error_bound, rules.tolerance);
cleanup:
    for (int i = 0; i <= CYCLE; i++)
        spg_tensor_release(self.iterates[i]);
    spg_tensor_release(estimate);
    spg_transition_release(&self.transition);
    return status;
}
