#include "graph/diffusion.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/copy.h"
#include "dense/reals.h"
#include "graph/order.h"

#include <float.h>

static spg_status check_features(const spg_graph *graph, const spg_tensor *features,
                                 spg_error *error)
{
    const int dims = features->geometry.dims;
    if (dims < 1 || dims > 2 || spg_dtype_is_complex(features->dtype))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "features are a real matrix or vector, not %s with %d dims",
                        spg_dtype_name(features->dtype), dims);
    if (spg_size_of(features, 0) != spg_graph_node_count(graph))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the features have %" PRId64 " rows, but the graph has %" PRId64 " nodes",
                        spg_size_of(features, 0), spg_graph_node_count(graph));
    return SPG_OK;
}

static void divide_rows_by_sums(spg_tensor *matrix)
{
    const int64_t rows = spg_size_of(matrix, 0), columns = spg_size_of(matrix, 1);
    const spg_dtype dtype = matrix->dtype;
    void *cells = spg_elements(matrix);
#pragma omp parallel for num_threads(spg_threads_for(rows *columns))
    for (int64_t row = 0; row < rows; row++) {
        double sum = 0;
        for (int64_t cell = row * columns; cell < (row + 1) * columns; cell++)
            sum += spg_real_at(cells, dtype, cell);
        for (int64_t cell = row * columns; sum != 0 && cell < (row + 1) * columns; cell++)
            spg_set_real(cells, dtype, cell, spg_real_at(cells, dtype, cell) / sum);
    }
}

/* Replaces the features with a normalised copy on the host. */
static spg_status normalize_rows(spg_tensor **features, spg_dtype dtype, spg_error *error)
{
    spg_tensor *host;
    SPG_TRY(spg_tensor_to_device(*features, SPG_DEVICE_CPU, &host, error));
    spg_tensor_release(*features);
    *features = NULL;
    const spg_status status = spg_clone_as(host, dtype, features, error);
    if (status == SPG_OK)
        divide_rows_by_sums(*features);
    spg_tensor_release(host);
    return status;
}

spg_status spg_require_weights_fit(const spg_graph *graph, spg_dtype dtype, spg_error *error)
{
    const double largest = dtype == SPG_FLOAT64 ? DBL_MAX : FLT_MAX;
    return spg_require_weights_within(
        graph, -largest, largest, "a weight must be finite, and past 3e38 needs --dtype float64",
        error);
}

spg_status spg_diffusion_take(spg_diffusion *diffusion, const spg_tensor *features,
                              spg_error *error)
{
    SPG_TRY(check_features(diffusion->graph, features, error));
    const int64_t shape[] = {spg_size_of(features, 0), spg_columns_of(features)};
    diffusion->home = spg_tensor_device(features);
    diffusion->of_vector = features->geometry.dims == 1;
    return spg_reshape(features, 2, shape, &diffusion->features, error);
}

spg_status spg_diffusion_prepare(const spg_graph *graph, const spg_tensor *features,
                                 bool row_normalize, int64_t passes, spg_diffusion *diffusion,
                                 spg_error *error)
{
    const spg_dtype dtype = features->dtype == SPG_FLOAT64 ? SPG_FLOAT64 : SPG_FLOAT32;
    const spg_backend_table *backend;
    diffusion->graph = graph;
    SPG_TRY(spg_diffusion_take(diffusion, features, error));
    SPG_TRY(spg_require_weights_fit(graph, dtype, error));
    SPG_TRY(
        spg_backend_at(diffusion->home,
                       spg_fastest_for_job(graph->inflow, dtype, spg_columns_of(features), passes),
                       &backend, error));
    SPG_TRY(spg_operator_prepare_on(backend, graph->inflow, dtype, &diffusion->inflow, error));
    return row_normalize ? normalize_rows(&diffusion->features, dtype, error) : SPG_OK;
}

void spg_diffusion_release(spg_diffusion *diffusion)
{
    spg_tensor_release(diffusion->left);
    spg_tensor_release(diffusion->loops);
    spg_tensor_release(diffusion->right);
    spg_tensor_release(diffusion->features);
    spg_operator_release(&diffusion->inflow);
}

spg_status spg_diffusion_empty(const spg_diffusion *diffusion, int64_t count, spg_tensor **panels,
                               spg_error *error)
{
    int64_t shape[] = {spg_size_of(diffusion->x, 0), 0};
    if (__builtin_mul_overflow(count, spg_size_of(diffusion->x, 1), &shape[1]))
        return spg_out_of_memory(error);
    return spg_operator_empty(&diffusion->inflow, 2, shape, panels, error);
}

spg_status spg_diffusion_panel(const spg_diffusion *diffusion, const spg_tensor *panels,
                               int64_t index, spg_tensor **panel, spg_error *error)
{
    const int64_t columns = spg_size_of(diffusion->x, 1);
    return spg_slice(panels, 1, index * columns, (index + 1) * columns, 1, panel, error);
}

typedef struct run {
    spg_diffusion_fn fill;
    const void *job;
    int64_t count;
} run;

