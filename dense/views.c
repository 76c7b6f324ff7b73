/* The views that pick, repeat or reorder dims. */
#include "core/error.h"
#include "dense/geometry.h"

spg_status spg_transpose(const spg_tensor *tensor, int dim0, int dim1, spg_tensor **result,
                         spg_error *error)
{
    spg_geometry view = tensor->geometry;
    SPG_TRY(spg_wrap_dim(&dim0, view.dims, error));
    SPG_TRY(spg_wrap_dim(&dim1, view.dims, error));
    view.shape[dim0] = spg_size_of(tensor, dim1);
    view.shape[dim1] = spg_size_of(tensor, dim0);
    view.strides[dim0] = spg_stride_of(tensor, dim1);
    view.strides[dim1] = spg_stride_of(tensor, dim0);
    return spg_tensor_alias(tensor, &view, result, error);
}

spg_status spg_permute(const spg_tensor *tensor, int dims, const int *order, spg_tensor **result,
                       spg_error *error)
{
    spg_geometry view = tensor->geometry;
    if (dims != view.dims)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "permute needs an order of all %d dims, not of %d", view.dims, dims);
    bool taken[SPG_MAX_DIMS] = {false};
    for (int dim = 0; dim < dims; dim++) {
        int from = order[dim];
        SPG_TRY(spg_wrap_dim(&from, dims, error));
        if (taken[from])
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "the order names dim %d twice; name each once", from);
        taken[from] = true;
        view.shape[dim] = spg_size_of(tensor, from);
        view.strides[dim] = spg_stride_of(tensor, from);
    }
    return spg_tensor_alias(tensor, &view, result, error);
}

spg_status spg_squeeze(const spg_tensor *tensor, int dim, spg_tensor **result, spg_error *error)
{
    spg_geometry view = tensor->geometry;
    if (dim != SPG_ALL_DIMS)
        SPG_TRY(spg_wrap_dim(&dim, view.dims, error));
    for (int candidate = view.dims - 1; candidate >= 0; candidate--)
        if (view.shape[candidate] == 1 && (dim == SPG_ALL_DIMS || dim == candidate))
            spg_geometry_drop(&view, candidate);
    return spg_tensor_alias(tensor, &view, result, error);
}

spg_status spg_unsqueeze(const spg_tensor *tensor, int dim, spg_tensor **result, spg_error *error)
{
    spg_geometry view = tensor->geometry;
    if (view.dims == SPG_MAX_DIMS)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a tensor has at most %d dims; flatten some first", SPG_MAX_DIMS);
    SPG_TRY(spg_wrap_dim(&dim, view.dims + 1, error));
    spg_geometry_insert(&view, dim, 1, dim < view.dims ? view.shape[dim] * view.strides[dim] : 1);
    return spg_tensor_alias(tensor, &view, result, error);
}

spg_status spg_expand(const spg_tensor *tensor, int dims, const int64_t *shape, spg_tensor **result,
                      spg_error *error)
{
    const int added = dims - tensor->geometry.dims;
    if (added < 0 || dims > SPG_MAX_DIMS)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "expand needs %d to %d sizes here, not %d",
                        tensor->geometry.dims, SPG_MAX_DIMS, dims);
    int64_t sizes[SPG_MAX_DIMS] = {0};
    for (int dim = 0; dim < dims; dim++)
        sizes[dim] =
            shape[dim] == -1 && dim >= added ? spg_size_of(tensor, dim - added) : shape[dim];
    spg_geometry model, view;
    SPG_TRY(spg_geometry_contiguous(tensor->dtype, dims, sizes, &model, error));
    SPG_TRY(spg_broadcast_to(&tensor->geometry, &model, &view, error));
    return spg_tensor_alias(tensor, &view, result, error);
}

static spg_status find_dim_to_cut(const spg_tensor *tensor, int *dim, spg_error *error)
{
    if (tensor->geometry.dims == 0)
        return SPG_FAIL(error, SPG_ERROR_INDEX,
                        "a tensor of no dims cannot be indexed; use item to read it");
    return spg_wrap_dim(dim, tensor->geometry.dims, error);
}

spg_status spg_select(const spg_tensor *tensor, int dim, int64_t index, spg_tensor **result,
                      spg_error *error)
{
    SPG_TRY(find_dim_to_cut(tensor, &dim, error));
    spg_geometry view = tensor->geometry;
    const int64_t size = view.shape[dim];
    if (index < -size || index >= size)
        return SPG_FAIL(error, SPG_ERROR_INDEX,
                        "index %" PRId64 " is out of range for dim %d, of size %" PRId64, index,
                        dim, size);
    view.offset += (index < 0 ? index + size : index) * view.strides[dim];
    spg_geometry_drop(&view, dim);
    return spg_tensor_alias(tensor, &view, result, error);
}

static int64_t clip_bound(int64_t bound, int64_t size)
{
    return bound < 0 ? spg_max_i64(bound + size, 0) : spg_min_i64(bound, size);
}

spg_status spg_slice(const spg_tensor *tensor, int dim, int64_t start, int64_t stop, int64_t step,
                     spg_tensor **result, spg_error *error)
{
    SPG_TRY(find_dim_to_cut(tensor, &dim, error));
    if (step < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the step of a slice must be positive, not %" PRId64
                        "; use index_select to reverse",
                        step);
    spg_geometry view = tensor->geometry;
    const int64_t size = view.shape[dim];
    start = clip_bound(start, size);
    view.offset += start * view.strides[dim];
    view.shape[dim] = spg_ceil_div(spg_max_i64(clip_bound(stop, size) - start, 0), step);
    /* A step past the end is never taken, and could overflow. */
    view.strides[dim] *= spg_min_i64(step, spg_max_i64(size, 1));
    return spg_tensor_alias(tensor, &view, result, error);
}

spg_status spg_diagonal(const spg_tensor *matrix, int64_t offset, spg_tensor **result,
                        spg_error *error)
{
    if (matrix->geometry.dims != 2)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "diagonal takes a matrix, not a tensor of %d dims", matrix->geometry.dims);
    const int64_t rows = spg_size_of(matrix, 0), columns = spg_size_of(matrix, 1);
    spg_geometry view = {.dims = 1,
                         .offset = matrix->geometry.offset,
                         .strides = {spg_stride_of(matrix, 0) + spg_stride_of(matrix, 1)}};
    if (offset > -rows && offset < columns) {
        const int64_t row = spg_max_i64(-offset, 0), column = spg_max_i64(offset, 0);
        view.shape[0] = spg_min_i64(rows - row, columns - column);
        view.offset += row * spg_stride_of(matrix, 0) + column * spg_stride_of(matrix, 1);
    }
    return spg_tensor_alias(matrix, &view, result, error);
}
