/* PageRank: power steps in short cycles, each ending in an extrapolation.
 *
 * The walk's step G shrinks every L1 distance by the damping d, so for any x at all
 *
 *     ‖G(x) − exact‖₁ ≤ d / (1 − d) · ‖G(x) − x‖₁.
 *
 * The result is always such a G(x), and the proof owes nothing to how x was found. */
#include "graph/extrapolate.h"
#include "graph/surfer.h"

#include "core/context.h"
#include "core/error.h"

#include <spargo/jobs.h>

/* Steps between extrapolations. Each costs a vector, and longer cycles save few products. */
enum {
    CYCLE = 5
};

typedef struct solver {
    spg_surfer walk;
    const spg_pagerank_options *options;
    spg_tensor *iterates[CYCLE + 1]; /* allocated when first reached */
    int latest;
    spg_convergence progress;
    double first_bound, expected_bound;
    double pace; /* by which a step has shrunk the bound, on average */
} solver;

static spg_status take_step(solver *self, spg_error *error)
{
    spg_tensor *current = self->iterates[self->latest], **next = &self->iterates[++self->latest];
    if (!*next)
        SPG_TRY(spg_operator_empty(&self->walk.inflow, 1, current->geometry.shape, next, error));
    self->progress.iterations++;
    return spg_surfer_step(&self->walk, current, *next, error);
}

static spg_status prove_latest(solver *self, spg_error *error)
{
    double residual;
    SPG_TRY(self->walk.inflow.backend->vectors->distance(self->iterates[self->latest],
                                                         self->iterates[self->latest - 1],
                                                         self->walk.weights, &residual, error));
    self->progress.error_bound = residual * self->walk.damping / (1 - self->walk.damping);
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
    const spg_vector_table *vectors = self->walk.inflow.backend->vectors;
    double gram[SPG_MOST_VECTORS][SPG_MOST_VECTORS], mixture[SPG_MOST_VECTORS];
    SPG_TRY(
        vectors->gram_of_differences(self->iterates, CYCLE + 1, self->walk.weights, gram, error));
    *mixed = spg_best_mixture(gram, CYCLE, mixture);
    if (*mixed)
        SPG_TRY(vectors->combine(self->iterates[0], self->iterates + 1, mixture, CYCLE, error));
    restart_from(self, *mixed ? 0 : CYCLE);
    return SPG_OK;
}

static spg_status report(const solver *self, spg_error *error)
{
    const spg_pagerank_options *options = self->options;
    const double fraction = options->iterations >= 0
                                ? (double)self->progress.iterations / (double)options->iterations
                                : log(self->progress.error_bound / 2) / log(options->tolerance / 2);
    return spg_progress("ranking", fmin(1, fmax(0, fraction)), error);
}

/* Measuring the residual costs a good part of a step. While the pace so far says that the end is
 * not yet near, the walk's own contraction gives a bound for free. */
static spg_status bound_latest(solver *self, spg_error *error)
{
    spg_convergence *progress = &self->progress;
    self->expected_bound *= self->pace;
    if (self->latest > 1 && self->expected_bound > self->options->tolerance &&
        progress->iterations < self->options->max_iterations) {
        progress->error_bound *= self->walk.damping;
        return SPG_OK;
    }
    SPG_TRY(prove_latest(self, error));
    self->expected_bound = progress->error_bound;
    self->pace = progress->iterations == 1 ? 0
                                           : pow(progress->error_bound / self->first_bound,
                                                 1 / (double)(progress->iterations - 1));
    if (progress->iterations == 1)
        self->first_bound = progress->error_bound;
    return SPG_OK;
}

static spg_status solve(solver *self, spg_error *error)
{
    spg_convergence *progress = &self->progress;
    while (progress->error_bound > self->options->tolerance &&
           progress->iterations < self->options->max_iterations) {
        const double plain_bound = progress->error_bound;
        bool mixed = false;
        SPG_TRY(report(self, error));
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
        SPG_TRY(report(self, error));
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

spg_status spg_pagerank(const spg_graph *graph, const spg_pagerank_options *options,
                        spg_tensor **ranks, spg_convergence *convergence, spg_error *error)
{
    spg_status status;
    spg_pagerank_options rules = SPG_PAGERANK_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, &rules, sizeof rules, error));
    SPG_TRY(check_options(graph, &rules, error));
    const bool solving = rules.iterations < 0;
    solver self = {.options = &rules,
                   .progress.error_bound = 2}; /* no two distributions lie further apart */
    SPG_TRY_OR_CLEANUP(
        spg_surfer_prepare(graph, rules.damping, rules.personalization, &self.walk, error));
    SPG_TRY_OR_CLEANUP(spg_surfer_start(&self.walk, solving, &self.iterates[0], error));
    SPG_TRY_OR_CLEANUP(solving ? solve(&self, error) : take_plain_steps(&self, error));
    SPG_TRY_OR_CLEANUP(spg_surfer_ranks(&self.walk, self.iterates[self.latest], ranks, error));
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
    spg_surfer_release(&self.walk);
    return status;
}
