/* A batch's operators and panels. */
#include "graph/personal/batch.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <float.h>

enum {
    BYTES_PER_CELL = 2 * sizeof(double) + (SPG_BATCH_CYCLE + 1) * sizeof(float),
    /* The panels take at most this part of the machine's memory, unless one column is more. */
    MEMORY_PARTS = 4
};

int64_t spg_batch_width(const spg_graph *graph, int64_t sources)
{
    const uint64_t column_bytes = (spg_graph_node_count(graph) + 1) * (uint64_t)BYTES_PER_CELL;
    const int64_t fitting = (int64_t)(spg_memory_limit() / MEMORY_PARTS / column_bytes);
    int64_t width = SPG_BATCH_WIDTH;
    while (width > 1 && (width > fitting || width / 2 >= sources))
        width /= 2;
    return width;
}

spg_status spg_require_walkable(const spg_graph *graph, spg_error *error)
{
    const spg_tensor *out_weights;
    SPG_TRY(spg_require_weights_within(
        graph, 0, DBL_MAX,
        "PageRank takes no negative or non-finite weight (--unweighted ignores weights)", error));
    SPG_TRY(spg_cached_degree(graph, SPG_DEGREE_OUT_WEIGHT, &out_weights, error));
    const double *sums = spg_elements(out_weights);
    const int64_t rows = spg_graph_node_count(graph);
    bool usable = true;
#pragma omp parallel for num_threads(spg_threads_for(rows)) reduction(&& : usable)
    for (int64_t row = 0; row < rows; row++)
        usable &= spg_is_usable_out_weight(sums[row]);
    return usable ? SPG_OK
                  : SPG_FAIL(error, SPG_ERROR_INPUT,
                             "a node's weights sum to less than 1e-280 or more than 1e280; "
                             "rescale them");
}

/* Weights become chances, which float32 holds however large or small the weights are. */
static spg_status walk_matrix(const spg_graph *graph, const double *out_weights,
                              spg_sparse **matrix, spg_error *error)
{
    const spg_csr csr = spg_csr_of(graph->inflow);
    const double *weights = csr.values;
    if (!weights) {
        *matrix = spg_sparse_retain(graph->inflow);
        return SPG_OK;
    }
    spg_tensor *values;
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, csr.entries, &values, error));
    double *chances = spg_elements(values);
#pragma omp parallel for num_threads(spg_threads_for(csr.entries))
    for (int64_t entry = 0; entry < csr.entries; entry++)
        chances[entry] =
            weights[entry] > 0 ? weights[entry] / out_weights[spg_column_at(&csr, entry)] : 0;
    const spg_status status = spg_sparse_with_values(graph->inflow, values, matrix, error);
    spg_tensor_release(values);
    return status;
}

static void fill_units(const spg_batch *batch, const double *out_degrees, float *inverses)
{
    double *units = spg_elements(batch->units);
#pragma omp parallel for num_threads(spg_threads_for(batch->rows))
    for (int64_t row = 0; row < batch->rows; row++) {
        units[row] = out_degrees && out_degrees[row] > 0 ? out_degrees[row] : 1;
        inverses[row] = (float)(1 / units[row]);
    }
}

static spg_status prepare_operators(spg_batch *batch, const spg_graph *graph,
                                    const spg_backend_table *backend, spg_error *error)
{
    spg_status status;
    const spg_tensor *out_weights;
    spg_sparse *matrix = NULL;
    spg_tensor *inverses = NULL;
    SPG_TRY(spg_cached_degree(graph, SPG_DEGREE_OUT_WEIGHT, &out_weights, error));
    SPG_TRY(walk_matrix(graph, spg_elements(out_weights), &matrix, error));
    SPG_TRY_OR_CLEANUP(spg_operator_prepare_on(backend, matrix, SPG_FLOAT32, &batch->rough, error));
    SPG_TRY_OR_CLEANUP(spg_operator_prepare_on(backend, matrix, SPG_FLOAT64, &batch->exact, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_FLOAT64, batch->rows, &batch->units, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_FLOAT32, batch->rows, &inverses, error));
    fill_units(batch, spg_graph_is_weighted(graph) ? NULL : spg_elements(out_weights),
               spg_elements(inverses));
    status = spg_operator_import(&batch->rough, inverses, &batch->inverse_units, error);
cleanup:
    spg_sparse_release(matrix);
    spg_tensor_release(inverses);
    return status;
}

spg_status spg_batch_prepare(spg_batch *batch, const spg_graph *graph,
                             const spg_backend_table *backend, double damping, int64_t width,
                             spg_error *error)
{
    const int64_t rows = spg_graph_node_count(graph);
    *batch = (spg_batch){.rows = rows, .width = width, .damping = damping};
    SPG_TRY(prepare_operators(batch, graph, backend, error));
    SPG_TRY(spg_empty_matrix(SPG_FLOAT64, rows, width, &batch->shares, error));
    SPG_TRY(spg_empty_matrix(SPG_FLOAT64, rows, width, &batch->visits, error));
    for (int i = 0; i < SPG_BATCH_CYCLE; i++)
        SPG_TRY(spg_empty_matrix(SPG_FLOAT32, rows, width, &batch->residuals[i], error));
    return spg_empty_matrix(SPG_FLOAT32, rows, width, &batch->mixed, error);
}

void spg_batch_release(spg_batch *batch)
{
    spg_operator_release(&batch->rough);
    spg_operator_release(&batch->exact);
    spg_tensor_release(batch->units);
    spg_tensor_release(batch->inverse_units);
    spg_tensor_release(batch->shares);
    spg_tensor_release(batch->visits);
    for (int i = 0; i < SPG_BATCH_CYCLE; i++)
        spg_tensor_release(batch->residuals[i]);
    spg_tensor_release(batch->mixed);
}

static spg_status step_on_device(const spg_operator *walk, spg_step step, spg_error *error)
{
    spg_status status;
    spg_tensor *target = step.y, *x = NULL, *y = NULL, *host = NULL;
    SPG_TRY_OR_CLEANUP(spg_operator_import(walk, step.x, &x, error));
    SPG_TRY_OR_CLEANUP(spg_operator_empty(walk, 2, target->geometry.shape, &y, error));
    step.x = x;
    step.y = y;
    SPG_TRY_OR_CLEANUP(spg_operator_step(walk, &step, error));
    SPG_TRY_OR_CLEANUP(spg_operator_export(y, &host, error));
    status = spg_copy_into(target, host, error);
cleanup:
    spg_tensor_release(x);
    spg_tensor_release(y);
    spg_tensor_release(host);
    return status;
}

spg_status spg_batch_multiply(const spg_batch *batch, const spg_tensor *x, spg_tensor *y,
                              spg_error *error)
{
    const bool rough = x->dtype == SPG_FLOAT32;
    const spg_operator *walk = rough ? &batch->rough : &batch->exact;
    const spg_step step = {
        .scale = batch->damping, .post = rough ? batch->inverse_units : NULL, .x = x, .y = y};
    return walk->backend->device ? step_on_device(walk, step, error)
                                 : spg_operator_step(walk, &step, error);
}
