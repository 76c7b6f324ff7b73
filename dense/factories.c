/* Tensors of given data, or of a constant. */
#include "core/error.h"
#include "dense/cast.h"
#include "dense/copy.h"
#include "dense/geometry.h"
#include "dense/promote.h"

spg_status spg_tensor_copy_from(const void *data, spg_dtype dtype, int dims, const int64_t *shape,
                                spg_tensor **result, spg_error *error)
{
    spg_tensor *tensor;
    SPG_TRY(spg_empty(dtype, dims, shape, &tensor, error));
    if (!data && spg_tensor_numel(tensor) > 0)
        return spg_deliver(SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the data is NULL"), tensor, result);
    if (data)
        spg_copy_elements(&tensor->geometry, spg_operand_of(tensor),
                          (spg_operand){(char *)data, dtype, tensor->geometry.strides});
    *result = tensor;
    return SPG_OK;
}

static spg_status adopt_strides(spg_geometry *geometry, const int64_t *strides, spg_dtype dtype,
                                spg_error *error)
{
    int64_t room = INT64_MAX / (int64_t)spg_dtype_size(dtype);
    for (int dim = 0; dim < geometry->dims; dim++) {
        const int64_t size = spg_max_i64(geometry->shape[dim], 1);
        if (strides[dim] < 0)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "dim %d has the negative stride %" PRId64 "; borrow a contiguous copy",
                            dim, strides[dim]);
        if (strides[dim] > room / size)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the strides %s reach past any memory",
                            spg_shape_text(geometry->dims, strides).text);
        room -= strides[dim] * size;
        geometry->strides[dim] = strides[dim];
    }
    return SPG_OK;
}

spg_status spg_tensor_borrow(void *data, spg_dtype dtype, int dims, const int64_t *shape,
                             const spg_borrow_options *options, spg_tensor **result,
                             spg_error *error)
{
    static max_align_t nothing; /* an address for an empty tensor that was lent none */
    spg_borrow_options rules = SPG_BORROW_OPTIONS_INIT;
    spg_geometry geometry;
    SPG_TRY(spg_read_options(options, &rules, sizeof rules, error));
    SPG_TRY(spg_geometry_contiguous(dtype, dims, shape, &geometry, error));
    if (rules.strides)
        SPG_TRY(adopt_strides(&geometry, rules.strides, dtype, error));
    const size_t bytes = (size_t)spg_geometry_span(&geometry) * spg_dtype_size(dtype);
    if (!data && bytes > 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the data is NULL");
    if (bytes > 0 && (uintptr_t)data % spg_dtype_size(spg_real_dtype(dtype)) != 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the data is not aligned for %s; copy it instead", spg_dtype_name(dtype));

    spg_storage *storage;
    SPG_TRY(spg_storage_borrow(data ? data : &nothing, bytes, NULL, rules.owner, &storage, error));
    const spg_status status = spg_tensor_over(storage, dtype, &geometry, result, error);
    if (status == SPG_OK) {
        storage->release = rules.release;
        (*result)->read_only = rules.read_only;
    }
    spg_storage_release(storage);
    return status;
}

spg_status spg_full(spg_dtype dtype, int dims, const int64_t *shape, spg_scalar value,
                    spg_tensor **result, spg_error *error)
{
    spg_tensor *tensor;
    SPG_TRY(spg_empty(spg_dtype_or(dtype, spg_default_dtype(value.dtype)), dims, shape, &tensor,
                      error));
    return spg_deliver(spg_fill_into(tensor, value, error), tensor, result);
}

spg_status spg_zeros(spg_dtype dtype, int dims, const int64_t *shape, spg_tensor **result,
                     spg_error *error)
{
    return spg_full(dtype, dims, shape, spg_real(0), result, error);
}

spg_status spg_ones(spg_dtype dtype, int dims, const int64_t *shape, spg_tensor **result,
                    spg_error *error)
{
    return spg_full(dtype, dims, shape, spg_real(1), result, error);
}

spg_status spg_empty_like(const spg_tensor *model, spg_dtype dtype, spg_tensor **result,
                          spg_error *error)
{
    return spg_empty(spg_dtype_or(dtype, model->dtype), model->geometry.dims, model->geometry.shape,
                     result, error);
}

spg_status spg_full_like(const spg_tensor *model, spg_dtype dtype, spg_scalar value,
                         spg_tensor **result, spg_error *error)
{
    return spg_full(spg_dtype_or(dtype, model->dtype), model->geometry.dims, model->geometry.shape,
                    value, result, error);
}

spg_status spg_zeros_like(const spg_tensor *model, spg_dtype dtype, spg_tensor **result,
                          spg_error *error)
{
    return spg_full_like(model, dtype, spg_integer(0), result, error);
}

spg_status spg_ones_like(const spg_tensor *model, spg_dtype dtype, spg_tensor **result,
                         spg_error *error)
{
    return spg_full_like(model, dtype, spg_integer(1), result, error);
}

spg_status spg_eye(spg_dtype dtype, int64_t rows, int64_t columns, spg_tensor **result,
                   spg_error *error)
{
    SPG_TRY(spg_zeros(dtype, 2, (int64_t[]){rows, columns}, result, error));
    const spg_run elements = spg_packed_run(spg_elements(*result), (*result)->dtype);
    for (int64_t i = 0; i < spg_min_i64(rows, columns); i++)
        spg_store_element(elements.dtype, (char *)elements.data + i * (columns + 1) * elements.step,
                          spg_integer(1));
    return SPG_OK;
}
