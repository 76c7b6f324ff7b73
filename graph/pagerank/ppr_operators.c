/* Prepares a batch: the transition matrix, its slices for the Gauss-Seidel waves, and the
 * panels. */
#include "graph/pagerank/ppr_batch.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/view/degree.h"

#include <float.h>

enum {
    BYTES_PER_CELL = 2 * sizeof(double) + (SPG_BATCH_CYCLE + 1) * sizeof(float),
    /* The panels take at most this part of the machine's memory, unless one column is more. */
    MEMORY_PARTS = 4,
    /* Entries and rows that repay starting the threads once more. */
    SMALLEST_WAVE = 1 << 14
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
    SPG_TRY(spg_require_weights_within(graph, 0, DBL_MAX,
                                       "PageRank takes no negative or non-finite weight "
                                       "(--min-weight 0 leaves out the negative ones)",
                                       error));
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

/* Turns weights into transition probabilities, which float32 holds whatever the weights' scale. */
static spg_status transition_matrix(const spg_graph *graph, const double *out_weights,
                                    spg_sparse **matrix, spg_error *error)
{
    const spg_csr csr = spg_csr_of(graph->in_edges);
    const double *weights = csr.values;
    if (!weights) {
        *matrix = spg_sparse_retain(graph->in_edges);
        return SPG_OK;
    }
    spg_tensor *values;
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, csr.entries, &values, error));
    double *probabilities = spg_elements(values);
#pragma omp parallel for num_threads(spg_threads_for(csr.entries))
    for (int64_t entry = 0; entry < csr.entries; entry++)
        probabilities[entry] =
            weights[entry] > 0 ? weights[entry] / out_weights[spg_column_at(&csr, entry)] : 0;
    const spg_status status = spg_sparse_with_values(graph->in_edges, values, matrix, error);
    spg_tensor_release(values);
    return status;
}

static void fill_units(const spg_batch *batch, const double *out_degrees)
{
    double *units = spg_elements(batch->units);
#pragma omp parallel for num_threads(spg_threads_for(batch->rows))
    for (int64_t row = 0; row < batch->rows; row++)
        units[row] = out_degrees && out_degrees[row] > 0 ? out_degrees[row] : 1;
}

/* Some rows of a CSR matrix, which share its entries. */
static spg_status slice_rows(const spg_sparse *matrix, int64_t first_row, int64_t end_row,
                             spg_sparse **result, spg_error *error)
{
    spg_status status;
    const spg_csr csr = spg_csr_of(matrix);
    const int64_t rows = end_row - first_row;
    const int64_t begin = spg_row_start(&csr, first_row), end = spg_row_start(&csr, end_row);
    const spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, rows, csr.columns);
    spg_tensor *offsets = NULL, *indices = NULL, *values = NULL;
    SPG_TRY(spg_empty_vector(matrix->offsets->dtype, rows + 1, &offsets, error));
    void *starts = spg_elements(offsets);
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row <= rows; row++)
        spg_set_index(starts, csr.wide, row, spg_row_start(&csr, first_row + row) - begin);
    SPG_TRY_OR_CLEANUP(spg_slice(matrix->indices, 0, begin, end, 1, &indices, error));
    SPG_TRY_OR_CLEANUP(spg_slice(matrix->values, 0, begin, end, 1, &values, error));
    status = spg_sparse_assemble(&form, offsets, indices, values, result, error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(values);
    return status;
}

