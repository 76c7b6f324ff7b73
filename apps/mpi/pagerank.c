/* PageRank as the library finds it: power steps in short cycles, each ending in an extrapolation.
 *
 * The walk's step G shrinks every L1 distance by the damping d, so for any x at all
 *
 *     ‖G(x) − exact‖₁ ≤ d / (1 − d) · ‖G(x) − x‖₁,
 *
 * and the result is always such a G(x). */
#include "job.h"

#include <float.h>

enum {
    CYCLE = 5
};

typedef struct solver {
    job *job; /* whose in-edges has columns that sum to 1, or to 0 for a dangling node */
    const spg_pagerank_options *options;
    Vec restart, dangling;
    Vec *iterates; /* CYCLE + 1 of them */
    Vec *changes;  /* from each to the next */
    int latest;
    spg_convergence progress;
} solver;

/* Divides each edge's weight by the sum of its source's. */
static spg_status prepare_walk(job *self, Vec dangling)
{
    Vec scales = weighted_degrees(self, true);
    PetscScalar *out, *is_dangling;
    PetscInt extreme = -1;
    VecGetArray(scales, &out);
    VecGetArray(dangling, &is_dangling);
    for (PetscInt row = own_rows(self) - 1; row >= 0; row--) {
        is_dangling[row] = out[row] == 0;
        out[row] = 1 / (out[row] + is_dangling[row]);
        extreme = out[row] >= 1e-280 && out[row] <= 1e280 ? extreme : row;
    }
    VecRestoreArray(scales, &out);
    VecRestoreArray(dangling, &is_dangling);
    MatDiagonalScale(self->in_edges, NULL, scales);
    VecDestroy(&scales);
    return refuse_row(self, extreme,
                      "has weights that sum to less than 1e-280 or more than 1e280; rescale them");
}

static void take_step(solver *self)
{
    const double damping = self->options->damping;
    Vec x = self->iterates[self->latest], change = self->changes[self->latest],
        next = self->iterates[++self->latest];
    double stranded, residual;
    VecDot(x, self->dangling, &stranded);
    multiply(self->job, self->job->in_edges, x, next);
    VecAXPBY(next, damping * stranded + (1 - damping), damping, self->restart);
    VecWAXPY(change, -1, x, next);
    VecNorm(change, NORM_1, &residual);
    self->progress.iterations++;
    self->progress.error_bound = residual * damping / (1 - damping);
}

static void restart_from(solver *self, int iterate)
{
    Vec start = self->iterates[iterate];
    self->iterates[iterate] = self->iterates[0];
    self->iterates[0] = start;
    self->latest = 0;
}

/* The weights, summing to 1, that make the mixture of the changes shortest: by Lagrange they are
 * proportional to gram⁻¹·1. Where that cannot be solved, the last iterate takes all. */
static void choose_mixture(const solver *self, PetscScalar mixture[CYCLE])
{
    PetscScalar gram[CYCLE][CYCLE] = {{0}}, total = 0;
    for (int i = 0; i < CYCLE; i++) {
        VecMDot(self->changes[i], CYCLE - i, self->changes + i, &gram[i][i]);
        gram[i][i] *= 1 + 1e-13; /* the changes are nearly dependent just when this works best */
    }
    Mat lower_half;
    Vec ones, solution;
    MatCreateSeqDense(PETSC_COMM_SELF, CYCLE, CYCLE, &gram[0][0], &lower_half);
    MatSetOption(lower_half, MAT_SPD, PETSC_TRUE);
    VecCreateSeqWithArray(PETSC_COMM_SELF, 1, CYCLE, mixture, &solution);
    VecDuplicate(solution, &ones);
    VecSet(ones, 1);
    PetscPushErrorHandler(PetscReturnErrorHandler, NULL);
    if (MatCholeskyFactor(lower_half, NULL, NULL) == 0 && MatSolve(lower_half, ones, solution) == 0)
        VecSum(solution, &total);
    PetscPopErrorHandler();
    VecDestroy(&ones);
    VecDestroy(&solution);
    MatDestroy(&lower_half);
    for (int i = 0; i < CYCLE; i++)
        mixture[i] = isnormal(total) ? mixture[i] / total : i == CYCLE - 1;
}

/* The mixture is best in L2 and may be worse in L1. Going back when it is keeps the convergence of
 * plain steps on every graph. */
