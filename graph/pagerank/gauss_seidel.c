/* Block Gauss-Seidel for PageRank: the sweeps, the extrapolation and the stopping rule.
 * gauss_seidel.h describes the method. */
#include "graph/pagerank/gauss_seidel.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/pagerank/extrapolate.h"
#include "graph/pagerank/schedule.h"
#include "graph/pagerank/tiles.h"
#include "graph/view/degree.h"

int64_t spg_smallest_gauss_seidel = 1 << 18;

/* The change that float32 rounding alone causes, as a fraction of the total rank. */
static const double NOISE = 4e-8;

/* A cap on `returning`, since 1 / (1 − returning) also magnifies the rounding noise. */
static const double MOST_RETURNING = 2.0 / 3;

/* The teleport mass: the rank that a sweep distributes by the teleport vector. It is extrapolated
 * with the contributions. */
typedef struct teleport_flow {
    double latest, changes[SPG_SWEEPS_PER_CYCLE];
    double returning; /* the fraction that lands on isolated nodes, and so teleports again */
} teleport_flow;

typedef struct solver {
    spg_gauss_seidel state;
    int threads;
    spg_schedule schedule;
    spg_edge_tiles tiles;
    spg_rank_sums *block_sums; /* one for each block */
    double (*grams)[SPG_SWEEPS_PER_CYCLE][SPG_SWEEPS_PER_CYCLE];
    spg_rank_sums sums;
    teleport_flow teleport;
} solver;

static void add_block_sums(solver *self)
{
    self->sums = (spg_rank_sums){0};
    for (int64_t i = 0; i < self->schedule.block_count; i++) {
        self->sums.total += self->block_sums[i].total;
        self->sums.dangling += self->block_sums[i].dangling;
        self->sums.returning += self->block_sums[i].returning;
        self->sums.moved += self->block_sums[i].moved;
    }
}

static void sum_exactly(solver *self)
{
#pragma omp parallel for num_threads(self->threads)
    for (int64_t i = 0; i < self->schedule.block_count; i++)
        self->block_sums[i] = spg_block_exact_sums(&self->state, self->schedule.blocks[i]);
    add_block_sums(self);
}

static bool start(solver *self)
{
    const spg_schedule *schedule = &self->schedule;
    bool fits = schedule->is_usable;
#pragma omp parallel for num_threads(self->threads) reduction(&& : fits)
    for (int64_t i = 0; i < self->schedule.block_count; i++)
        fits = spg_block_start(&self->state, self->schedule.blocks[i]) && fits;
    if (!fits)
        return false;
    if (schedule->tiled) {
#pragma omp parallel for num_threads(self->threads) schedule(dynamic)
        for (int64_t i = 0; i < schedule->run_count; i++)
            spg_fill_panel(&self->tiles, &self->state.in_edges, i, schedule->runs[i].rows);
    }
    sum_exactly(self);
    self->teleport = (teleport_flow){.latest = spg_first_teleport_mass(&self->state),
                                     .returning = fmin(self->sums.returning, MOST_RETURNING)};
    return true;
}

/* The first phase of a wave, during which no contribution changes. `apply_run` is the second. */
static void relax_run(const solver *self, int64_t index, double teleport_mass, float *change)
{
    const spg_schedule *schedule = &self->schedule;
    const spg_block_run *run = &schedule->runs[index];
    if (schedule->tiled) {
        float *flows = change + run->rows.first_row;
        spg_panel_flows(&self->tiles, &self->state, index, run->rows, flows);
        spg_block_relax_from(&self->state, run->rows, flows, teleport_mass, change);
    }
    for (int64_t i = run->first_block; i < run->end_block && !schedule->tiled; i++)
        if (!schedule->blocks[i].conflict_free)
            spg_block_relax(&self->state, schedule->blocks[i], teleport_mass, change);
}

static void apply_run(solver *self, const spg_block_run *run, double teleport_mass, float *change)
{
    for (int64_t turn = 0; turn < run->end_block - run->first_block; turn++) {
        const int64_t i =
            self->schedule.backwards ? run->end_block - 1 - turn : run->first_block + turn;
        const spg_row_block block = self->schedule.blocks[i];
        if (block.conflict_free)
            spg_block_relax(&self->state, block, teleport_mass, change);
        self->block_sums[i] = spg_block_apply(&self->state, block, change);
    }
}

/* The teleport mass is proportional to the total rank, so any multiple of the solution is a fixed
 * point. That removes the slowest mode of Gauss-Seidel, which does not conserve the total.
 *
 * The fraction q that lands on isolated nodes would converge over many sweeps, as a geometric
 * series, so the gap is multiplied by the series' sum, 1 / (1 − q). Counting other dangling nodes
 * in q would oscillate on trees, where their rank arrives a sweep late. */