static spg_status prepare_wave(const spg_batch *batch, spg_wave *wave, spg_error *error)
{
    spg_status status;
    const double *units = (const double *)spg_elements(batch->units) + wave->first_row;
    const int64_t rows = wave->end_row - wave->first_row;
    spg_sparse *matrix = NULL;
    spg_tensor *host = NULL;
    SPG_TRY(slice_rows(batch->exact.matrix, wave->first_row, wave->end_row, &matrix, error));
    SPG_TRY_OR_CLEANUP(
        spg_operator_prepare_on(batch->exact.backend, matrix, SPG_FLOAT32, &wave->rows, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_FLOAT32, rows, &host, error));
    float *inverses = spg_elements(host);
#pragma omp parallel for num_threads(spg_threads_for(rows))
    for (int64_t row = 0; row < rows; row++)
        inverses[row] = (float)(1 / units[row]);
    status = spg_operator_import(&wave->rows, host, &wave->inverse_units, error);
cleanup:
    spg_sparse_release(matrix);
    spg_tensor_release(host);
    return status;
}

/* The waves depend only on the graph. A device gets one wave, since each would copy the whole
 * panel. */
static spg_status prepare_waves(spg_batch *batch, const spg_csr *csr, spg_error *error)
{
    const int64_t worthwhile = 1 + (csr->entries + csr->rows) / SMALLEST_WAVE;
    const int64_t parts =
        batch->exact.backend->device ? 1 : spg_min_i64(SPG_BATCH_MOST_WAVES, worthwhile);
    for (int64_t part = 0; part < parts; part++) {
        const spg_wave wave = {.first_row = spg_csr_share_start(csr, part, parts),
                               .end_row = spg_csr_share_start(csr, part + 1, parts)};
        if (wave.first_row == wave.end_row)
            continue;
        batch->waves[batch->wave_count++] = wave;
        SPG_TRY(prepare_wave(batch, &batch->waves[batch->wave_count - 1], error));
    }
    return SPG_OK;
}

static spg_status prepare_operators(spg_batch *batch, const spg_graph *graph,
                                    const spg_backend_table *backend, spg_error *error)
{
    const spg_tensor *out_weights;
    const spg_csr csr = spg_csr_of(graph->in_edges);
    spg_sparse *matrix;
    SPG_TRY(spg_cached_degree(graph, SPG_DEGREE_OUT_WEIGHT, &out_weights, error));
    SPG_TRY(spg_empty_vector(SPG_FLOAT64, batch->rows, &batch->units, error));
    fill_units(batch, spg_graph_is_weighted(graph) ? NULL : spg_elements(out_weights));
    SPG_TRY(transition_matrix(graph, spg_elements(out_weights), &matrix, error));
    const spg_status status =
        spg_operator_prepare_on(backend, matrix, SPG_FLOAT64, &batch->exact, error);
    spg_sparse_release(matrix);
    return status == SPG_OK ? prepare_waves(batch, &csr, error) : status;
}

spg_status spg_batch_prepare(spg_batch *batch, const spg_graph *graph,
                             const spg_backend_table *backend, double damping, int64_t width,
                             spg_error *error)
{
    const int64_t rows = spg_graph_node_count(graph);
    *batch = (spg_batch){.rows = rows, .width = width, .damping = damping};
    SPG_TRY(prepare_operators(batch, graph, backend, error));
    SPG_TRY(spg_empty_matrix(SPG_FLOAT64, rows, width, &batch->contributions, error));
    SPG_TRY(spg_empty_matrix(SPG_FLOAT64, rows, width, &batch->visits, error));
    for (int i = 0; i < SPG_BATCH_CYCLE; i++)
        SPG_TRY(spg_empty_matrix(SPG_FLOAT32, rows, width, &batch->changes[i], error));
    return spg_empty_matrix(SPG_FLOAT32, rows, width, &batch->latest, error);
}

void spg_batch_release(spg_batch *batch)
{
    for (int i = 0; i < batch->wave_count; i++) {
        spg_operator_release(&batch->waves[i].rows);
        spg_tensor_release(batch->waves[i].inverse_units);
    }
    spg_operator_release(&batch->exact);
    spg_tensor_release(batch->units);
    spg_tensor_release(batch->contributions);
    spg_tensor_release(batch->visits);
    for (int i = 0; i < SPG_BATCH_CYCLE; i++)
        spg_tensor_release(batch->changes[i]);
    spg_tensor_release(batch->latest);
}
