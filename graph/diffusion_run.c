/* Taking the features through a job: all at once, or a block of columns at a time. */
#include "graph/diffusion.h"

#include "core/context.h"
#include "core/error.h"
#include "graph/locality/permuted.h"
#include "graph/order.h"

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
    spg_tensor *x, *panels = NULL, *by_node = NULL;
    SPG_TRY(import_block(diffusion, first, width, &x, error));
    diffusion->x = x;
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
    SPG_TRY_OR_CLEANUP(spg_run_permuted(diffusion, fill, job, count, &panels, error));
    if (!panels)
        SPG_TRY_OR_CLEANUP(width == columns ? run_block(diffusion, &of, 0, width, &panels, error)
                                            : run_in_blocks(diffusion, &of, width, &panels, error));
    const int64_t shape[] = {spg_size_of(diffusion->features, 0), count * columns};
    status = spg_view(panels, diffusion->of_vector && count == 1 ? 1 : 2, shape, result, error);
cleanup:
    spg_tensor_release(panels);
    return status;
}
