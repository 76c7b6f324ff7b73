/* Conversions between layouts and dtypes, and to and from dense tensors. */
#include "formats/tensor/sparse.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/promote.h"
#include "formats/convert/direct.h"
#include "formats/convert/flat.h"
#include "formats/convert/keys.h"
#include "formats/tensor/elements.h"

/* Fills in what the caller's target leaves open from `source`, and checks that it suits the shape.
 */
static spg_status resolve_target(const spg_sparse_target *given, const spg_sparse_form *source,
                                 spg_sparse_target *target, spg_error *error)
{
    *target = (spg_sparse_target)SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_COO);
    SPG_TRY(spg_read_options(given, target, sizeof *target, error));
    const char *name = spg_layout_name(target->layout);
    if (!name)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a layout", (int)target->layout);
    const spg_dtype width = spg_dtype_or(target->index_dtype, SPG_INT32);
    if (width != SPG_INT32 && width != SPG_INT64)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the index dtype must be int32 or int64");
    if (target->dense_dims < 0)
        target->dense_dims = source->dense_dims;
    const int dims = spg_form_dims(source), least = target->layout == SPG_LAYOUT_COO ? 0 : 2;
    if (target->dense_dims > dims - least)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s needs %d sparse dims besides %d dense ones, but the tensor has %d dims",
                        name, least, target->dense_dims, dims);

    const bool unsized = target->block[0] == 0 && target->block[1] == 0;
    if (!spg_is_blocked(target->layout)) {
        target->block[0] = target->block[1] = 1;
        return unsized ? SPG_OK : SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s has no blocks", name);
    }
    if (unsized && !spg_is_blocked(source->layout))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s needs a block size", name);
    if (unsized)
        memcpy(target->block, source->block, sizeof target->block);
    return spg_require_blocks_fit(source->shape + dims - target->dense_dims - 2, target->block,
                                  error);
}

