#include "formats/ops/batches.h"

#include "core/error.h"
#include "dense/geometry.h"
#include "formats/convert/flat.h"
#include "formats/convert/keys.h"
#include "formats/ops/broadcast.h"

spg_geometry spg_batch_of(const spg_geometry *matrices)
{
    spg_geometry batch = *matrices;
    batch.dims = matrices->dims > 2 ? matrices->dims - 2 : 0;
    return batch;
}

spg_geometry spg_matrices_in(const spg_geometry *batch, int64_t rows, int64_t columns)
{
    spg_geometry matrices = *batch;
    matrices.shape[matrices.dims++] = rows;
    matrices.shape[matrices.dims++] = columns;
    return matrices;
}

spg_status spg_plan_product(const spg_geometry *a, const spg_geometry *x,
                            spg_product_shapes *shapes, spg_error *error)
{
    const bool vector = x->dims == 1;
    if (a->dims < 2 || x->dims < 1 || a->shape[a->dims - 1] != x->shape[vector ? 0 : x->dims - 2])
        return spg_refuse_product(a, x, error);
    *shapes = (spg_product_shapes){.batch = spg_batch_of(a),
                                   .x_batch = spg_batch_of(x),
                                   .rows = a->shape[a->dims - 2],
                                   .inner = a->shape[a->dims - 1],
                                   .columns = vector ? 1 : x->shape[x->dims - 1]};
    SPG_TRY(spg_broadcast_shape(&shapes->batch, &shapes->x_batch, error));
    shapes->result = spg_matrices_in(&shapes->batch, shapes->rows, shapes->columns);
    shapes->result.dims -= vector;
    return spg_require_keyable(shapes->result.dims, shapes->result.shape, error);
}

/* Every dim keyed, broadcast to the batch, and sorted. */
static spg_status list_in_order(const spg_sparse *a, const spg_geometry *batch, spg_flat *flat,
                                spg_error *error)
{
    const int dims = spg_sparse_dim(a);
    const spg_geometry shape =
        spg_matrices_in(batch, a->form.shape[dims - 2], a->form.shape[dims - 1]);
    SPG_TRY(spg_sorted_flat_of(a, dims, flat, error));
    SPG_TRY(spg_flat_expand(flat, shape.dims, shape.shape, error));
    return spg_flat_sort(flat, error);
}

/* Element (i, j) of batch b, which meets batch c of X, goes to (b · rows + i, c · columns + j). */
static spg_status move_to_stack(spg_flat *flat, const spg_geometry *x_batch, spg_error *error)
{
    const int batch_dims = flat->dims - 2, lacking = batch_dims - x_batch->dims;
    const int64_t columns = flat->shape[flat->dims - 1];
    const int64_t stack[] = {spg_volume(flat->shape, 0, flat->dims - 1),
                             spg_batch_count(x_batch) * columns};
    SPG_TRY(spg_require_keyable(2, stack, error));

    int64_t weights[SPG_MAX_DIMS], x_weights[SPG_MAX_DIMS];
    flat->shape[flat->dims - 1] = stack[1];
    spg_key_weights(flat->dims, flat->shape, weights);
    flat->shape[flat->dims - 1] = columns;
    spg_key_weights(x_batch->dims, x_batch->shape, x_weights);
    for (int dim = 0; dim < x_batch->dims; dim++)
        weights[lacking + dim] += x_batch->shape[dim] == 1 ? 0 : x_weights[dim] * columns;

    spg_tensor *keys;
    SPG_TRY(spg_map_keys(flat->keys, flat->dims, flat->shape, weights, &keys, error));
    spg_replace(&flat->keys, keys);
    flat->key_dims = flat->dims = 2;
    flat->shape[0] = stack[0];
    flat->shape[1] = stack[1];
    return SPG_OK;
}

spg_status spg_stack_sparse(const spg_sparse *a, const spg_geometry *batch,
                            const spg_geometry *x_batch, spg_sparse **stacked, spg_error *error)
{
    spg_status status;
    spg_flat flat = {0};
    if (batch->dims == 0 && a->form.dense_dims == 0) {
        *stacked = spg_sparse_retain(a);
        return SPG_OK;
    }
    SPG_TRY_OR_CLEANUP(list_in_order(a, batch, &flat, error));
    SPG_TRY_OR_CLEANUP(move_to_stack(&flat, x_batch, error));
    status = spg_flat_pack(&flat, SPG_LAYOUT_CSR, NULL, stacked, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}

spg_status spg_unstack_values(const spg_sparse *a, const spg_geometry *batch,
                              const spg_tensor *values, spg_sparse **result, spg_error *error)
{
    if (batch->dims == 0 && spg_is_stored_in_order(&a->form))
        return spg_sparse_assemble_reshaped(&a->form, a->offsets, a->indices, values, result,
                                            error);
    spg_status status;
    spg_flat sums = {0}, stored = {0};
    spg_tensor *column, *found = NULL;
    spg_geometry own = spg_geometry_of_sparse(a);
    while (own.dims < batch->dims + 2)
        spg_geometry_insert(&own, 0, 1, 0);
    SPG_TRY_OR_CLEANUP(list_in_order(a, batch, &sums, error));
    SPG_TRY_OR_CLEANUP(spg_unsqueeze(values, 1, &column, error));
    spg_replace(&sums.values, column);
    SPG_TRY_OR_CLEANUP(spg_flat_collapse(&sums, own.shape, error));
    SPG_TRY_OR_CLEANUP(spg_flat_sort(&sums, error));
    SPG_TRY_OR_CLEANUP(spg_flat_of(a, &stored, error));
    SPG_TRY_OR_CLEANUP(spg_flat_set_key_dims(&stored, stored.dims, error));
    SPG_TRY_OR_CLEANUP(spg_look_up(sums.keys, sums.values, stored.keys, &found, error));
    status = spg_sparse_assemble_reshaped(&a->form, a->offsets, a->indices, found, result, error);
cleanup:
    spg_tensor_release(found);
    spg_flat_release(&sums);
    spg_flat_release(&stored);
    return status;
}