static void step_from_mixture(solver *self)
{
    const double plain_bound = self->progress.error_bound;
    PetscScalar mixture[CYCLE];
    choose_mixture(self, mixture);
    VecSet(self->iterates[0], 0);
    VecMAXPY(self->iterates[0], CYCLE, mixture, self->iterates + 1);
    restart_from(self, 0);
    take_step(self);
    if (!(self->progress.error_bound <= plain_bound)) {
        restart_from(self, CYCLE);
        self->progress.error_bound = plain_bound;
    }
}

static void solve(solver *self)
{
    const spg_pagerank_options *options = self->options;
    const spg_convergence *progress = &self->progress;
    if (options->iterations >= 0) {
        VecSet(self->iterates[0], 1 / (double)self->job->nodes);
        for (; progress->iterations < options->iterations; restart_from(self, 1))
            take_step(self);
        return;
    }
    VecCopy(self->restart, self->iterates[0]);
    while (progress->error_bound > options->tolerance &&
           progress->iterations < options->max_iterations)
        (self->latest == CYCLE ? step_from_mixture : take_step)(self);
}

/* Lifting an overshot rank to 0 removes as much error as rescaling adds, so the bound holds. */
static void keep_ranks(job *self, Vec ranks, Vec spare)
{
    double total;
    VecSet(spare, 0);
    VecPointwiseMax(ranks, ranks, spare);
    VecSum(ranks, &total);
    VecScale(ranks, 1 / total);
    spg_tensor *held;
    const PetscScalar *cells;
    VecGetArrayRead(ranks, &cells);
    insist(spg_tensor_copy_from(cells, SPG_FLOAT64, 1, (int64_t[]){own_rows(self)}, &held, &fatal));
    VecRestoreArrayRead(ranks, &cells);
    insist(spg_empty(SPG_FLOAT64, 1, &self->own_result_rows, &self->result, &fatal));
    carry(self->result_route, held, self->result);
    spg_tensor_release(held);
}

static spg_status rank_nodes(job *self, spg_convergence *progress)
{
    solver walk = {self, spg_own_options(&self->common), .progress.error_bound = 2};
    MatCreateVecs(self->in_edges, &walk.restart, &walk.dangling);
    spg_status status = prepare_restart(self, walk.restart);
    if (status == SPG_OK)
        status = prepare_walk(self, walk.dangling);
    if (status == SPG_OK) {
        VecDuplicateVecs(walk.restart, CYCLE + 1, &walk.iterates);
        VecDuplicateVecs(walk.restart, CYCLE, &walk.changes);
        solve(&walk);
        keep_ranks(self, walk.iterates[walk.latest], walk.changes[0]);
        VecDestroyVecs(CYCLE + 1, &walk.iterates);
        VecDestroyVecs(CYCLE, &walk.changes);
    }
    VecDestroy(&walk.restart);
    VecDestroy(&walk.dangling);
    *progress = walk.progress;
    return status;
}

static spg_status run(job *self)
{
    spg_job *own = &self->common;
    const spg_pagerank_options *options = spg_own_options(own);
    SPG_TRY(check_output(self));
    SPG_TRY(read_partition(self));
    if (self->nodes == 0)
        return SPG_FAIL(&own->error, SPG_ERROR_INPUT, "the graph has no nodes to rank");
    SPG_TRY(build_in_edges(
        self, 0, DBL_MAX,
        "PageRank takes no negative or non-finite weight (--unweighted ignores weights)",
        SPG_LOOPS_NONE));
    spg_convergence progress;
    SPG_TRY(rank_nodes(self, &progress));
    spg_report(&own->log, "PageRank in %s, L1 error at most %.1e",
               spg_counted(progress.iterations, "iteration").text, progress.error_bound);
    insist(spg_names_create((const char *[]){"pagerank"}, 1, &own->result.columns, &fatal));
    SPG_TRY(send_result(self, NULL, 1));
    if (options->iterations >= 0 || progress.error_bound <= options->tolerance)
        return SPG_OK;
    return SPG_FAIL(&own->error, SPG_ERROR_NOT_CONVERGED,
                    "not converged: after %s the error is proved only below %.2g, not %g; raise "
                    "--max-iterations or --tol",
                    spg_counted(progress.iterations, "iteration").text, progress.error_bound,
                    options->tolerance);
}

const mpi_command DISTRIBUTED_PAGERANK = {
    "pagerank",
    "PageRank as NetworkX defines it, summing to 1, with a proved bound on its error.\n\n"
    "All ranks write a .npy together. For --top, or any other format, rank 0 gathers the result.",
    "  mpirun -n 4 spargo-mpi pagerank links.spg -o rank.npy\n"
    "  mpirun -n 4 spargo-mpi pagerank links.spg --source ann --top 10\n",
    run};
