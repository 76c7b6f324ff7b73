/* The same elements, in the same order, under another shape. */
#include "core/error.h"
#include "dense/geometry.h"

/* The row-major geometry of `shape`, with its -1 filled in. */
static spg_status resolve_shape(const spg_tensor *tensor, int dims, const int64_t *shape,
                                spg_geometry *resolved, spg_error *error)
{
    int64_t sizes[SPG_MAX_DIMS] = {0};
    int open = -1;
    for (int dim = 0; dim < dims && dim < SPG_MAX_DIMS; dim++) {
        if (shape[dim] == -1 && open >= 0)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "only one size of a shape may be -1");
        if (shape[dim] == -1)
            open = dim;
        sizes[dim] = dim == open ? 1 : shape[dim];
    }
    SPG_TRY(spg_geometry_contiguous(tensor->dtype, dims, sizes, resolved, error));
    const int64_t count = spg_tensor_numel(tensor), given = spg_geometry_span(resolved);
    if (open >= 0 && given == 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the -1 in shape %s could be any size; give it",
                        spg_shape_text(dims, shape).text);
    if (open >= 0 ? count % given != 0 : count != given)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "shape %s cannot hold exactly %" PRId64 " elements",
                        spg_shape_text(dims, shape).text, count);
    if (open < 0)
        return SPG_OK;
    sizes[open] = count / given;
    return spg_geometry_contiguous(tensor->dtype, dims, sizes, resolved, error);
}

/* From the last dim back, the old dims form stretches of evenly spaced elements. A view exists if
 * no new dim straddles two of them. */
static bool find_strides(const spg_geometry *old, spg_geometry *view)
{
    int next = old->dims - 1;
    int64_t stride = next >= 0 ? old->strides[next] : 1;
    int64_t left = 1; /* steps of `stride` to the end of the stretch, as far as it is known */
    for (int dim = view->dims - 1; dim >= 0; dim--) {
        for (; left % view->shape[dim] != 0; next--) {
            if (old->shape[next] == 1)
                continue;
            if (left == 1)
                stride = old->strides[next];
            else if (old->strides[next] != left * stride)
                return false;
            left *= old->shape[next];
        }
        view->strides[dim] = stride;
        stride *= view->shape[dim];
        left /= view->shape[dim];
    }
    return true;
}

/* Turns the row-major geometry `view` into one that shows the elements of `tensor`, if it can. */
static bool can_view(const spg_tensor *tensor, spg_geometry *view)
{
    view->offset = tensor->geometry.offset;
    return spg_tensor_is_contiguous(tensor) || find_strides(&tensor->geometry, view);
}

spg_status spg_view(const spg_tensor *tensor, int dims, const int64_t *shape, spg_tensor **result,
                    spg_error *error)
{
    spg_geometry view;
    SPG_TRY(resolve_shape(tensor, dims, shape, &view, error));
    if (!can_view(tensor, &view))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a tensor of shape %s and strides %s has no view of shape %s; use reshape, "
                        "which copies",
                        spg_shape_text_of(tensor).text,
                        spg_shape_text(tensor->geometry.dims, tensor->geometry.strides).text,
                        spg_shape_text(dims, view.shape).text);
    return spg_tensor_alias(tensor, &view, result, error);
}

static spg_status view_contiguous(const spg_tensor *tensor, int dims, const int64_t *shape,
                                  spg_tensor **result, spg_error *error)
{
    spg_tensor *packed;
    SPG_TRY(spg_contiguous(tensor, &packed, error));
    const spg_status status = spg_view(packed, dims, shape, result, error);
    spg_tensor_release(packed);
    return status;
}

spg_status spg_reshape(const spg_tensor *tensor, int dims, const int64_t *shape,
                       spg_tensor **result, spg_error *error)
{
    spg_geometry view;
    SPG_TRY(resolve_shape(tensor, dims, shape, &view, error));
    if (can_view(tensor, &view))
        return spg_tensor_alias(tensor, &view, result, error);
    return view_contiguous(tensor, dims, shape, result, error);
}

spg_status spg_flatten(const spg_tensor *tensor, int start_dim, int end_dim, spg_tensor **result,
                       spg_error *error)
{
    spg_geometry flat = spg_at_least_vector(tensor);
    SPG_TRY(spg_wrap_dim(&start_dim, flat.dims, error));
    SPG_TRY(spg_wrap_dim(&end_dim, flat.dims, error));
    if (start_dim > end_dim)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "flatten cannot start at dim %d and end before it, at dim %d", start_dim,
                        end_dim);
    for (int dim = end_dim; dim > start_dim; dim--) {
        flat.shape[start_dim] *= flat.shape[dim];
        spg_geometry_drop(&flat, dim);
    }
    return spg_reshape(tensor, flat.dims, flat.shape, result, error);
}

spg_status spg_ravel(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    return view_contiguous(tensor, 1, (int64_t[]){-1}, result, error);
}