static double next_teleport_mass(solver *self, int in_cycle)
{
    const double damping = self->state.damping;
    const double due = damping * self->sums.dangling + (1 - damping) * self->sums.total;
    teleport_flow *teleport = &self->teleport;
    const double gap = due - teleport->latest;
    /* The teleport mass never falls below half of `due`. */
    teleport->changes[in_cycle] = fmax(gap / (1 - teleport->returning), gap - due / 2);
    return teleport->latest += teleport->changes[in_cycle];
}

/* One Gauss-Seidel sweep. Returns the L1 change, as a fraction of the total rank. */
static double sweep(solver *self, int in_cycle)
{
    const double teleport_mass = next_teleport_mass(self, in_cycle);
    float *change = self->state.changes[in_cycle];
    const spg_schedule *schedule = &self->schedule;
    const int64_t count = schedule->run_count, waves = schedule->waves;
#pragma omp parallel num_threads(self->threads)
    for (int64_t turn = 0; turn < waves; turn++) {
        const int64_t wave = schedule->backwards ? waves - 1 - turn : turn;
#pragma omp for schedule(dynamic)
        for (int64_t run = wave; run < count; run += waves)
            relax_run(self, run, teleport_mass, change);
#pragma omp for schedule(dynamic)
        for (int64_t run = wave; run < count; run += waves)
            apply_run(self, &schedule->runs[run], teleport_mass, change);
    }
    add_block_sums(self);
    return self->sums.moved / self->sums.total;
}

/* Replaces the iterate with the best mixture of the cycle's iterates. Returns the factor by which
 * that should shrink the next change. */
static double extrapolate(solver *self)
{
#pragma omp parallel for num_threads(self->threads)
    for (int64_t i = 0; i < self->schedule.block_count; i++)
        spg_block_gram(&self->state, self->schedule.blocks[i], self->grams[i]);
    double gram[SPG_MOST_VECTORS][SPG_MOST_VECTORS] = {{0}},
           solved[SPG_MOST_VECTORS][SPG_MOST_VECTORS];
    for (int64_t i = 0; i < self->schedule.block_count; i++)
        for (int row = 0; row < SPG_SWEEPS_PER_CYCLE; row++)
            for (int column = 0; column <= row; column++)
                gram[column][row] = gram[row][column] += self->grams[i][row][column];
    double mixture[SPG_MOST_VECTORS], left = 0;
    if (!spg_best_mixture(memcpy(solved, gram, sizeof gram), SPG_SWEEPS_PER_CYCLE, mixture))
        return 1;

    /* Iterate j holds the changes up to its own, so change i is missing from those before it. */
    float undone[SPG_SWEEPS_PER_CYCLE];
    double earlier = 0;
    for (int i = 0; i < SPG_SWEEPS_PER_CYCLE; earlier += mixture[i++]) {
        undone[i] = (float)earlier;
        self->teleport.latest -= earlier * self->teleport.changes[i];
        left += mixture[i] * gram[0][i]; /* every row of gram · mixture is the least square */
    }
#pragma omp parallel for num_threads(self->threads)
    for (int64_t i = 0; i < self->schedule.block_count; i++)
        self->block_sums[i] = spg_block_mix(&self->state, self->schedule.blocks[i], undone);
    add_block_sums(self);
    return sqrt(fmax(0, left) / gram[SPG_SWEEPS_PER_CYCLE - 1][SPG_SWEEPS_PER_CYCLE - 1]);
}

static void prove(solver *self, double *ranks, spg_convergence *progress)
{
    sum_exactly(self);
    const spg_rank_sums sums = self->sums;
#pragma omp parallel for num_threads(self->threads) \
    schedule(dynamic, self->schedule.block_count / 256 + 1)
    for (int64_t i = 0; i < self->schedule.block_count; i++)
        self->block_sums[i].moved =
            spg_block_step(&self->state, self->schedule.blocks[i], sums, ranks);
    add_block_sums(self);
    progress->iterations++;
    progress->error_bound = self->sums.moved * self->state.damping / (1 - self->state.damping);
}

/* The convergence so far. A move is the relative L1 change of a sweep, and a pace is the ratio of
 * two successive moves. */
typedef struct history {
    int64_t sweeps;
    double first_move, last_move, cycle_move; /* `cycle_move` ended the previous cycle */
    double recent_pace; /* between the latest two sweeps with no extrapolation between them */
    double expected;    /* the next move */
    bool stalled;
} history;

