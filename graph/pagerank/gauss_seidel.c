#include "graph/pagerank/gauss_seidel.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/pagerank/extrapolate.h"
#include "graph/pagerank/stencil.h"
#include "graph/view/degree.h"

int64_t spg_smallest_rough = 1 << 18;

enum {
    /* With this many, 15 in 16 of the edges that could bring a fresh share do. */
    MOST_WAVES = 16,
    /* Enough to repay a wave's two barriers, and to keep many threads busy. */
    BLOCKS_PER_WAVE = 128,
    /* Runs of so many blocks go to the waves in turn: long enough for the hardware's prefetcher,
     * and short enough that rows which lie near each other, as neighbours may, are in different
     * waves. */
    BLOCKS_PER_TURN = 8
};

/* About what rounding the shares moves, as a part of all rank. No sweep gets below it. */
static const double NOISE = 4e-8;

/* Solving for more of the returning restart than this would magnify the noise too far. */
static const double MOST_RETURNING = 2.0 / 3;

/* The rank that goes by the restart vector in a sweep. It is extrapolated as the shares are. */
typedef struct restart_flow {
    double latest, changes[SPG_ROUGH_CYCLE];
    double returning; /* the part of it that lands on isolated nodes, and so restarts again */
} restart_flow;

typedef struct solver {
    spg_rough rough;
    int threads;
    int64_t block_count, waves;
    spg_block *blocks;
    spg_tally *tallies; /* of each block */
    double (*grams)[SPG_ROUGH_CYCLE][SPG_ROUGH_CYCLE];
    spg_stencils *stencils;
    spg_tally sums;
    restart_flow restart;
} solver;

static void add_tallies(solver *self)
{
    self->sums = (spg_tally){0};
    for (int64_t i = 0; i < self->block_count; i++) {
        self->sums.total += self->tallies[i].total;
        self->sums.dangling += self->tallies[i].dangling;
        self->sums.returning += self->tallies[i].returning;
        self->sums.moved += self->tallies[i].moved;
    }
}

static void weigh(solver *self)
{
#pragma omp parallel for num_threads(self->threads)
    for (int64_t i = 0; i < self->block_count; i++)
        self->tallies[i] = spg_block_weigh(&self->rough, self->blocks[i]);
    add_tallies(self);
}

/* Blocks follow from the graph alone. False where one row would hold up its whole wave. */
static bool cut_into_blocks(solver *self)
{
    const spg_csr *csr = &self->rough.in_edges;
    const int64_t shares = self->block_count;
#pragma omp parallel for num_threads(self->threads)
    for (int64_t i = 0; i < shares; i++)
        self->blocks[i].end_row = spg_csr_share_start(csr, i + 1, shares);
    int64_t first_row = 0, longest = 0;
    self->block_count = 0;
    for (int64_t i = 0; i < shares; i++) {
        const int64_t end_row = self->blocks[i].end_row;
        longest = spg_max_i64(longest, spg_row_start(csr, end_row) - spg_row_start(csr, first_row));
        if (end_row > first_row)
            self->blocks[self->block_count++] =
                (spg_block){.first_row = first_row, .end_row = end_row};
        first_row = end_row;
    }
    self->waves = spg_min_i64(MOST_WAVES, 1 + self->block_count / BLOCKS_PER_WAVE);
    return longest <=
           spg_max_i64(csr->entries / MOST_WAVES, (int64_t)BLOCKS_PER_WAVE * SPG_BLOCK_WORK);
}

/* Whether a block's sources lie between the turns of its wave that come before and after its own.
 */
static bool is_secluded(const solver *self, int64_t block)
{
    const int64_t first = block / BLOCKS_PER_TURN * BLOCKS_PER_TURN,
                  stride = self->waves * BLOCKS_PER_TURN;
    const int64_t before = first - stride + BLOCKS_PER_TURN, after = first + stride;
    return spg_block_reads_within(
        &self->rough.in_edges, self->blocks[block], before > 0 ? self->blocks[before].first_row : 0,
        after < self->block_count ? self->blocks[after].first_row : self->rough.in_edges.rows);
}

/* Sets the block's flags, while other threads read its bounds. */
static void characterize(solver *self, int64_t index)
{
    spg_block *block = &self->blocks[index];
    block->scattered = spg_block_is_scattered(&self->rough.in_edges, *block);
    block->secluded = is_secluded(self, index);
    block->regular = block->secluded && spg_block_is_regular(&self->rough.in_edges, *block);
    if (block->regular && spg_stencils_find(&self->rough.in_edges, *block, &self->stencils[index]))
        block->stencils = &self->stencils[index];
}

