/* Solving a batch, by iterative refinement.
 *
 * The solution is float64, but the sweeps work on changes to it, for which float32 is enough: its
 * rounding shrinks as they do. They come in short cycles, each ending in an extrapolation of every
 * column. Only a float64 step proves anything, by the bound that `spg_pagerank` uses,
 *
 *     ‖G(x) − exact‖₁ ≤ d / (1 − d) · ‖G(x) − x‖₁,
 *
 * which owes nothing to how x was found. */
#include "graph/pagerank/ppr_batch.h"

#include "core/context.h"
#include "core/error.h"

enum {
    /* Fewer sweeps leave an extrapolation nothing to work with. */
    SHORTEST_CYCLE = 3
};

/* Once the changes have shrunk by this much, float32's rounding may be most of the residual. */
static const double TRUSTED_FALL = 1e-6;

/* The residual after a sweep, as a part of its change. A wrong guess costs a pass, and no more. */
static const double LEFT_BY_A_SWEEP = 0.3;

typedef struct solver {
    spg_batch *batch;
    const double *progress;
    int64_t passes, most_passes;
    double goal; /* the size of residual that proves the tolerance */
    double size; /* of the latest residual, or a guess at it */
    double pace; /* by which a sweep has lately shrunk it */
} solver;

static spg_status count_pass(solver *self, spg_error *error)
{
    const double done = fmin(1, fmax(0, log(self->size) / log(self->goal)));
    self->passes++;
    return spg_progress("ranking", self->progress[0] * (1 - done) + self->progress[1] * done,
                        error);
}

/* A cycle is cut short where that should reach the goal. One pass is always left for the proof. */
static int cycle_length(const solver *self)
{
    const double wanted = ceil(log(self->goal / self->size) / log(self->pace));
    const int64_t length = (int64_t)fmin(SPG_BATCH_CYCLE, fmax(SHORTEST_CYCLE, wanted));
    return (int)spg_min_i64(length, self->most_passes - self->passes - 1);
}

static spg_status take_cycle(solver *self, int length, spg_error *error)
{
    spg_batch *batch = self->batch;
    double size;
    for (int i = 0; i < length; i++) {
        SPG_TRY(count_pass(self, error));
        SPG_TRY(spg_batch_sweep(batch, batch->changes[i], error));
    }
    SPG_TRY(spg_batch_extrapolate(batch, length, &size, error));
    size *= LEFT_BY_A_SWEEP;
    self->pace = fmin(batch->damping, pow(size / self->size, 1.0 / length));
    self->size = size;
    return SPG_OK;
}

static spg_status converge(solver *self, spg_error *error)
{
    do {
        const double enough = fmax(self->goal, TRUSTED_FALL * self->size);
        while (self->size > enough && cycle_length(self) > 0)
            SPG_TRY(take_cycle(self, cycle_length(self), error));
        SPG_TRY(count_pass(self, error));
        SPG_TRY(spg_batch_multiply(self->batch, error));
        SPG_TRY(spg_batch_measure(self->batch, &self->size, error));
    } while (self->size > self->goal && self->passes < self->most_passes);
    return SPG_OK;
}

spg_status spg_batch_solve(spg_batch *batch, const spg_personalized_options *options,
                           const spg_listing *listing, const double progress[2],
                           spg_convergence *convergence, spg_error *error)
{
    const double amplification = batch->damping / (1 - batch->damping);
    solver self = {.batch = batch,
                   .progress = progress,
                   .most_passes = options->max_iterations,
                   .goal = nextafter(options->tolerance / amplification, 0),
                   .size = 1 - batch->damping,
                   .pace = batch->damping};
    SPG_TRY(converge(&self, error));
    SPG_TRY(spg_list_batch(listing, batch, error));
    convergence->iterations = spg_max_i64(convergence->iterations, self.passes);
    convergence->error_bound = fmax(convergence->error_bound, self.size * amplification);
    batch->columns = 0;
    return SPG_OK;
}
