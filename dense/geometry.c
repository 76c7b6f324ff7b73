#include "dense/geometry.h"

#include "core/error.h"

#include <stdio.h>
#include <string.h>

spg_shape_words spg_shape_text(int dims, const int64_t *shape)
{
    spg_shape_words words = {"["};
    size_t used = 1;
    for (int dim = 0; dim < dims; dim++)
        used += (size_t)snprintf(words.text + used, sizeof words.text - used, "%s%" PRId64,
                                 dim > 0 ? ", " : "", shape[dim]);
    words.text[used] = ']';
    return words;
}

spg_status spg_wrap_dim(int *dim, int dims, spg_error *error)
{
    const int count = dims > 0 ? dims : 1;
    if (*dim < -count || *dim >= count)
        return SPG_FAIL(error, SPG_ERROR_INDEX, "dim %d is out of range; use one from %d to %d",
                        *dim, -count, count - 1);
    if (*dim < 0)
        *dim += count;
    return SPG_OK;
}

bool spg_same_shape(const spg_geometry *a, const spg_geometry *b)
{
    return a->dims == b->dims &&
           memcmp(a->shape, b->shape, (size_t)a->dims * sizeof *a->shape) == 0;
}

void spg_geometry_drop(spg_geometry *geometry, int dim)
{
    geometry->dims--;
    for (; dim < geometry->dims; dim++) {
        geometry->shape[dim] = geometry->shape[dim + 1];
        geometry->strides[dim] = geometry->strides[dim + 1];
    }
}

void spg_geometry_insert(spg_geometry *geometry, int dim, int64_t size, int64_t stride)
{
    for (int later = geometry->dims++; later > dim; later--) {
        geometry->shape[later] = geometry->shape[later - 1];
        geometry->strides[later] = geometry->strides[later - 1];
    }
    geometry->shape[dim] = size;
    geometry->strides[dim] = stride;
}

spg_geometry spg_at_least_vector(const spg_tensor *tensor)
{
    spg_geometry geometry = tensor->geometry;
    if (geometry.dims == 0)
        spg_geometry_insert(&geometry, 0, 1, 1);
    return geometry;
}

spg_geometry spg_without_repeats(const spg_tensor *tensor)
{
    spg_geometry geometry = tensor->geometry;
    for (int dim = 0; dim < geometry.dims; dim++)
        if (geometry.strides[dim] == 0)
            geometry.shape[dim] = spg_min_i64(geometry.shape[dim], 1);
    return geometry;
}

spg_status spg_broadcast_shape(spg_geometry *common, const spg_geometry *other, spg_error *error)
{
    spg_geometry widened = *common;
    while (widened.dims < other->dims)
        spg_geometry_insert(&widened, 0, 1, 0);
    int64_t *sizes = widened.shape + (widened.dims - other->dims);
    for (int dim = 0; dim < other->dims; dim++) {
        if (sizes[dim] == 1)
            sizes[dim] = other->shape[dim];
        else if (other->shape[dim] != 1 && other->shape[dim] != sizes[dim])
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "shapes %s and %s do not broadcast: from the last dim back, sizes must "
                            "be equal or 1",
                            spg_shape_text(common->dims, common->shape).text,
                            spg_shape_text(other->dims, other->shape).text);
    }
    *common = widened;
    return SPG_OK;
}

spg_status spg_broadcast_to(const spg_geometry *source, const spg_geometry *model,
                            spg_geometry *broadcast, spg_error *error)
{
    const int added = model->dims - source->dims;
    spg_geometry shown = {.dims = model->dims, .offset = source->offset};
    bool fits = added >= 0;
    for (int dim = 0; fits && dim < model->dims; dim++) {
        shown.shape[dim] = model->shape[dim];
        if (dim < added)
            continue;
        if (source->shape[dim - added] == model->shape[dim])
            shown.strides[dim] = source->strides[dim - added];
        else
            fits = source->shape[dim - added] == 1;
    }
    if (!fits)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "shape %s does not broadcast to %s: only dims of size 1 can be repeated",
                        spg_shape_text(source->dims, source->shape).text,
                        spg_shape_text(model->dims, model->shape).text);
    *broadcast = shown;
    return SPG_OK;
}

int64_t spg_geometry_span(const spg_geometry *geometry)
{
    int64_t span = 1;
    for (int dim = 0; dim < geometry->dims; dim++) {
        if (geometry->shape[dim] == 0)
            return 0;
        span += (geometry->shape[dim] - 1) * geometry->strides[dim];
    }
    return span;
}

/* Addresses are distinct if each dim steps over all that the dims of smaller strides reach. */
bool spg_may_repeat_elements(const spg_geometry *geometry)
{
    if (spg_geometry_span(geometry) == 0)
        return false;
    for (int dim = 0; dim < geometry->dims; dim++) {
        int64_t reach = 0;
        for (int other = 0; other < geometry->dims; other++)
            if (other != dim && geometry->strides[other] <= geometry->strides[dim])
                reach += (geometry->shape[other] - 1) * geometry->strides[other];
        if (geometry->shape[dim] > 1 && geometry->strides[dim] <= reach)
            return true;
    }
    return false;
}
