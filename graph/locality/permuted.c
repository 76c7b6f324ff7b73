#include "graph/locality/permuted.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/copy.h"
#include "dense/gather.h"
#include "graph/locality/arrangement.h"
#include "graph/order.h"

typedef struct run {
    spg_diffusion diffusion; /* in the order of the places */
    const spg_tensor *node_at_place, *place_of_node;
    spg_diffusion_fn fill;
    const void *job;
    int64_t count, widest;
} run;

static int64_t cell_bytes(const spg_diffusion *diffusion)
{
    return (int64_t)spg_dtype_size(spg_sparse_dtype(diffusion->inflow.matrix));
}

/* The columns that a block may have if it is to leave `taken` bytes a node free. */
static int64_t widest_block(const spg_diffusion *diffusion, int64_t count, int64_t taken)
{
    const int64_t buffers = 2 + count + diffusion->holds_two_spares;
    return (2 * spg_size_of(diffusion->features, 1) - spg_ceil_div(taken, cell_bytes(diffusion))) /
           buffers;
}

static int64_t cells_per_line(const spg_diffusion *diffusion)
{
    return SPG_CACHE_LINE / cell_bytes(diffusion);
}

/* Each block costs a pass over the edges, so they are few. Where it can, the first takes the odd
 * columns, so that the others fill whole lines. */
static int64_t next_width(const run *self, int64_t columns_left)
{
    const int64_t line = cells_per_line(&self->diffusion),
                  blocks = spg_ceil_div(columns_left, self->widest);
    const int64_t even = spg_ceil_div(columns_left, blocks);
    const int64_t with_remainder = columns_left - (blocks - 1) * (even / line * line);
    return with_remainder >= even && with_remainder <= self->widest ? with_remainder : even;
}

