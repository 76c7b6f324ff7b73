#include "graph/surfer.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/copy.h"
#include "formats/native/native.h"
#include "graph/order.h"

#include <float.h>

enum {
    /* About what a ranking takes. It serves only to choose the back end. */
    USUAL_STEPS = 20
};

/* Moves a host tensor to the back end, in place of itself. */
static spg_status import(const spg_surfer *walk, spg_tensor **tensor, spg_error *error)
{
    spg_tensor *host = *tensor;
    *tensor = NULL;
    const spg_status status = spg_operator_import(&walk->inflow, host, tensor, error);
    spg_tensor_release(host);
    return status;
}

/* `length` copies of a number that share one element. */
static spg_status repeat(double value, int64_t length, spg_tensor **result, spg_error *error)
{
    spg_tensor *one;
    SPG_TRY(spg_tensor_copy_from(&value, SPG_FLOAT64, 0, NULL, &one, error));
    const spg_status status = spg_expand(one, 1, &length, result, error);
    spg_tensor_release(one);
    return status;
}

/* Scales a host vector with no negative element to a sum of 1. */
static spg_status normalize(spg_tensor *vector, double *total, spg_error *error)
{
    spg_tensor *sum;
    SPG_TRY(spg_sum(vector, 0, false, &sum, error));
    *total = *(const double *)spg_elements(sum);
    spg_tensor_release(sum);
    return SPG_HOST_VECTORS.combine(vector, &vector, &(double){1 / *total}, 1, error);
}

static spg_status prepare_restart(const spg_graph *graph, const spg_tensor *personalization,
                                  spg_tensor **restart, spg_error *error)
{
    const int64_t nodes = spg_graph_node_count(graph);
    if (!personalization)
        return repeat(1 / (double)nodes, nodes, restart, error);
    if (personalization->geometry.dims != 1 || spg_size_of(personalization, 0) != nodes ||
        spg_dtype_is_complex(personalization->dtype))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the personalization must be a vector of %" PRId64 " real weights", nodes);
    spg_tensor *by_row;
    SPG_TRY(spg_to_row_order(graph, personalization, &by_row, error));
    const spg_status copied = spg_clone_as(by_row, SPG_FLOAT64, restart, error);
    spg_tensor_release(by_row);
    SPG_TRY(copied);
    const double *weights = spg_elements(*restart);
    for (int64_t node = 0; node < nodes; node++)
        if (!(weights[node] >= 0))
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "a restart weight is %g, but none may be negative", weights[node]);
    double total;
    SPG_TRY(normalize(*restart, &total, error));
    if (!isnormal(total))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the restart weights sum to %g; at least one must be positive, and all finite", total);
    return SPG_OK;
}

static spg_status prepare_weights(const spg_graph *graph, spg_surfer *walk, spg_error *error)
{
    const int64_t nodes = spg_graph_node_count(graph);
    const spg_tensor *out_weights;
    SPG_TRY(spg_cached_degree(graph, SPG_DEGREE_OUT_WEIGHT, &out_weights, error));
    const double *out = spg_elements(out_weights);
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, nodes, &walk->inverse_weights, error));
    double *inverses = spg_elements(walk->inverse_weights);
    bool any_dangling = false, representable = true;
#pragma omp parallel for num_threads(spg_threads_for(nodes)) reduction(|| : any_dangling) reduction(&& : representable)
    for (int64_t node = 0; node < nodes; node++) {
        inverses[node] = 1 / (out[node] + (out[node] == 0));
        any_dangling |= out[node] == 0;
        representable &= inverses[node] >= 1e-280 && inverses[node] <= 1e280;
    }
    if (!representable)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a node's weights sum to less than 1e-280 or more than 1e280; rescale them");
    if (!any_dangling) {
        walk->weights = spg_tensor_retain(out_weights);
        return SPG_OK;
    }
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, nodes, &walk->weights, error));
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, nodes, &walk->dangling, error));
    double *weights = spg_elements(walk->weights), *dangling = spg_elements(walk->dangling);
