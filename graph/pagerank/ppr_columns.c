/* The dense passes over a batch between its SpMMs: reduced-rank extrapolation of each column, and
 * the residual norms. */
#include "graph/pagerank/ppr_batch.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/pagerank/extrapolate.h"

enum {
    CYCLE = SPG_BATCH_CYCLE,
    PAIRS = CYCLE * (CYCLE + 1) / 2,
    MOST_CHUNKS = 256,
    SHORTEST_CHUNK = 1024,
    /* A mixture has few unknowns, and is checked on every row. Fitting it to this many will do. */
    FITTED_ROWS = 1 << 15
};

/* What a pass adds up for each column. */
enum {
    NORM,
    SUM,
    OTHER, /* the last sweep's norm, or Σy */
    MEASURES
};

/* Works on some rows, and adds to `sums`. */
typedef void (*pass_fn)(const spg_batch *batch, const void *job, int64_t begin, int64_t end,
                        spg_by_column *sums);

static spg_status run_pass(const spg_batch *batch, pass_fn pass, const void *job, int count,
                           spg_by_column *sums, spg_error *error)
{
    const int64_t chunks = spg_min_i64(MOST_CHUNKS, spg_ceil_div(batch->rows, SHORTEST_CHUNK));
    spg_by_column *partial = spg_alloc_zeroed(chunks * count, sizeof *partial);
    if (!partial)
        return spg_out_of_memory(error);
#pragma omp parallel for schedule(dynamic) num_threads(spg_threads_for(batch->rows * batch->width))
    for (int64_t chunk = 0; chunk < chunks; chunk++)
        pass(batch, job, spg_share_start(batch->rows, chunk, chunks),
             spg_share_start(batch->rows, chunk + 1, chunks), partial + chunk * count);
    memset(sums, 0, count * sizeof *sums);
    for (int64_t i = 0; i < chunks * count; i++)
        for (int64_t column = 0; column < batch->width; column++)
            sums[i % count][column] += partial[i][column];
    spg_free(partial);
    return SPG_OK;
}

void spg_batch_add(spg_batch *batch, const spg_push *push, int64_t source_number)
{
    const int64_t column = batch->columns++, width = batch->width;
    const double *units = spg_elements(batch->units);
    double *contributions = spg_elements(batch->contributions);
    float *latest = spg_elements(batch->latest);
    if (column == 0) {
#pragma omp parallel for num_threads(spg_threads_for(batch->rows *width))
        for (int64_t cell = 0; cell < batch->rows * width; cell++)
            contributions[cell] = latest[cell] = 0;
    }
#pragma omp parallel for num_threads(spg_threads_for(SPG_CACHE_LINE * push->rows.count))
    for (int64_t local = 0; local < push->rows.count; local++) {
        const int64_t row = push->rows.nodes[local];
        contributions[row * width + column] = spg_push_visits(push, local) / units[row];
        latest[row * width + column] =
            (float)((double)push->visits[local].residual * SPG_PUSH_UNIT / units[row]);
    }
    batch->after_plain_step = true;
    batch->source_numbers[column] = source_number;
    batch->totals[column] = spg_push_total(push, 0);
}

/* The dot products of each pair of changes, as visits, over the first rows of a chunk. */
static void multiply_pairs(const spg_batch *batch, const void *job, int64_t begin, int64_t end,
                           spg_by_column *sums)
{
    const int count = *(const int *)job;
    const int64_t width = batch->width;
    const double *units = spg_elements(batch->units);
    const float *changes[CYCLE];
    for (int i = 0; i < count; i++)
        changes[i] = spg_elements(batch->changes[i]);
    const int64_t fitted = spg_ceil_div(end - begin, spg_ceil_div(batch->rows, FITTED_ROWS));
    for (int64_t row = begin; row < begin + fitted; row++) {
        spg_by_column cells[CYCLE];
        for (int i = 0, pair = 0; i < count; i++) {
            for (int64_t column = 0; column < width; column++)
                cells[i][column] = units[row] * changes[i][row * width + column];
            for (int j = 0; j <= i; j++, pair++) {
#pragma omp simd
                for (int64_t column = 0; column < width; column++)
                    sums[pair][column] += cells[i][column] * cells[j][column];
            }
        }
    }
}

/* For each column, the coefficients of the cycle's changes in the new `latest` (`to_mix`), and in
 * the update of the solution (`to_add`). */
typedef struct mixing {
    int count;
    float to_mix[CYCLE][SPG_BATCH_WIDTH], to_add[CYCLE][SPG_BATCH_WIDTH];
} mixing;

static void apply_mixing(const spg_batch *batch, const void *job, int64_t begin, int64_t end,
                         spg_by_column *sums)
{
    const mixing *how = job;
    const int64_t width = batch->width;
    const double *units = spg_elements(batch->units);
    double *contributions = spg_elements(batch->contributions);
    float *mixed = spg_elements(batch->latest);
    const float *changes[CYCLE], *plain = spg_elements(batch->changes[how->count - 1]);
    for (int i = 0; i < how->count; i++)
        changes[i] = spg_elements(batch->changes[i]);
    float measures[MEASURES][SPG_BATCH_WIDTH] = {{0}}; /* they only steer, so float32 will do */
    for (int64_t row = begin; row < end; row++) {
        float mixture[SPG_BATCH_WIDTH] = {0}, addition[SPG_BATCH_WIDTH] = {0};
        for (int i = 0; i < how->count; i++)
            for (int64_t column = 0; column < width; column++) {
                mixture[column] += how->to_mix[i][column] * changes[i][row * width + column];
                addition[column] += how->to_add[i][column] * changes[i][row * width + column];
            }
        const float unit = (float)units[row];
#pragma omp simd
        for (int64_t column = 0; column < width; column++) {
            mixed[row * width + column] = mixture[column];
            contributions[row * width + column] += addition[column];
            measures[NORM][column] += unit * fabsf(mixture[column]);
            measures[SUM][column] += unit * mixture[column];
            measures[OTHER][column] += unit * fabsf(plain[row * width + column]);
        }
    }
    for (int measure = 0; measure < MEASURES; measure++)
        for (int64_t column = 0; column < width; column++)
            sums[measure][column] = measures[measure][column];
}

