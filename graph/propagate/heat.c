/* The heat kernel by uniformisation: exp(−t(I − S)) is the mean of S^k over a Poisson-distributed
 * k. Where |S^k·x| ≤ slack·growth^k·max|x|, cutting the series short costs at most slack·max|x|
 * times the weights that were left out. Nothing here needs S to be symmetric.
 *
 * Each stage covers the time τ = t / stages, by Σ q_k·(S / growth)^k for k = 0..terms, where
 * q_k = e^(−τ)·(τ·growth)^k / k!. */
#include "graph/propagate/methods.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/reals.h"

/* The limit on τ·growth, so that the first weight stays far from underflow. */
static const double LONGEST_STAGE = 512;

/* The limits on τ·(growth − 1), the logarithm of the weights' sum. Terms that may cancel must stay
 * small. */
static const double STEEPEST_STAGE = 16, STEEPEST_SIGNED_STAGE = 2;

typedef struct power_bound {
    double growth, slack;
    bool has_negative_weight;
} power_bound;

/* One of the diagonals of S, on the host; with no elements, `absent` throughout. */
typedef struct diagonal {
    const void *elements;
    spg_dtype dtype;
    double absent;
} diagonal;

static diagonal diagonal_of(const spg_tensor *vector, double absent)
{
    return vector ? (diagonal){spg_elements(vector), vector->dtype, absent}
                  : (diagonal){.absent = absent};
}

static double diagonal_at(diagonal of, int64_t row)
{
    return of.elements ? spg_real_at(of.elements, of.dtype, row) : of.absent;
}

/* Any S is bounded by its largest absolute row sum. One that is normalised from weights of one sign
 * does not grow at all: its rows or its columns sum to at most 1, or for `sym` would do so after
 * scaling by the roots of the degrees. */
static power_bound bound_powers(const spg_graph *graph, spg_normalization norm, diagonal left,
                                diagonal loops, diagonal right)
{
    const spg_csr csr = spg_csr_of(graph->in_edges);
    const diagonal weights = {csr.values, spg_sparse_dtype(graph->in_edges), 1};
    const bool reads_edges = csr.values || norm == SPG_NORMALIZATION_NONE;
    double heaviest = 1, lightest_edge = 0, most = 0, least = INFINITY;
#pragma omp parallel for num_threads(spg_threads_for(csr.rows + csr.entries)) \
    schedule(dynamic, 1024) reduction(max                                     \
                                      : heaviest, most) reduction(min         \
                                                                  : lightest_edge, least)
    for (int64_t row = 0; row < csr.rows; row++) {
        const double scale = diagonal_at(left, row);
        const int64_t end = reads_edges ? spg_row_start(&csr, row + 1) : 0;
        double sum = diagonal_at(loops, row) * diagonal_at(right, row);
        for (int64_t entry = spg_row_start(&csr, row); entry < end; entry++) {
            const double weight = diagonal_at(weights, entry);
            lightest_edge = weight < lightest_edge ? weight : lightest_edge;
            sum += fabs(weight) * diagonal_at(right, spg_column_at(&csr, entry));
        }
        heaviest = fmax(heaviest, scale * sum);
        most = fmax(most, scale);
        least = scale > 0 ? fmin(least, scale) : least;
    }
    if (lightest_edge < 0 || norm == SPG_NORMALIZATION_NONE)
        return (power_bound){heaviest, 1, lightest_edge < 0};
    const double slack = norm == SPG_NORMALIZATION_WALK  ? (double)csr.rows
                         : norm == SPG_NORMALIZATION_SYM ? most / least
                                                         : 1;
    return (power_bound){1, fmax(slack, 1), false};
}

static spg_status bound_operator(const spg_diffusion *diffusion, spg_normalization norm,
                                 power_bound *bound, spg_error *error)
{
    spg_status status = SPG_OK;
    const spg_tensor *const diagonals[] = {diffusion->left, diffusion->loops, diffusion->right};
    spg_tensor *on_host[SPG_COUNT_OF(diagonals)] = {NULL};
    for (size_t i = 0; i < SPG_COUNT_OF(diagonals); i++)
        if (diagonals[i])
            SPG_TRY_OR_CLEANUP(spg_operator_export(diagonals[i], &on_host[i], error));
    *bound = bound_powers(diffusion->graph, norm, diagonal_of(on_host[0], 1),
                          diagonal_of(on_host[1], 0), diagonal_of(on_host[2], 1));
cleanup:
    for (size_t i = 0; i < SPG_COUNT_OF(diagonals); i++)
        spg_tensor_release(on_host[i]);
    return status;
}

/* Past their peak the weights fall faster than a geometric series, whose sum bounds the rest. */
static void count_terms(double allowance, spg_series *series)
{
    const double peak = series->stage_time * series->growth;
    series->last_weight = exp(-series->stage_time);
    for (series->terms = 1;; series->terms++) {
        series->last_weight *= peak / (double)series->terms;
        const double ratio = peak / (double)(series->terms + 1);
        if (ratio < 1 && series->last_weight * ratio / (1 - ratio) <= allowance)
            return;
    }
}

/* Keeps enough terms for the bound that <spargo/jobs.h> states. */
static spg_status truncate_series(const spg_diffusion *diffusion,
                                  const spg_propagate_options *rules, spg_series *series,
                                  spg_error *error)
{
    power_bound bound;
    *series = (spg_series){.growth = 1};
    if (rules->time == 0)
        return SPG_OK;
    SPG_TRY(bound_operator(diffusion, rules->norm, &bound, error));
    const double steepest = bound.has_negative_weight ? STEEPEST_SIGNED_STAGE : STEEPEST_STAGE;
    const double stages = fmax(
        1, ceil(rules->time * fmax(bound.growth / LONGEST_STAGE, (bound.growth - 1) / steepest)));
    if (!(rules->time * bound.growth <= 1e9))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "heat for the time %g would take over 10^9 products; shorten --time%s",
                        rules->time, bound.growth > 1 ? ", or see --norm" : "");
    const bool is_double = spg_sparse_dtype(diffusion->in_edges.matrix) == SPG_FLOAT64;
    *series = (spg_series){
        .stages = (int64_t)stages, .growth = bound.growth, .stage_time = rules->time / stages};
    count_terms((is_double ? 1e-13 : 1e-7) / bound.slack / stages, series);
    return SPG_OK;
}

static int64_t estimate_products(const spg_propagate_options *rules)
{
    return (int64_t)fmin(rules->time + 8 * sqrt(rules->time), INT32_MAX);
}

/* z_scale runs down the weights, from q_(terms − 1) to q_0. */
static void set_factors(const spg_propagate_options *rules, const spg_series *series,
                        int64_t hops_left, spg_step *step)
{
    (void)rules;
    const bool is_first = hops_left == series->terms;
    step->scale = (is_first ? series->last_weight : 1) / series->growth;
    step->z_scale = (is_first ? series->last_weight : step->z_scale) /
                    (series->stage_time * series->growth) * (double)hops_left;
}

const spg_method_row SPG_HEAT_METHOD = {.add_loops = SPG_LOOPS_MISSING,
                                        .set_factors = set_factors,
                                        .estimate_products = estimate_products,
                                        .truncate = truncate_series};
