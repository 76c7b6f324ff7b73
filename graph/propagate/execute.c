/* Taking the features through a job: all at once, or a block of columns at a time.
 *
 * Blocks serve a device that has no room for all columns, and a graph whose rows are not in node
 * order. There the features are gathered into that order and the results back, in blocks so narrow
 * that all of it, an arranged copy of the graph included, takes no more room than two results. */
#include "graph/propagate/operator.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/gather.h"
#include "formats/native/strips.h"
#include "graph/model/permutation.h"
#include "graph/propagate/reordered.h"

typedef struct run {
    spg_diffusion *diffusion;
    spg_diffusion_fn fill;
    const void *job;
    int64_t count, columns;
    spg_dtype dtype;
    const spg_tensor *node_of_row, *row_of_node;
    bool overwrites; /* the features can be the result */
    bool fills_over_x;
} run;

static int64_t cells_per_line(const run *self)
{
    return SPG_CACHE_LINE / (int64_t)spg_dtype_size(self->dtype);
}

static spg_status fit_device(const run *self, int64_t *widest, spg_error *error)
{
    /* X, the job's spares, and the back end's stand-ins for X and Y. */
    const int64_t panels = self->count + 4 + self->diffusion->extra_spares;
    const spg_operator *in_edges = &self->diffusion->in_edges;
    size_t available;
    SPG_TRY(in_edges->backend->device->free_bytes(&available, error));
    /* An eighth is left for workspaces, and a pattern has yet to get its values. */
    const int64_t elements =
        (int64_t)(available / 8 * 7 / spg_dtype_size(self->dtype)) -
        (spg_sparse_is_pattern(in_edges->matrix) ? spg_sparse_nnz(in_edges->matrix) : 0);
    *widest = elements / in_edges->matrix->form.shape[0] / panels;
    if (*widest < 1)
        return SPG_FAIL(error, SPG_ERROR_MEMORY,
                        "the graph leaves no room on the GPU for even one column of the features; "
                        "use the native back end");
    if (*widest < self->columns)
        spg_note("the features go through the GPU in %" PRId64 " blocks of columns",
                 spg_ceil_div(self->columns, *widest));
    return SPG_OK;
}

/* Each block costs a pass over the edges, so they are few. Where it can, the first takes the odd
 * columns, so that the others fill whole lines. */
static int64_t next_width(const run *self, int64_t widest, int64_t columns_left)
{
    const int64_t line = cells_per_line(self), blocks = spg_ceil_div(columns_left, widest);
    const int64_t even = spg_ceil_div(columns_left, blocks);
    const int64_t with_remainder = columns_left - (blocks - 1) * (even / line * line);
    return with_remainder >= even && with_remainder <= widest ? with_remainder : even;
}

/* Sets `diffusion->x`, which the caller releases whatever the outcome. */
static spg_status import_block(const run *self, const spg_tensor *block, spg_error *error)
{
    spg_status status;
    spg_diffusion *diffusion = self->diffusion;
    spg_tensor *moved = NULL;
    if (diffusion->workspace) {
        SPG_TRY_OR_CLEANUP(spg_to_dtype(block, self->dtype, &moved, error));
        SPG_TRY_OR_CLEANUP(spg_take_from_workspace(diffusion->workspace, self->dtype,
                                                   block->geometry.shape, &diffusion->x, error));
        status = spg_select_rows_into(diffusion->x, moved, self->node_of_row, error);
    } else {
        SPG_TRY_OR_CLEANUP(spg_to_row_order(diffusion->graph, block, &moved, error));
        status = spg_operator_import(&diffusion->in_edges, moved, &diffusion->x, error);
    }
cleanup:
    spg_tensor_release(moved);
    return status;
}