#pragma omp parallel for num_threads(spg_threads_for(nodes))
    for (int64_t node = 0; node < nodes; node++) {
        dangling[node] = out[node] == 0;
        weights[node] = out[node] + dangling[node];
    }
    return SPG_OK;
}

spg_status spg_surfer_prepare(const spg_graph *graph, double damping,
                              const spg_tensor *personalization, spg_surfer *walk, spg_error *error)
{
    walk->graph = graph;
    walk->damping = damping;
    SPG_TRY(spg_require_weights_within(
        graph, 0, DBL_MAX,
        "PageRank takes no negative or non-finite weight (--unweighted ignores weights)", error));
    const spg_backend fastest = spg_fastest_for_job(graph->inflow, SPG_FLOAT64, 1, USUAL_STEPS);
    SPG_TRY(spg_operator_prepare_on(spg_backend_for(fastest), graph->inflow, SPG_FLOAT64,
                                    &walk->inflow, error));
    SPG_TRY(prepare_restart(graph, personalization, &walk->restart, error));
    SPG_TRY(prepare_weights(graph, walk, error));
    /* Equal restart weights stay one number wherever the back end can read the host's memory. */
    if (personalization || walk->inflow.backend->memory->device != SPG_DEVICE_CPU)
        SPG_TRY(import(walk, &walk->restart, error));
    SPG_TRY(import(walk, &walk->weights, error));
    SPG_TRY(import(walk, &walk->inverse_weights, error));
    return import(walk, &walk->dangling, error);
}

void spg_surfer_release(spg_surfer *walk)
{
    spg_tensor_release(walk->weights);
    spg_tensor_release(walk->inverse_weights);
    spg_tensor_release(walk->dangling);
    spg_tensor_release(walk->restart);
    spg_operator_release(&walk->inflow);
}

spg_status spg_surfer_start(const spg_surfer *walk, bool from_restart, spg_tensor **shares,
                            spg_error *error)
{
    const int64_t nodes = spg_tensor_numel(walk->weights);
    const spg_vector_table *vectors = walk->inflow.backend->vectors;
    SPG_TRY(spg_operator_empty(&walk->inflow, 1, &nodes, shares, error));
    if (from_restart && spg_stride_of(walk->restart, 0) != 0)
        return vectors->multiply(*shares, walk->restart, walk->inverse_weights, error);
    return vectors->combine(*shares, &walk->inverse_weights, &(double){1 / (double)nodes}, 1,
                            error);
}

spg_status spg_surfer_step(const spg_surfer *walk, const spg_tensor *shares, spg_tensor *next,
                           spg_error *error)
{
    double stranded = 0;
    if (walk->dangling)
        SPG_TRY(walk->inflow.backend->vectors->dot(shares, walk->dangling, &stranded, error));
    const spg_step step = {.scale = walk->damping,
                           .x = shares,
                           .z_scale = walk->damping * stranded + (1 - walk->damping),
                           .z = walk->restart,
                           .post = walk->inverse_weights,
                           .y = next};
    return spg_operator_step(&walk->inflow, &step, error);
}

/* Extrapolation can overshoot a tiny rank. Lifting it to 0 removes as much error as rescaling
 * then adds, so the proved bound still holds. */
spg_status spg_surfer_ranks(const spg_surfer *walk, spg_tensor *shares, spg_tensor **ranks,
                            spg_error *error)
{
    spg_tensor *host;
    SPG_TRY(walk->inflow.backend->vectors->multiply(shares, shares, walk->weights, error));
    SPG_TRY(spg_operator_export(shares, &host, error));
    const int64_t nodes = spg_tensor_numel(host);
    double *values = spg_elements(host), total;
#pragma omp parallel for num_threads(spg_threads_for(nodes))
    for (int64_t node = 0; node < nodes; node++)
        values[node] = values[node] > 0 ? values[node] : 0;
    spg_status status = normalize(host, &total, error);
    if (status == SPG_OK)
        status = spg_to_node_order(walk->graph, host, ranks, error);
    spg_tensor_release(host);
    return status;
}