static void advance(solver *self, history *so_far, double goal)
{
    const int in_cycle = (int)(so_far->sweeps++ % SPG_SWEEPS_PER_CYCLE);
    const double moved = sweep(self, in_cycle);
    if (so_far->sweeps == 1)
        so_far->first_move = moved;
    if (in_cycle > 0)
        so_far->recent_pace = moved / so_far->last_move;
    so_far->last_move = moved;
    /* A proof that fails costs a pass, and so does a sweep too many. The mean pace is too
     * optimistic and the recent pace too pessimistic, so their geometric mean predicts the next
     * move. */
    const double pace = pow(moved / so_far->first_move, 1 / fmax(1, (double)so_far->sweeps - 1));
    so_far->expected = moved * sqrt(pace * so_far->recent_pace);
    so_far->stalled = !(moved > NOISE);
    if (in_cycle < SPG_SWEEPS_PER_CYCLE - 1 || so_far->expected <= goal)
        return;
    /* Stop where one power step would gain more than the whole cycle did. */
    so_far->stalled |= !(moved < self->state.damping * so_far->cycle_move);
    so_far->cycle_move = moved;
    if (!so_far->stalled)
        so_far->expected *= extrapolate(self);
}

static spg_status solve(solver *self, const spg_pagerank_options *options, double *ranks,
                        spg_convergence *progress, spg_error *error)
{
    const double amplification = options->damping / (1 - options->damping);
    const int64_t most_sweeps = options->max_iterations - 1;
    history so_far = {.cycle_move = INFINITY, .recent_pace = 1};
    do {
        so_far.expected = INFINITY;
        while (so_far.expected * amplification > options->tolerance && !so_far.stalled &&
               progress->iterations < most_sweeps) {
            SPG_TRY(spg_report_ranking(options, so_far.expected * amplification, error));
            advance(self, &so_far, options->tolerance / amplification);
            progress->iterations++;
        }
        prove(self, ranks, progress);
    } while (progress->error_bound > options->tolerance && !so_far.stalled &&
             progress->iterations < most_sweeps);
    return SPG_OK;
}

static spg_status allocate(solver *self, spg_error *error)
{
    const int64_t rows = self->state.in_edges.rows;
    SPG_TRY(spg_schedule_create(&self->state.in_edges, &self->schedule, error));
    if (self->schedule.tiled)
        SPG_TRY(spg_allocate_tiles(&self->state.in_edges, self->schedule.run_count, &self->tiles,
                                   error));
    bool made =
        (self->block_sums = spg_alloc(self->schedule.block_count, sizeof *self->block_sums)) &&
        (self->grams = spg_alloc(self->schedule.block_count, sizeof *self->grams)) &&
        (self->state.weights = spg_alloc(rows, sizeof(float))) &&
        (self->state.contributions = spg_alloc(rows, sizeof(float)));
    for (int i = 0; made && i < SPG_SWEEPS_PER_CYCLE; i++)
        made = (self->state.changes[i] = spg_alloc(rows, sizeof(float)));
    return made ? SPG_OK : spg_out_of_memory(error);
}

static void release(solver *self)
{
    spg_schedule_release(&self->schedule);
    spg_release_tiles(&self->tiles);
    spg_free(self->block_sums);
    spg_free(self->grams);
    spg_free(self->state.weights);
    spg_free(self->state.contributions);
    for (int i = 0; i < SPG_SWEEPS_PER_CYCLE; i++)
        spg_free(self->state.changes[i]);
}

spg_status spg_pagerank_gauss_seidel(const spg_transition *transition,
                                     const spg_pagerank_options *options, spg_tensor **ranks,
                                     spg_convergence *progress, spg_error *error)
{
    spg_status status;
    const spg_csr csr = spg_csr_of(transition->graph->in_edges);
    const int64_t work = csr.entries + csr.rows;
    const double bound_before = progress->error_bound;
    const spg_tensor *out_weights;
    *ranks = NULL;
    if (transition->backend->id != SPG_BACKEND_NATIVE || work < spg_smallest_gauss_seidel ||
        options->damping == 0)
        return SPG_OK;
    SPG_TRY(spg_cached_degree(transition->graph, SPG_DEGREE_OUT_WEIGHT, &out_weights, error));
    solver self = {
        .state = {.in_edges = csr,
                  .damping = options->damping,
                  .out_weights = spg_elements(out_weights),
                  .teleport = options->personalization ? spg_elements(transition->teleport) : NULL},
        .threads = spg_threads_for(work)};
    SPG_TRY_OR_CLEANUP(allocate(&self, error));
    if (start(&self)) {
        SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_FLOAT64, csr.rows, ranks, error));
        status = solve(&self, options, spg_elements(*ranks), progress, error);
    }
    if (!isfinite(progress->error_bound)) { /* an extrapolation overflowed */
        spg_tensor_release(*ranks);
        *ranks = NULL;
        progress->error_bound = bound_before;
    }
cleanup:
    release(&self);
    return status;
}