/* How many columns the back end has room for at once. */
static spg_status choose_width(const spg_diffusion *diffusion, int64_t count, int64_t *width,
                               spg_error *error)
{
    /* X, the job's spare, and the back end's stand-ins for X and Y. */
    const int64_t panels = count + 4;
    const spg_device_table *device = diffusion->inflow.backend->device;
    const spg_sparse *matrix = diffusion->inflow.matrix;
    *width = spg_size_of(diffusion->features, 1);
    if (!device || diffusion->home != SPG_DEVICE_CPU || spg_tensor_numel(diffusion->features) == 0)
        return SPG_OK;
    size_t available;
    SPG_TRY(device->free_bytes(&available, error));
    /* An eighth is left for workspaces, and a pattern has yet to get its values. */
    const int64_t elements =
        (int64_t)(available / 8 * 7 / spg_dtype_size(spg_sparse_dtype(matrix))) -
        (spg_sparse_is_pattern(matrix) ? spg_sparse_nnz(matrix) : 0);
    *width = spg_min_i64(*width, elements / matrix->form.shape[0] / panels);
    if (*width < 1)
        return SPG_FAIL(error, SPG_ERROR_MEMORY,
                        "the graph leaves no room on the GPU for even one column of the features; "
                        "use the native back end");
    return SPG_OK;
}

static spg_status import_block(const spg_diffusion *diffusion, int64_t first, int64_t width,
                               spg_tensor **x, spg_error *error)
{
    spg_status status;
    spg_tensor *block = NULL, *by_row = NULL;
    SPG_TRY_OR_CLEANUP(spg_slice(diffusion->features, 1, first, first + width, 1, &block, error));
    SPG_TRY_OR_CLEANUP(spg_to_row_order(diffusion->graph, block, &by_row, error));
    status = spg_operator_import(&diffusion->inflow, by_row, x, error);
cleanup:
    spg_tensor_release(block);
    spg_tensor_release(by_row);
    return status;
}

/* The panels for `width` columns from `first` on, in node order and at the features' home. */
static spg_status run_block(spg_diffusion *diffusion, const run *of, int64_t first, int64_t width,
                            spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_tensor *panels = NULL, *by_node = NULL;
    SPG_TRY_OR_CLEANUP(import_block(diffusion, first, width, &diffusion->x, error));
    SPG_TRY_OR_CLEANUP(spg_diffusion_empty(diffusion, of->count, &panels, error));
    SPG_TRY_OR_CLEANUP(of->fill(diffusion, of->job, panels, error));
    SPG_TRY_OR_CLEANUP(spg_to_node_order(diffusion->graph, panels, &by_node, error));
    status = spg_tensor_to_device(by_node, diffusion->home, result, error);
cleanup:
    spg_tensor_release(panels);
    spg_tensor_release(by_node);
    spg_tensor_release(diffusion->x);
    diffusion->x = NULL;
    return status;
}

/* `whole` is nodes × panels × columns. */
static spg_status run_block_into(spg_diffusion *diffusion, const run *of, int64_t first,
                                 int64_t width, spg_tensor *whole, spg_error *error)
{
    spg_status status;
    spg_tensor *panels = NULL, *parted = NULL, *place = NULL;
    SPG_TRY_OR_CLEANUP(spg_slice(whole, 2, first, first + width, 1, &place, error));
    SPG_TRY_OR_CLEANUP(run_block(diffusion, of, first, width, &panels, error));
    SPG_TRY_OR_CLEANUP(spg_view(panels, 3, place->geometry.shape, &parted, error));
    status = spg_copy_into(place, parted, error);
cleanup:
    spg_tensor_release(panels);
    spg_tensor_release(parted);
    spg_tensor_release(place);
    return status;
}

static spg_status run_in_blocks(spg_diffusion *diffusion, const run *of, int64_t width,
                                spg_tensor **whole, spg_error *error)
{
    const int64_t columns = spg_size_of(diffusion->features, 1);
    const int64_t shape[] = {spg_size_of(diffusion->features, 0), of->count, columns};
    spg_note("the features go through the GPU in %" PRId64 " blocks of columns",
             spg_ceil_div(columns, width));
    SPG_TRY(spg_empty(spg_sparse_dtype(diffusion->inflow.matrix), 3, shape, whole, error));
    for (int64_t first = 0; first < columns; first += width)
        SPG_TRY(run_block_into(diffusion, of, first, spg_min_i64(width, columns - first), *whole,
                               error));
    return SPG_OK;
}

spg_status spg_diffusion_run(spg_diffusion *diffusion, spg_diffusion_fn fill, const void *job,
                             int64_t count, spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_tensor *panels = NULL;
    const run of = {fill, job, count};
    const int64_t columns = spg_size_of(diffusion->features, 1);
    int64_t width;
    SPG_TRY(choose_width(diffusion, count, &width, error));
    SPG_TRY_OR_CLEANUP(width == columns ? run_block(diffusion, &of, 0, width, &panels, error)
                                        : run_in_blocks(diffusion, &of, width, &panels, error));
    const int64_t shape[] = {spg_size_of(diffusion->features, 0), count * columns};
    status = spg_view(panels, diffusion->of_vector && count == 1 ? 1 : 2, shape, result, error);
cleanup:
    spg_tensor_release(panels);
    return status;
}