static spg_status with_index_dtype(const spg_sparse *sparse, spg_dtype dtype, spg_sparse **result,
                                   spg_error *error)
{
    if (dtype == SPG_DTYPE_AUTO || dtype == sparse->indices->dtype) {
        *result = spg_sparse_retain(sparse);
        return SPG_OK;
    }
    int64_t largest = spg_sparse_nnz(sparse);
    for (int dim = 0; dim < sparse->form.sparse_dims; dim++)
        largest = spg_max_i64(largest, sparse->form.shape[sparse->form.batch_dims + dim]);
    if (dtype == SPG_INT32 && largest > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "int32 indices cannot count to %" PRId64 "; ask for int64", largest);

    spg_status status;
    spg_tensor *offsets = NULL, *indices = NULL;
    if (sparse->offsets)
        SPG_TRY_OR_CLEANUP(spg_to_dtype(sparse->offsets, dtype, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(sparse->indices, dtype, &indices, error));
    status = spg_sparse_assemble(&sparse->form, offsets, indices, sparse->values, result, error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    return status;
}

static spg_status pack_as(spg_flat *flat, const spg_sparse_target *target, spg_sparse **result,
                          spg_error *error)
{
    spg_sparse *packed;
    flat->wide = spg_dtype_or(target->index_dtype, spg_index_dtype(flat->wide)) == SPG_INT64;
    SPG_TRY(spg_flat_set_key_dims(flat, flat->dims - target->dense_dims, error));
    SPG_TRY(spg_flat_pack(flat, target->layout, target->block, &packed, error));
    const spg_status status = with_index_dtype(packed, target->index_dtype, result, error);
    spg_sparse_release(packed);
    return status;
}

spg_status spg_sparse_convert(const spg_sparse *sparse, const spg_sparse_target *target,
                              spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_sparse_target resolved;
    spg_sparse *converted = NULL;
    spg_flat flat = {0};
    const spg_sparse_form *form = &sparse->form;
    SPG_TRY(resolve_target(target, form, &resolved, error));
    const bool same_entries = resolved.dense_dims == form->dense_dims &&
                              memcmp(resolved.block, form->block, sizeof form->block) == 0;
    if (same_entries && resolved.layout == form->layout && form->coalesced)
        return with_index_dtype(sparse, resolved.index_dtype, result, error);
    SPG_TRY(spg_require_on_host(sparse, error));
    if (same_entries && spg_converts_directly(sparse, resolved.layout)) {
        SPG_TRY_OR_CLEANUP(spg_convert_directly(sparse, resolved.layout, &converted, error));
        status = with_index_dtype(converted, resolved.index_dtype, result, error);
    } else {
        SPG_TRY_OR_CLEANUP(spg_flat_of(sparse, &flat, error));
        status = pack_as(&flat, &resolved, result, error);
    }
cleanup:
    spg_sparse_release(converted);
    spg_flat_release(&flat);
    return status;
}

spg_status spg_sparse_coalesce(const spg_sparse *sparse, spg_sparse **result, spg_error *error)
{
    const spg_sparse_target same = SPG_SPARSE_TARGET_INIT(sparse->form.layout);
    return spg_sparse_convert(sparse, &same, result, error);
}

spg_status spg_sparse_to_dtype(const spg_sparse *sparse, spg_dtype dtype, spg_sparse **result,
                               spg_error *error)
{
    /* Only between inexact dtypes is the sum of the casts the cast of the sum. */
    const spg_dtype present = spg_sparse_dtype(sparse);
    if (dtype == present || (!spg_dtype_is_exact(dtype) && !spg_dtype_is_exact(present)))
        return spg_matrix_to_dtype(sparse, dtype, result, error);
    spg_sparse *summed;
    SPG_TRY(spg_sparse_coalesce(sparse, &summed, error));
    const spg_status status = spg_matrix_to_dtype(summed, dtype, result, error);
    spg_sparse_release(summed);
    return status;
}

/* The form of a source with this shape, no blocks and no dense dims. */
static spg_sparse_form bare_form(int dims, const int64_t *shape)
{
    spg_sparse_form form = {.layout = SPG_LAYOUT_COO, .sparse_dims = dims};
    for (int dim = 0; dim < dims; dim++)
        form.shape[dim] = shape[dim];
    return form;
}

spg_status spg_sparse_zeros(spg_dtype dtype, int dims, const int64_t *shape,
                            const spg_sparse_target *target, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_sparse_target resolved;
    spg_flat flat = {.key_dims = dims, .dims = dims, .sorted = true};
    SPG_TRY(spg_require_keyable(dims, shape, error));
    const spg_sparse_form form = bare_form(dims, shape);
    memcpy(flat.shape, form.shape, sizeof flat.shape);
    SPG_TRY_OR_CLEANUP(resolve_target(target, &form, &resolved, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, 0, &flat.keys, error));
    SPG_TRY_OR_CLEANUP(spg_zeros(dtype, 2, (int64_t[]){0, 1}, &flat.values, error));
    status = pack_as(&flat, &resolved, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}

spg_status spg_sparse_from_dense(const spg_tensor *dense, const spg_sparse_target *target,
                                 spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_sparse_target resolved;
    spg_flat flat = {0};
    const spg_sparse_form form = bare_form(dense->geometry.dims, dense->geometry.shape);
    SPG_TRY_OR_CLEANUP(resolve_target(target, &form, &resolved, error));
    SPG_TRY_OR_CLEANUP(spg_flat_of_dense(dense, &flat, error));
    status = pack_as(&flat, &resolved, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}

spg_status spg_sparse_to_dense(const spg_sparse *sparse, spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_sparse *summed = NULL;
    spg_flat flat = {0};
    const spg_dtype dtype = spg_sparse_dtype(sparse);
    SPG_TRY_OR_CLEANUP(spg_sparse_coalesce(sparse, &summed, error));
    SPG_TRY_OR_CLEANUP(spg_flat_of(summed, &flat, error));
    SPG_TRY_OR_CLEANUP(spg_zeros(dtype, flat.dims, flat.shape, result, error));
    const int64_t count = spg_flat_count(&flat), *keys = spg_elements(flat.keys);
    const size_t row_bytes = spg_size_of(flat.values, 1) * spg_dtype_size(dtype);
    const void *values = spg_elements(flat.values);
    void *dense = spg_elements(*result);
#pragma omp parallel for num_threads(spg_threads_for(spg_tensor_numel(flat.values)))
    for (int64_t i = 0; i < count; i++)
        spg_move_element(dense, keys[i], values, i, row_bytes);
cleanup:
    spg_sparse_release(summed);
    spg_flat_release(&flat);
    return status;
}
