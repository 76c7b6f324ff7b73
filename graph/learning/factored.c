#include "graph/learning/factored.h"

#include "core/error.h"

spg_status spg_two_way_prepare(const spg_backend_table *backend, const spg_sparse *matrix,
                               spg_two_way *pair, spg_error *error)
{
    spg_status status;
    const spg_sparse_target csr = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    const spg_dtype dtype = spg_sparse_dtype(matrix);
    spg_sparse *turned = NULL, *by_columns = NULL;
    SPG_TRY_OR_CLEANUP(spg_matrix_transpose(matrix, &turned, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_convert(turned, &csr, &by_columns, error));
    SPG_TRY_OR_CLEANUP(spg_operator_prepare_on(backend, matrix, dtype, &pair->by_rows, error));
    status = spg_operator_prepare_on(backend, by_columns, dtype, &pair->by_columns, error);
cleanup:
    spg_sparse_release(turned);
    spg_sparse_release(by_columns);
    return status;
}

void spg_two_way_release(spg_two_way *pair)
{
    spg_operator_release(&pair->by_rows);
    spg_operator_release(&pair->by_columns);
}

/* Takes `x` from anywhere, and leaves the product with the back end. */
static spg_status multiply(const spg_operator *matrix, const spg_tensor *x, spg_tensor **product,
                           spg_error *error)
{
    spg_status status;
    spg_tensor *operand = NULL, *y = NULL;
    const int64_t shape[] = {matrix->matrix->form.shape[0], spg_size_of(x, 1)};
    SPG_TRY_OR_CLEANUP(spg_operator_import(matrix, x, &operand, error));
    SPG_TRY_OR_CLEANUP(spg_operator_empty(matrix, 2, shape, &y, error));
    status = spg_operator_step(matrix, &(spg_step){.scale = 1, .x = operand, .y = y}, error);
cleanup:
    spg_tensor_release(operand);
    return spg_deliver(status, y, product);
}

static spg_status multiply_to_host(const spg_operator *matrix, const spg_tensor *x,
                                   spg_tensor **result, spg_error *error)
{
    spg_tensor *product;
    SPG_TRY(multiply(matrix, x, &product, error));
    const spg_status status = spg_operator_export(product, result, error);
    spg_tensor_release(product);
    return status;
}

spg_status spg_two_way_times(void *pair, const spg_tensor *weights, spg_tensor **result,
                             spg_error *error)
{
    return multiply_to_host(&((spg_two_way *)pair)->by_rows, weights, result, error);
}

spg_status spg_two_way_transposed_times(void *pair, const spg_tensor *rows, spg_tensor **result,
                                        spg_error *error)
{
    return multiply_to_host(&((spg_two_way *)pair)->by_columns, rows, result, error);
}

/* Sᵀ = diag(right)·(Aᵀ + diag(loops))·diag(left) */
static spg_status prepare_transpose(const spg_diffusion *along, spg_diffusion *against,
                                    spg_error *error)
{
    const spg_sparse *out_edges;
    *against = (spg_diffusion){.graph = along->graph,
                               .left = spg_tensor_retain(along->right),
                               .loops = spg_tensor_retain(along->loops),
                               .right = spg_tensor_retain(along->left)};
    SPG_TRY(spg_cached_out_edges(along->graph, &out_edges, error));
    return spg_operator_prepare_on(along->in_edges.backend, out_edges,
                                   spg_sparse_dtype(along->in_edges.matrix), &against->in_edges,
                                   error);
}

spg_status spg_factored_prepare(const spg_training_set *training_set, const spg_sparse *features,
                                spg_factored *product, spg_error *error)
{
    spg_status status;
    spg_propagate_options rules = training_set->propagation;
    rules.row_normalize = false;
    /* Only its shape and dtype are looked at. */
    spg_tensor *like_an_operand = NULL;
    SPG_TRY_OR_CLEANUP(spg_empty_matrix(spg_sparse_dtype(features), features->form.shape[0],
                                        training_set->classes, &like_an_operand, error));
    SPG_TRY_OR_CLEANUP(spg_filter_prepare(training_set->graph, like_an_operand, &rules,
                                          &product->along, &product->filter, error));
    product->filter.is_silent = true;
    SPG_TRY_OR_CLEANUP(prepare_transpose(&product->along, &product->against, error));
    status =
        spg_two_way_prepare(product->along.in_edges.backend, features, &product->features, error);
cleanup:
    spg_tensor_release(like_an_operand);
    return status;
}

void spg_factored_release(spg_factored *product)
{
    spg_two_way_release(&product->features);
    spg_diffusion_release(&product->along);
    spg_diffusion_release(&product->against);
}

static spg_status apply_filter(spg_diffusion diffusion, const spg_filter *filter, spg_tensor *x,
                               spg_tensor **result, spg_error *error)
{
    spg_tensor *panels;
    diffusion.x = x;
    SPG_TRY(spg_diffusion_empty(&diffusion, spg_filter_workload(filter).parts, &panels, error));
    return spg_deliver(spg_filter_apply(&diffusion, filter, panels, error), panels, result);
}

/* Σ S^k·panel k, by Horner's rule: from the last panel down, H ← S·H + panel k. */
static spg_status sum_over_hops(const spg_diffusion *diffusion, const spg_tensor *panels,
                                int64_t count, spg_tensor **result, spg_error *error)
{
    spg_status status;
    const int64_t shape[] = {spg_size_of(panels, 0), spg_size_of(panels, 1) / count};
    spg_tensor *sum = NULL, *panel = NULL, *previous = NULL;
    SPG_TRY(spg_slice(panels, 1, (count - 1) * shape[1], count * shape[1], 1, &sum, error));
    for (int64_t hop = count - 2; hop >= 0; hop--) {
        spg_tensor_release(previous);
        spg_tensor_release(panel);
        previous = sum;
        sum = panel = NULL;
        SPG_TRY_OR_CLEANUP(
            spg_slice(panels, 1, hop * shape[1], (hop + 1) * shape[1], 1, &panel, error));
        SPG_TRY_OR_CLEANUP(spg_operator_empty(&diffusion->in_edges, 2, shape, &sum, error));
        spg_step step = spg_plain_hop(diffusion);
        step.x = previous;
        step.z = panel;
        step.z_scale = 1;
        step.y = sum;
        SPG_TRY_OR_CLEANUP(spg_operator_step(&diffusion->in_edges, &step, error));
    }
    *result = spg_tensor_retain(sum);
    status = SPG_OK;
cleanup:
    spg_tensor_release(previous);
    spg_tensor_release(panel);
    spg_tensor_release(sum);
    return status;
}

spg_status spg_factored_times(void *product, const spg_tensor *weights, spg_tensor **result,
                              spg_error *error)
{
    spg_status status;
    const spg_factored *self = product;
    const int64_t panels = spg_filter_workload(&self->filter).parts;
    const int64_t shape[] = {spg_size_of(weights, 0) / panels, spg_size_of(weights, 1) * panels};
    spg_tensor *side_by_side = NULL, *mixed = NULL, *propagated = NULL;
    SPG_TRY_OR_CLEANUP(spg_view(weights, 2, shape, &side_by_side, error));
    SPG_TRY_OR_CLEANUP(multiply(&self->features.by_rows, side_by_side, &mixed, error));
    SPG_TRY_OR_CLEANUP(panels > 1
                           ? sum_over_hops(&self->along, mixed, panels, &propagated, error)
                           : apply_filter(self->along, &self->filter, mixed, &propagated, error));
    status = spg_operator_export(propagated, result, error);
cleanup:
    spg_tensor_release(side_by_side);
    spg_tensor_release(mixed);
    spg_tensor_release(propagated);
    return status;
}

spg_status spg_factored_transposed_times(void *product, const spg_tensor *rows, spg_tensor **result,
                                         spg_error *error)
{
    spg_status status;
    const spg_factored *self = product;
    spg_tensor *operand = NULL, *propagated = NULL, *side_by_side = NULL;
    SPG_TRY_OR_CLEANUP(spg_operator_import(&self->against.in_edges, rows, &operand, error));
    SPG_TRY_OR_CLEANUP(apply_filter(self->against, &self->filter, operand, &propagated, error));
    SPG_TRY_OR_CLEANUP(
        multiply_to_host(&self->features.by_columns, propagated, &side_by_side, error));
    status = spg_view(side_by_side, 2, (int64_t[]){-1, spg_size_of(rows, 1)}, result, error);
cleanup:
    spg_tensor_release(operand);
    spg_tensor_release(propagated);
    spg_tensor_release(side_by_side);
    return status;
}