static bool start(solver *self)
{
    bool fits = cut_into_blocks(self);
#pragma omp parallel for num_threads(self->threads) reduction(&& : fits)
    for (int64_t i = 0; i < self->block_count; i++) {
        characterize(self, i);
        fits = spg_block_start(&self->rough, self->blocks[i]) && fits;
    }
    if (!fits)
        return false;
    weigh(self);
    self->restart = (restart_flow){.latest = spg_first_restart(&self->rough),
                                   .returning = fmin(self->sums.returning, MOST_RETURNING)};
    return true;
}

/* A turn's part before its wave's barrier, while no share changes. */
static void look(const solver *self, int64_t first, double restarting, float *change)
{
    for (int64_t i = first; i < spg_min_i64(self->block_count, first + BLOCKS_PER_TURN); i++)
        if (!self->blocks[i].secluded)
            spg_block_relax(&self->rough, self->blocks[i], restarting, change);
}

static void move(solver *self, int64_t first, double restarting, float *change)
{
    for (int64_t i = first; i < spg_min_i64(self->block_count, first + BLOCKS_PER_TURN); i++)
        self->tallies[i] = self->blocks[i].secluded
                               ? spg_block_update(&self->rough, self->blocks[i], restarting, change)
                               : spg_block_apply(&self->rough, self->blocks[i], change);
}

/* The restart follows the total, so any multiple of the ranks is at rest. That spares Gauss-Seidel,
 * which does not keep the total, its slowest mode. The part q that returns would settle over many
 * sweeps, as a geometric series, so a gap is multiplied by the series' sum, 1 / (1 − q). Counting
 * other dangling nodes in q would make it swing on trees, where their rank arrives a sweep late. */
static double next_restart(solver *self, int turn)
{
    const double damping = self->rough.damping;
    const double due = damping * self->sums.dangling + (1 - damping) * self->sums.total;
    restart_flow *restart = &self->restart;
    const double gap = due - restart->latest;
    /* The restart never falls below half of what is due. */
    restart->changes[turn] = fmax(gap / (1 - restart->returning), gap - due / 2);
    return restart->latest += restart->changes[turn];
}

/* Returns the part of all rank that moved. */
static double sweep(solver *self, int turn)
{
    const double restarting = next_restart(self, turn);
    float *change = self->rough.changes[turn];
    const int64_t count = self->block_count, stride = self->waves * BLOCKS_PER_TURN;
#pragma omp parallel num_threads(self->threads)
    for (int64_t lead = 0; lead < stride; lead += BLOCKS_PER_TURN) {
#pragma omp for schedule(dynamic)
        for (int64_t first = lead; first < count; first += stride)
            look(self, first, restarting, change);
#pragma omp for schedule(dynamic)
        for (int64_t first = lead; first < count; first += stride)
            move(self, first, restarting, change);
    }
    add_tallies(self);
    return self->sums.moved / self->sums.total;
}

/* Moves to the best mixture of the cycle's iterates. Returns by how much that should shrink the
 * next change. */
static double extrapolate(solver *self)
{
#pragma omp parallel for num_threads(self->threads)
    for (int64_t i = 0; i < self->block_count; i++)
        spg_block_gram(&self->rough, self->blocks[i], self->grams[i]);
    double gram[SPG_MOST_VECTORS][SPG_MOST_VECTORS] = {{0}},
           solved[SPG_MOST_VECTORS][SPG_MOST_VECTORS];
    for (int64_t i = 0; i < self->block_count; i++)
        for (int row = 0; row < SPG_ROUGH_CYCLE; row++)
            for (int column = 0; column <= row; column++)
                gram[column][row] = gram[row][column] += self->grams[i][row][column];
    double mixture[SPG_MOST_VECTORS], left = 0;
    if (!spg_best_mixture(memcpy(solved, gram, sizeof gram), SPG_ROUGH_CYCLE, mixture))
        return 1;

    /* Iterate j holds the changes up to its own, so change i is missing from those before it. */
    float undone[SPG_ROUGH_CYCLE];
    double earlier = 0;
    for (int i = 0; i < SPG_ROUGH_CYCLE; earlier += mixture[i++]) {
        undone[i] = (float)earlier;
        self->restart.latest -= earlier * self->restart.changes[i];
        left += mixture[i] * gram[0][i]; /* every row of gram · mixture is the least square */
    }
#pragma omp parallel for num_threads(self->threads)
    for (int64_t i = 0; i < self->block_count; i++)
        self->tallies[i] = spg_block_mix(&self->rough, self->blocks[i], undone);
    add_tallies(self);
    return sqrt(fmax(0, left) / gram[SPG_ROUGH_CYCLE - 1][SPG_ROUGH_CYCLE - 1]);
}