/* Sweep i adds uᵢ. So the mixture γ of the iterates before them would next add Σ γᵢuᵢ, and by then
 * holds each uᵢ as often as γᵢ + γᵢ₊₁ + ... */
static void plan_column(mixing *how, spg_by_column *products, int64_t column)
{
    double gram[SPG_MOST_VECTORS][SPG_MOST_VECTORS], mixture[SPG_MOST_VECTORS], tail = 0;
    for (int i = 0, pair = 0; i < how->count; i++)
        for (int j = 0; j <= i; j++, pair++)
            gram[i][j] = gram[j][i] = products[pair][column];
    const bool mixes = spg_best_mixture(gram, how->count, mixture);
    for (int i = how->count - 1; i >= 0; i--) {
        const double weight = mixes ? mixture[i] : i == how->count - 1;
        how->to_mix[i][column] = (float)weight;
        how->to_add[i][column] = (float)(tail += weight);
    }
}

/* A mixture is best in L2 and may be worse in L1. Undoing it in those columns keeps the convergence
 * of plain sweeps on every graph. Returns whether any column is worse. */
static bool plan_undo(mixing *how, spg_by_column *measures, int64_t columns)
{
    bool any = false;
    for (int64_t column = 0; column < columns; column++) {
        const bool worse = measures[NORM][column] > measures[OTHER][column];
        any |= worse;
        for (int i = 0; i < how->count; i++) {
            how->to_add[i][column] = worse ? 1 - how->to_add[i][column] : 0;
            if (worse)
                how->to_mix[i][column] = i == how->count - 1 ? 1.0F : 0.0F;
        }
    }
    return any;
}

spg_status spg_batch_extrapolate(spg_batch *batch, int count, double *size, spg_error *error)
{
    spg_by_column products[PAIRS], measures[MEASURES];
    mixing how = {.count = count};
    SPG_TRY(run_pass(batch, multiply_pairs, &count, PAIRS, products, error));
    for (int64_t column = 0; column < batch->columns; column++)
        plan_column(&how, products, column);
    SPG_TRY(run_pass(batch, apply_mixing, &how, MEASURES, measures, error));
    if (plan_undo(&how, measures, batch->columns))
        SPG_TRY(run_pass(batch, apply_mixing, &how, MEASURES, measures, error));
    *size = 0;
    for (int64_t column = 0; column < batch->columns; column++)
        *size = fmax(*size, (measures[NORM][column] + fabs(measures[SUM][column])) /
                                batch->totals[column]);
    return SPG_OK;
}

static void take_differences(const spg_batch *batch, const void *job, int64_t begin, int64_t end,
                             spg_by_column *sums)
{
    (void)job;
    const int64_t width = batch->width;
    const double *units = spg_elements(batch->units), *visits = spg_elements(batch->visits);
    double *contributions = spg_elements(batch->contributions);
    float *latest = spg_elements(batch->latest);
    for (int64_t row = begin; row < end; row++) {
        const double unit = units[row], inverse = 1 / unit;
#pragma omp simd
        for (int64_t column = 0; column < width; column++) {
            const int64_t cell = row * width + column;
            const double before = contributions[cell] * unit, difference = visits[cell] - before;
            latest[cell] = (float)(difference * inverse);
            contributions[cell] = visits[cell] * inverse;
            sums[NORM][column] += fabs(difference);
            sums[SUM][column] += difference;
            sums[OTHER][column] += before;
        }
    }
}

/* G teleports to the seeds whatever mass keeps the sum at 1. So, with r the residual, Σy·(G(x) −
 * x) = r − Σr·s. */
spg_status spg_batch_measure(spg_batch *batch, double *size, spg_error *error)
{
    spg_by_column sums[MEASURES];
    const double *units = spg_elements(batch->units),
                 *contributions = spg_elements(batch->contributions);
    double *visits = spg_elements(batch->visits);
    for (int64_t column = 0; column < batch->columns; column++) {
        SPG_FOR_SEEDS (seed, batch->queries, batch->source_numbers[column]) {
            const int64_t cell = seed->row * batch->width + column;
            visits[cell] += seed->weight;
            seed->residual = visits[cell] - contributions[cell] * units[seed->row];
        }
    }
    SPG_TRY(run_pass(batch, take_differences, NULL, MEASURES, sums, error));
    batch->after_plain_step = true;
    *size = 0;
    for (int64_t column = 0; column < batch->columns; column++) {
        double norm = sums[NORM][column];
        SPG_FOR_SEEDS (seed, batch->queries, batch->source_numbers[column]) {
            const double returned = sums[SUM][column] * seed->weight;
            norm = norm - fabs(seed->residual) + fabs(seed->residual - returned);
            visits[seed->row * batch->width + column] -= returned;
        }
        batch->totals[column] = sums[OTHER][column];
        *size = fmax(*size, isnan(norm) ? INFINITY : norm / fabs(batch->totals[column]));
    }
    return SPG_OK;
}
