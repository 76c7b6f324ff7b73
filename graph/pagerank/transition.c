#include "graph/pagerank/transition.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/copy.h"
#include "formats/native/native.h"
#include "graph/model/permutation.h"
#include "graph/view/degree.h"

#include <float.h>

/* Moves a host tensor to the back end, in place of itself. */
static spg_status import(const spg_transition *self, spg_tensor **tensor, spg_error *error)
{
    spg_tensor *host = *tensor;
    *tensor = NULL;
    const spg_status status = spg_operator_import(&self->in_edges, host, tensor, error);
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

static spg_status prepare_teleport(const spg_graph *graph, const spg_tensor *personalization,
                                   spg_tensor **teleport, spg_error *error)
{
    const int64_t nodes = spg_graph_node_count(graph);
    if (!personalization)
        return repeat(1 / (double)nodes, nodes, teleport, error);
    if (personalization->geometry.dims != 1 || spg_size_of(personalization, 0) != nodes ||
        spg_dtype_is_complex(personalization->dtype))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the personalization must be a vector of %" PRId64 " real weights", nodes);
    spg_tensor *by_row;
    SPG_TRY(spg_to_row_order(graph, personalization, &by_row, error));
    const spg_status copied = spg_clone_as(by_row, SPG_FLOAT64, teleport, error);
    spg_tensor_release(by_row);
    SPG_TRY(copied);
    const double *weights = spg_elements(*teleport);
    int64_t faulty = nodes;
#pragma omp parallel for num_threads(spg_threads_for(nodes)) reduction(min : faulty)
    for (int64_t row = 0; row < nodes; row++)
        faulty = weights[row] >= 0 ? faulty : spg_min_i64(faulty, row);
    if (faulty < nodes)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "a restart weight is %g, but none may be negative",
                        weights[faulty]);
    double total;
    SPG_TRY(normalize(*teleport, &total, error));
    if (!isnormal(total))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the restart weights sum to %g; at least one must be positive, and all finite", total);
    return SPG_OK;
}

static spg_status prepare_weights(const spg_graph *graph, spg_transition *self, spg_error *error)
{
    const int64_t nodes = spg_graph_node_count(graph);
    const spg_tensor *out_weights;
    SPG_TRY(spg_cached_degree(graph, SPG_DEGREE_OUT_WEIGHT, &out_weights, error));
    const double *out = spg_elements(out_weights);
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, nodes, &self->inverse_weights, error));
    double *inverses = spg_elements(self->inverse_weights);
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
        self->weights = spg_tensor_retain(out_weights);
        return SPG_OK;
    }
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, nodes, &self->weights, error));
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, nodes, &self->dangling, error));
    double *weights = spg_elements(self->weights), *dangling = spg_elements(self->dangling);
#pragma omp parallel for num_threads(spg_threads_for(nodes))
    for (int64_t node = 0; node < nodes; node++) {
        dangling[node] = out[node] == 0;
        weights[node] = out[node] + dangling[node];
    }
    return SPG_OK;
}

spg_status spg_transition_prepare(const spg_graph *graph, double damping,
                                  const spg_tensor *personalization, spg_transition *self,
                                  spg_error *error)
{
    self->graph = graph;
    self->damping = damping;
    SPG_TRY(spg_require_weights_within(graph, 0, DBL_MAX,
                                       "PageRank takes no negative or non-finite weight "
                                       "(--min-weight 0 leaves out the negative ones)",
                                       error));
    self->backend = spg_backend_for(SPG_BACKEND_NATIVE);
    return prepare_teleport(graph, personalization, &self->teleport, error);
}

spg_status spg_transition_load(spg_transition *self, spg_error *error)
{
    SPG_TRY(spg_operator_prepare_on(self->backend, self->graph->in_edges, SPG_FLOAT64,
                                    &self->in_edges, error));
    SPG_TRY(prepare_weights(self->graph, self, error));
    /* A uniform teleport vector stays one number wherever the back end can read the host's
     * memory. */
    if (self->backend->memory->device != SPG_DEVICE_CPU)
        SPG_TRY(import(self, &self->teleport, error));
    SPG_TRY(import(self, &self->weights, error));
    SPG_TRY(import(self, &self->inverse_weights, error));
    return import(self, &self->dangling, error);
}

void spg_transition_release(spg_transition *self)
{
    spg_tensor_release(self->weights);
    spg_tensor_release(self->inverse_weights);
    spg_tensor_release(self->dangling);
    spg_tensor_release(self->teleport);
    spg_operator_release(&self->in_edges);
}

spg_status spg_transition_start(const spg_transition *self, const spg_tensor *ranks,
                                spg_tensor **contributions, spg_error *error)
{
    const int64_t nodes = spg_tensor_numel(self->weights);
    const spg_vector_table *vectors = self->in_edges.backend->vectors;
    SPG_TRY(spg_operator_empty(&self->in_edges, 1, &nodes, contributions, error));
    if (ranks)
        return vectors->multiply(*contributions, ranks, self->inverse_weights, error);
    return vectors->combine(*contributions, &self->inverse_weights, &(double){1 / (double)nodes}, 1,
                            error);
}

spg_status spg_transition_step(const spg_transition *self, const spg_tensor *contributions,
                               spg_tensor *next, spg_error *error)
{
    double dangling_mass = 0;
    if (self->dangling)
        SPG_TRY(self->in_edges.backend->vectors->dot(contributions, self->dangling, &dangling_mass,
                                                     error));
    const spg_step step = {.scale = self->damping,
                           .x = contributions,
                           .z_scale = self->damping * dangling_mass + (1 - self->damping),
                           .z = self->teleport,
                           .post = self->inverse_weights,
                           .y = next};
    return spg_operator_step(&self->in_edges, &step, error);
}

/* Extrapolation can overshoot a tiny rank. Lifting it to 0 removes as much error as rescaling
 * then adds, so the proved bound still holds. */
spg_status spg_transition_ranks(const spg_transition *self, spg_tensor *contributions,
                                spg_tensor **ranks, spg_error *error)
{
    spg_tensor *host;
    SPG_TRY(self->in_edges.backend->vectors->multiply(contributions, contributions, self->weights,
                                                      error));
    SPG_TRY(spg_operator_export(contributions, &host, error));
    const int64_t nodes = spg_tensor_numel(host);
    double *values = spg_elements(host), total;
#pragma omp parallel for num_threads(spg_threads_for(nodes))
    for (int64_t node = 0; node < nodes; node++)
        values[node] = values[node] > 0 ? values[node] : 0;
    spg_status status = normalize(host, &total, error);
    if (status == SPG_OK)
        status = spg_to_node_order(self->graph, host, ranks, error);
    spg_tensor_release(host);
    return status;
}

spg_status spg_report_ranking(const spg_pagerank_options *options, double error_bound,
                              spg_error *error)
{
    const double fraction = log(error_bound / 2) / log(options->tolerance / 2);
    return spg_progress("ranking", fmin(1, fmax(0, fraction)), error);
}