static void prove(solver *self, double *ranks, spg_convergence *progress)
{
    weigh(self);
    const spg_tally sums = self->sums;
#pragma omp parallel for num_threads(self->threads) schedule(dynamic, self->block_count / 256 + 1)
    for (int64_t i = 0; i < self->block_count; i++)
        self->tallies[i].moved = spg_block_step(&self->rough, self->blocks[i], sums, ranks);
    add_tallies(self);
    progress->iterations++;
    progress->error_bound = self->sums.moved * self->rough.damping / (1 - self->rough.damping);
}

/* How the sweeps have gone. */
typedef struct record {
    int64_t sweeps;
    double first_move, last_move, cycle_move; /* the third is the last of the cycle before */
    double recent_pace; /* between the latest two sweeps with no extrapolation between them */
    double expected;    /* the next move */
    bool stalled;
} record;

static void advance(solver *self, record *so_far, double goal)
{
    const int turn = (int)(so_far->sweeps++ % SPG_ROUGH_CYCLE);
    const double moved = sweep(self, turn);
    if (so_far->sweeps == 1)
        so_far->first_move = moved;
    if (turn > 0)
        so_far->recent_pace = moved / so_far->last_move;
    so_far->last_move = moved;
    /* A proof that fails costs a pass, and so does a sweep too many. The pace since the start is
     * too hopeful a guide, and the recent one too wary. */
    const double pace = pow(moved / so_far->first_move, 1 / fmax(1, (double)so_far->sweeps - 1));
    so_far->expected = moved * sqrt(pace * so_far->recent_pace);
    so_far->stalled = !(moved > NOISE);
    if (turn < SPG_ROUGH_CYCLE - 1 || so_far->expected <= goal)
        return;
    /* One plain step would do better than that whole cycle did. */
    so_far->stalled |= !(moved < self->rough.damping * so_far->cycle_move);
    so_far->cycle_move = moved;
    if (!so_far->stalled)
        so_far->expected *= extrapolate(self);
}

static spg_status solve(solver *self, const spg_pagerank_options *options, double *ranks,
                        spg_convergence *progress, spg_error *error)
{
    const double amplification = options->damping / (1 - options->damping);
    const int64_t most_sweeps = options->max_iterations - 1;
    record so_far = {.cycle_move = INFINITY, .recent_pace = 1};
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
    const int64_t rows = self->rough.in_edges.rows;
    bool made = (self->blocks = spg_alloc(self->block_count, sizeof *self->blocks)) &&
                (self->tallies = spg_alloc(self->block_count, sizeof *self->tallies)) &&
                (self->grams = spg_alloc(self->block_count, sizeof *self->grams)) &&
                (self->stencils = spg_alloc(self->block_count, sizeof *self->stencils)) &&
                (self->rough.weights = spg_alloc(rows, sizeof(float))) &&
                (self->rough.shares = spg_alloc(rows, sizeof(float)));
    for (int i = 0; made && i < SPG_ROUGH_CYCLE; i++)
        made = (self->rough.changes[i] = spg_alloc(rows, sizeof(float)));
    return made ? SPG_OK : spg_out_of_memory(error);
}

static void release(solver *self)
{
    spg_free(self->blocks);
    spg_free(self->tallies);
    spg_free(self->grams);
    spg_free(self->stencils);
    spg_free(self->rough.weights);
    spg_free(self->rough.shares);
    for (int i = 0; i < SPG_ROUGH_CYCLE; i++)
        spg_free(self->rough.changes[i]);
}

spg_status spg_rank_roughly(const spg_transition *transition, const spg_pagerank_options *options,
                            spg_tensor **ranks, spg_convergence *progress, spg_error *error)
{
    spg_status status;
    const spg_csr csr = spg_csr_of(transition->graph->in_edges);
    const int64_t work = csr.entries + csr.rows;
    const double bound_before = progress->error_bound;
    const spg_tensor *out_weights;
    *ranks = NULL;
    if (transition->backend->id != SPG_BACKEND_NATIVE || work < spg_smallest_rough ||
        options->damping == 0)
        return SPG_OK;
    SPG_TRY(spg_cached_degree(transition->graph, SPG_DEGREE_OUT_WEIGHT, &out_weights, error));
    solver self = {
        .rough = {.in_edges = csr,
                  .damping = options->damping,
                  .out_weights = spg_elements(out_weights),
                  .restart = options->personalization ? spg_elements(transition->restart) : NULL},
        .threads = spg_threads_for(work),
        .block_count = spg_ceil_div(work, SPG_BLOCK_WORK)};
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
