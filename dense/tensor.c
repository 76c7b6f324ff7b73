#include "dense/tensor.h"

#include "core/error.h"
#include "core/memory.h"

spg_status spg_geometry_contiguous(spg_dtype dtype, int dims, const int64_t *shape,
                                   spg_geometry *geometry, spg_error *error)
{
    const int64_t element_size = (int64_t)spg_dtype_size(dtype);
    if (element_size == 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a dtype", (int)dtype);
    if (dims < 0 || dims > SPG_MAX_DIMS)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a tensor has 0 to %d dims, not %d",
                        SPG_MAX_DIMS, dims);
    *geometry = (spg_geometry){.dims = dims};
    int64_t stride = 1;
    for (int dim = dims - 1; dim >= 0; dim--) {
        if (shape[dim] < 0)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "dim %d has the negative size %" PRId64, dim,
                            shape[dim]);
        geometry->shape[dim] = shape[dim];
        geometry->strides[dim] = stride;
        if (__builtin_mul_overflow(stride, spg_max_i64(shape[dim], 1), &stride) ||
            stride > INT64_MAX / element_size)
            return SPG_FAIL(error, SPG_ERROR_MEMORY, "the shape is too large for any memory");
    }
    return SPG_OK;
}

static int64_t count_elements(const spg_geometry *geometry)
{
    int64_t count = 1;
    for (int dim = 0; dim < geometry->dims; dim++)
        count *= geometry->shape[dim];
    return count;
}

spg_status spg_tensor_over(spg_storage *storage, spg_dtype dtype, const spg_geometry *geometry,
                           spg_tensor **result, spg_error *error)
{
    spg_tensor *tensor = spg_alloc(1, sizeof *tensor);
    if (!tensor)
        return spg_out_of_memory(error);
    *tensor = (spg_tensor){.references = 1,
                           .storage = spg_storage_retain(storage),
                           .dtype = dtype,
                           .geometry = *geometry};
    *result = tensor;
    return SPG_OK;
}

spg_status spg_tensor_alias(const spg_tensor *base, const spg_geometry *geometry,
                            spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_tensor_over(base->storage, base->dtype, geometry, result, error));
    (*result)->read_only = base->read_only;
    return SPG_OK;
}

spg_status spg_tensor_frozen(const spg_tensor *base, spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_tensor_alias(base, &base->geometry, result, error));
    (*result)->read_only = true;
    return SPG_OK;
}

spg_status spg_empty_in(const spg_memory *memory, spg_dtype dtype, int dims, const int64_t *shape,
                        spg_tensor **result, spg_error *error)
{
    spg_geometry geometry;
    spg_storage *storage;
    SPG_TRY(spg_geometry_contiguous(dtype, dims, shape, &geometry, error));
    const size_t bytes = (size_t)count_elements(&geometry) * spg_dtype_size(dtype);
    SPG_TRY(spg_storage_create(memory, bytes, &storage, error));
    const spg_status status = spg_tensor_over(storage, dtype, &geometry, result, error);
    spg_storage_release(storage);
    return status;
}

spg_status spg_empty(spg_dtype dtype, int dims, const int64_t *shape, spg_tensor **result,
                     spg_error *error)
{
    return spg_empty_in(&SPG_HOST_MEMORY, dtype, dims, shape, result, error);
}

spg_tensor *spg_tensor_retain(const spg_tensor *tensor)
{
    spg_tensor *shared = (spg_tensor *)tensor;
    if (shared)
        atomic_fetch_add(&shared->references, 1);
    return shared;
}

void spg_tensor_release(spg_tensor *tensor)
{
    if (!tensor || atomic_fetch_sub(&tensor->references, 1) > 1)
        return;
    spg_storage_release(tensor->storage);
    spg_free(tensor);
}

spg_dtype spg_tensor_dtype(const spg_tensor *tensor)
{
    return tensor->dtype;
}

spg_device spg_tensor_device(const spg_tensor *tensor)
{
    return tensor->storage->memory->device;
}

int spg_tensor_dim(const spg_tensor *tensor)
{
    return tensor->geometry.dims;
}

int64_t spg_tensor_numel(const spg_tensor *tensor)
{
    return count_elements(&tensor->geometry);
}

const int64_t *spg_tensor_shape(const spg_tensor *tensor)
{
    return tensor->geometry.shape;
}

const int64_t *spg_tensor_strides(const spg_tensor *tensor)
{
    return tensor->geometry.strides;
}

bool spg_tensor_is_contiguous(const spg_tensor *tensor)
{
    const spg_geometry *geometry = &tensor->geometry;
    if (count_elements(geometry) == 0)
        return true;
    int64_t expected = 1;
    for (int dim = geometry->dims - 1; dim >= 0; dim--) {
        if (geometry->shape[dim] != 1 && geometry->strides[dim] != expected)
            return false;
        expected *= geometry->shape[dim];
    }
    return true;
}

bool spg_tensor_is_read_only(const spg_tensor *tensor)
{
    return tensor->read_only;
}

const void *spg_tensor_data(const spg_tensor *tensor)
{
    return spg_elements(tensor);
}

void *spg_tensor_mutable_data(spg_tensor *tensor)
{
    return tensor->read_only ? NULL : spg_elements(tensor);
}