/* The panels for some columns of the features, in row order and at the features' home. */
static spg_status run_block(const run *self, const spg_tensor *block, spg_tensor **result,
                            spg_error *error)
{
    spg_status status;
    spg_diffusion *diffusion = self->diffusion;
    spg_tensor *panels = NULL;
    SPG_TRY_OR_CLEANUP(import_block(self, block, error));
    if (self->fills_over_x && (diffusion->workspace || self->overwrites))
        panels = spg_tensor_retain(diffusion->x);
    else
        SPG_TRY_OR_CLEANUP(spg_diffusion_empty(diffusion, self->count, &panels, error));
    SPG_TRY_OR_CLEANUP(self->fill(diffusion, self->job, panels, error));
    status = spg_tensor_to_device(panels, diffusion->home, result, error);
cleanup:
    spg_tensor_release(panels);
    spg_tensor_release(diffusion->x);
    diffusion->x = NULL;
    return status;
}

static spg_status run_at_once(const run *self, spg_tensor **whole, spg_error *error)
{
    spg_tensor *panels;
    SPG_TRY(run_block(self, self->diffusion->features, &panels, error));
    const spg_status status = spg_to_node_order(self->diffusion->graph, panels, whole, error);
    spg_tensor_release(panels);
    return status;
}

/* `whole` is nodes × panels × columns. */
static spg_status run_block_into(const run *self, int64_t first, int64_t width, spg_tensor *whole,
                                 spg_error *error)
{
    spg_status status;
    spg_tensor *block = NULL, *panels = NULL, *parted = NULL, *target = NULL;
    SPG_TRY_OR_CLEANUP(
        spg_slice(self->diffusion->features, 1, first, first + width, 1, &block, error));
    SPG_TRY_OR_CLEANUP(spg_slice(whole, 2, first, first + width, 1, &target, error));
    SPG_TRY_OR_CLEANUP(run_block(self, block, &panels, error));
    SPG_TRY_OR_CLEANUP(spg_view(panels, 3, target->geometry.shape, &parted, error));
    status = self->row_of_node ? spg_select_rows_into(target, parted, self->row_of_node, error)
                               : spg_copy_into(target, parted, error);
cleanup:
    spg_tensor_release(block);
    spg_tensor_release(panels);
    spg_tensor_release(parted);
    spg_tensor_release(target);
    return status;
}

static spg_status run_in_blocks(const run *self, int64_t widest, spg_tensor **whole,
                                spg_error *error)
{
    const int64_t shape[] = {spg_size_of(self->diffusion->features, 0), self->count, self->columns};
    SPG_TRY(self->overwrites ? spg_view(self->diffusion->features, 3, shape, whole, error)
                             : spg_empty(self->dtype, 3, shape, whole, error));
    for (int64_t first = 0; first < self->columns; first += widest) {
        widest = next_width(self, widest, self->columns - first); /* later ones reuse its room */
        SPG_TRY(run_block_into(self, first, widest, *whole, error));
    }
    return SPG_OK;
}

/* The columns that a block may have if it is to leave `taken` bytes a node free. */
static int64_t fit_host(const run *self, int64_t taken)
{
    /* X, the panels and the spares. */
    const int64_t buffers = 2 + self->count + self->diffusion->extra_spares;
    const int64_t cells =
        2 * self->columns - spg_ceil_div(taken, (int64_t)spg_dtype_size(self->dtype));
    return spg_min_i64(cells / buffers, spg_widest_strip(self->columns, self->dtype));
}

static spg_status run_permuted(const run *self, int64_t widest, spg_tensor **whole,
                               spg_error *error)
{
    spg_workspace workspace = {0};
    self->diffusion->workspace = &workspace;
    const spg_status status = run_in_blocks(self, widest, whole, error);
    self->diffusion->workspace = NULL;
    spg_workspace_release(&workspace);
    return status;
}

/* Leaves `whole` NULL where no arrangement would pay. Moving several panels back would cost most of
 * what one saves. */
