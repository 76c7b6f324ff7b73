/* Correct and Smooth (Huang et al., 2021). A model's errors are alike among neighbours, so those
 * that are known are spread and added; the labels are alike too, so the result is spread again. */
#include "graph/learning/spread.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/reals.h"

/* A node that needs a larger factor was hardly reached, and takes its correction as it is. */
static const double LARGEST_AUTOMATIC_SCALE = 1000;

/* How far outside 0 to 1 rounding may have taken a probability. */
static const double LEEWAY = 1e-3;

typedef struct model {
    const void *predictions;
    const int64_t *class_of;
    spg_dtype dtype;
    int64_t nodes, classes;
} model;

static double prediction_at(const model *of, int64_t node, int64_t column)
{
    return spg_real_at(of->predictions, of->dtype, node * of->classes + column);
}

static spg_status require_probabilities(const model *of, const spg_names *names, spg_error *error)
{
    const int64_t count = of->nodes * of->classes;
    int64_t first = count;
#pragma omp parallel for num_threads(spg_threads_for(count)) reduction(min : first)
    for (int64_t i = 0; i < count; i++)
        if (!(fabs(spg_real_at(of->predictions, of->dtype, i) - 0.5) <= 0.5 + LEEWAY))
            first = spg_min_i64(first, i);
    if (first == count)
        return SPG_OK;
    spg_name_buffer buffer;
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "node \"%.80s\" has the prediction %g, which is no probability; give only a "
                    "column for each class, after any softmax",
                    spg_names_at(names, first / of->classes, &buffer),
                    spg_real_at(of->predictions, of->dtype, first));
}

static void fill_errors(const model *of, double unlabelled, void *errors)
{
#pragma omp parallel for num_threads(spg_threads_for(of->nodes * of->classes))
    for (int64_t node = 0; node < of->nodes; node++)
        for (int64_t column = 0; column < of->classes; column++)
            spg_set_real(errors, of->dtype, node * of->classes + column,
                         of->class_of[node] < 0
                             ? unlabelled
                             : (column == of->class_of[node]) - prediction_at(of, node, column));
}

static double row_norm(const model *of, const void *cells, int64_t node)
{
    double sum = 0;
    for (int64_t column = 0; column < of->classes; column++)
        sum += fabs(spg_real_at(cells, of->dtype, node * of->classes + column));
    return sum;
}

/* The mean L1 norm of the labelled nodes' errors, summed in fixed parts so that the thread count
 * does not matter. */
static double typical_error(const model *of, const void *errors, int64_t labelled)
{
    double sums[256] = {0}, total = 0;
    const int64_t shares = SPG_COUNT_OF(sums);
#pragma omp parallel for num_threads(spg_threads_for(of->nodes * of->classes))
    for (int64_t share = 0; share < shares; share++)
        for (int64_t node = spg_share_start(of->nodes, share, shares),
                     end = spg_share_start(of->nodes, share + 1, shares);
             node < end; node++)
            sums[share] += of->class_of[node] < 0 ? 0 : row_norm(of, errors, node);
    for (int64_t share = 0; share < shares; share++)
        total += sums[share];
    return total / (double)labelled;
}

/* Turns the spread errors into the corrected predictions, with the labels in their own rows. A
 * negative `scale` makes each correction as large as the `typical` error. */
static void apply_corrections(const model *of, double scale, double typical, void *cells)
{
#pragma omp parallel for num_threads(spg_threads_for(of->nodes * of->classes))
    for (int64_t node = 0; node < of->nodes; node++) {
        double factor = scale;
        if (scale < 0) {
            factor = typical / row_norm(of, cells, node);
            factor = factor <= LARGEST_AUTOMATIC_SCALE ? factor : 1;
        }
        for (int64_t column = 0, cell = node * of->classes; column < of->classes; column++, cell++)
            spg_set_real(cells, of->dtype, cell,
                         of->class_of[node] >= 0
                             ? column == of->class_of[node]
                             : prediction_at(of, node, column) +
                                   factor * spg_real_at(cells, of->dtype, cell));
    }
}

static spg_status correct(const spg_graph *graph, const spg_tensor *predictions,
                          const spg_tensor *labels, const spg_spreading *rules, double scale,
                          spg_tensor **corrected, spg_error *error)
{
    spg_tensor *errors;
    const model of = {spg_elements(predictions), spg_elements(labels), predictions->dtype,
                      spg_size_of(predictions, 0), spg_size_of(predictions, 1)};
    if (of.nodes != graph->nodes->count)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the predictions have %" PRId64 " rows, but the graph has %" PRId64
                        " nodes",
                        of.nodes, graph->nodes->count);
    SPG_TRY(require_probabilities(&of, graph->nodes, error));
    SPG_TRY(spg_empty_like(predictions, SPG_DTYPE_AUTO, &errors, error));
    fill_errors(&of, rules->resets ? NAN : 0, spg_elements(errors));
    const double typical = typical_error(&of, spg_elements(errors), spg_count_labelled(labels));
    const spg_status status = spg_spread(graph, errors, rules, corrected, error);
    if (status == SPG_OK)
        apply_corrections(&of, scale, typical, spg_elements(*corrected));
    spg_tensor_release(errors);
    return status;
}

spg_status spg_correct_and_smooth(const spg_graph *graph, const spg_tensor *predictions,
                                  const spg_tensor *labels,
                                  const spg_correct_and_smooth_options *options,
                                  spg_tensor **scores, spg_error *error)
{
    spg_status status;
    spg_correct_and_smooth_options given = SPG_CORRECT_AND_SMOOTH_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, &given, sizeof given, error));
    const spg_spreading correcting = {
        "correcting",       given.correct_hops,         given.correct_damping,
        given.correct_norm, .resets = given.scale >= 0, .lowest = -1};
    const spg_spreading smoothing = {"smoothing", given.smooth_hops, given.smooth_damping,
                                     given.smooth_norm, .lowest = 0};
    SPG_TRY(spg_check_spreading(&smoothing, error));
    if (!isfinite(given.scale))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the scale must be finite");

    spg_tensor *taken = NULL, *known = NULL, *corrected = NULL;
    SPG_TRY_OR_CLEANUP(spg_take_scores(predictions, &taken, error));
    SPG_TRY_OR_CLEANUP(
        spg_take_labels(labels, graph->nodes->count, spg_size_of(taken, 1), &known, error));
    SPG_TRY_OR_CLEANUP(spg_require_labelled(known, error));
    SPG_TRY_OR_CLEANUP(correct(graph, taken, known, &correcting, given.scale, &corrected, error));
    status = spg_spread(graph, corrected, &smoothing, scores, error);
cleanup:
    spg_tensor_release(taken);
    spg_tensor_release(known);
    spg_tensor_release(corrected);
    return status;
}