static spg_status gather_block(run *self, int64_t first, int64_t width, spg_error *error)
{
    spg_status status;
    spg_diffusion *diffusion = &self->diffusion;
    const spg_dtype dtype = spg_sparse_dtype(diffusion->inflow.matrix);
    const int64_t shape[] = {spg_size_of(diffusion->features, 0), width};
    spg_tensor *block = NULL, *cast = NULL;
    SPG_TRY_OR_CLEANUP(spg_slice(diffusion->features, 1, first, first + width, 1, &block, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(block, dtype, &cast, error));
    SPG_TRY_OR_CLEANUP(spg_take_from_shelf(diffusion->shelf, dtype, shape, &diffusion->x, error));
    status = spg_select_rows_into(diffusion->x, cast, self->node_at_place, error);
cleanup:
    spg_tensor_release(block);
    spg_tensor_release(cast);
    return status;
}

static spg_status run_block(run *self, int64_t first, int64_t width, spg_tensor *whole,
                            spg_error *error)
{
    spg_status status;
    spg_diffusion *diffusion = &self->diffusion;
    spg_tensor *panels = NULL, *parted = NULL, *target = NULL;
    SPG_TRY_OR_CLEANUP(gather_block(self, first, width, error));
    SPG_TRY_OR_CLEANUP(spg_diffusion_empty(diffusion, self->count, &panels, error));
    SPG_TRY_OR_CLEANUP(self->fill(diffusion, self->job, panels, error));
    SPG_TRY_OR_CLEANUP(spg_slice(whole, 2, first, first + width, 1, &target, error));
    SPG_TRY_OR_CLEANUP(spg_view(panels, 3, target->geometry.shape, &parted, error));
    status = spg_select_rows_into(target, parted, self->place_of_node, error);
cleanup:
    spg_tensor_release(panels);
    spg_tensor_release(parted);
    spg_tensor_release(target);
    spg_tensor_release(diffusion->x);
    diffusion->x = NULL;
    return status;
}

static spg_status run_blocks(run *self, spg_tensor **whole, spg_error *error)
{
    spg_status status;
    const spg_tensor *features = self->diffusion.features;
    const int64_t columns = spg_size_of(features, 1),
                  shape[] = {spg_size_of(features, 0), self->count, columns};
    spg_shelf shelf = {0};
    self->diffusion.shelf = &shelf;
    SPG_TRY_OR_CLEANUP(
        spg_empty(spg_sparse_dtype(self->diffusion.inflow.matrix), 3, shape, whole, error));
    for (int64_t first = 0, width; first < columns; first += width) {
        width = self->widest = next_width(self, columns - first); /* later ones reuse its room */
        SPG_TRY_OR_CLEANUP(run_block(self, first, width, *whole, error));
    }
cleanup:
    self->diffusion.shelf = NULL;
    spg_shelf_release(&shelf);
    return status;
}

static spg_status move_diagonal(const spg_tensor *diagonal, const spg_tensor *rows,
                                spg_tensor **moved, spg_error *error)
{
    return diagonal ? spg_index_select(diagonal, 0, rows, moved, error) : SPG_OK;
}

/* outer[inner[i]], where NULL is the identity. */
static spg_status compose(const spg_tensor *outer, const spg_tensor *inner, spg_tensor **result,
                          spg_error *error)
{
    if (outer && inner)
        return spg_index_select(outer, 0, inner, result, error);
    *result = spg_tensor_retain(outer ? outer : inner);
    return SPG_OK;
}

static spg_status run_arranged(run *self, const spg_arrangement *order, spg_tensor **whole,
                               spg_error *error)
{
    spg_status status;
    const spg_diffusion plain = self->diffusion;
    spg_diffusion *arranged = &self->diffusion;
    *arranged = (spg_diffusion){
        .graph = plain.graph, .features = spg_tensor_retain(plain.features), .home = plain.home};
    spg_tensor *node_at_place = NULL, *place_of_node = NULL;
    SPG_TRY_OR_CLEANUP(compose(self->node_at_place, order->row_at_place, &node_at_place, error));
    SPG_TRY_OR_CLEANUP(compose(order->place_of_row, self->place_of_node, &place_of_node, error));
    self->node_at_place = node_at_place;
    self->place_of_node = place_of_node;
    SPG_TRY_OR_CLEANUP(spg_operator_prepare_on(plain.inflow.backend, order->matrix,
                                               spg_sparse_dtype(order->matrix), &arranged->inflow,
                                               error));
    SPG_TRY_OR_CLEANUP(move_diagonal(plain.left, order->row_at_place, &arranged->left, error));
    SPG_TRY_OR_CLEANUP(move_diagonal(plain.loops, order->row_at_place, &arranged->loops, error));
    if (plain.right == plain.left)
        arranged->right = spg_tensor_retain(arranged->left);
    else
        SPG_TRY_OR_CLEANUP(
            move_diagonal(plain.right, order->row_at_place, &arranged->right, error));
    status = run_blocks(self, whole, error);
cleanup:
    spg_tensor_release(node_at_place);
    spg_tensor_release(place_of_node);
    spg_diffusion_release(arranged);
    return status;
}

/* Moving several panels back would cost most of what an arrangement saves. */
static spg_status try_arranging(run self, spg_tensor **whole, spg_error *error)
{
    const spg_diffusion *diffusion = &self.diffusion;
    const spg_sparse *inflow = diffusion->inflow.matrix;
    const int64_t composed = spg_is_reordered(diffusion->graph) ? 2 * sizeof(int64_t) : 0;
    self.widest = widest_block(diffusion, 1, spg_arrangement_bytes_per_row(inflow) + composed);
    if (self.count > 1 || self.widest < cells_per_line(diffusion) ||
        diffusion->inflow.backend->id != SPG_BACKEND_NATIVE)
        return SPG_OK;
    spg_arrangement order = {0};
    spg_status status =
        spg_arrange(inflow, spg_size_of(diffusion->features, 1) * cell_bytes(diffusion),
                    diffusion->passes, &order, error);
    if (status == SPG_OK && order.matrix)
        status = run_arranged(&self, &order, whole, error);
    spg_arrangement_release(&order);
    return status;
}

spg_status spg_run_permuted(const spg_diffusion *diffusion, spg_diffusion_fn fill, const void *job,
                            int64_t count, spg_tensor **whole, spg_error *error)
{
    const spg_graph *graph = diffusion->graph;
    if (diffusion->inflow.backend->device || spg_tensor_numel(diffusion->features) == 0)
        return SPG_OK;
    run self = {*diffusion,
                graph->node_of_row,
                graph->row_of_node,
                fill,
                job,
                count,
                spg_max_i64(widest_block(diffusion, count, 0), cells_per_line(diffusion))};
    SPG_TRY(try_arranging(self, whole, error));
    return *whole || !spg_is_reordered(graph) ? SPG_OK : run_blocks(&self, whole, error);
}