static spg_status try_arranged(run self, spg_tensor **whole, spg_error *error)
{
    const int64_t widest = fit_host(&self, spg_reordered_bytes_per_row(self.diffusion));
    if (self.count > 1 || widest < cells_per_line(&self))
        return SPG_OK;
    spg_reordered arranged = {0};
    spg_status status = spg_reorder_diffusion(self.diffusion, &arranged, error);
    self.diffusion = &arranged.diffusion;
    self.node_of_row = arranged.node_at_place;
    self.row_of_node = arranged.place_of_node;
    if (status == SPG_OK && self.node_of_row)
        status = run_permuted(&self, widest, whole, error);
    spg_reordered_release(&arranged);
    return status;
}

static spg_status run_on_host(const run *self, spg_tensor **whole, spg_error *error)
{
    SPG_TRY(try_arranged(*self, whole, error));
    if (*whole)
        return SPG_OK;
    if (!self->node_of_row)
        return run_at_once(self, whole, error);
    return run_permuted(self, spg_max_i64(fit_host(self, 0), cells_per_line(self)), whole, error);
}

/* The caller releases `whole` whatever the outcome. */
static spg_status run_as_suits(const run *self, spg_tensor **whole, spg_error *error)
{
    const spg_diffusion *diffusion = self->diffusion;
    if (diffusion->home != SPG_DEVICE_CPU || spg_tensor_numel(diffusion->features) == 0)
        return run_at_once(self, whole, error);
    if (!diffusion->in_edges.backend->device)
        return run_on_host(self, whole, error);
    int64_t widest;
    SPG_TRY(fit_device(self, &widest, error));
    return widest >= self->columns ? run_at_once(self, whole, error)
                                   : run_in_blocks(self, widest, whole, error);
}

static bool can_overwrite_features(const spg_diffusion *diffusion)
{
    const spg_tensor *features = diffusion->features;
    return diffusion->features_expendable && !diffusion->in_edges.backend->device &&
           features->dtype == spg_sparse_dtype(diffusion->in_edges.matrix) &&
           spg_tensor_is_contiguous(features) && !spg_tensor_is_read_only(features);
}

/* Only the native back end notices overflow as it works. Another's result is searched, unless that
 * would fetch it from a GPU. The features are searched first, since the result may replace them. */
static spg_status run_checked(const run *self, spg_tensor **whole, spg_error *error)
{
    const spg_diffusion *diffusion = self->diffusion;
    bool must_be_finite = false, finite = true;
    if (diffusion->in_edges.backend->id != SPG_BACKEND_NATIVE && diffusion->home == SPG_DEVICE_CPU)
        SPG_TRY(spg_is_all_finite(diffusion->features, &must_be_finite, error));
    SPG_TRY(run_as_suits(self, whole, error));
    if (must_be_finite)
        SPG_TRY(spg_is_all_finite(*whole, &finite, error));
    return finite ? SPG_OK
                  : spg_refuse_overflow(self->dtype, spg_overflow_remedy(diffusion), error);
}

spg_status spg_diffusion_run(spg_diffusion *diffusion, spg_diffusion_fn fill, const void *job,
                             int64_t count, spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_tensor *whole = NULL;
    const run self = {.diffusion = diffusion,
                      .fill = fill,
                      .job = job,
                      .count = count,
                      .columns = spg_size_of(diffusion->features, 1),
                      .dtype = spg_sparse_dtype(diffusion->in_edges.matrix),
                      .node_of_row = diffusion->graph->node_of_row,
                      .row_of_node = diffusion->graph->row_of_node,
                      .overwrites = count == 1 && can_overwrite_features(diffusion),
                      .fills_over_x = diffusion->fills_over_x};
    SPG_TRY_OR_CLEANUP(run_checked(&self, &whole, error));
    const int64_t shape[] = {spg_size_of(diffusion->features, 0), count * self.columns};
    status = spg_view(whole, diffusion->of_vector && count == 1 ? 1 : 2, shape, result, error);
cleanup:
    spg_tensor_release(whole);
    return status;
}
