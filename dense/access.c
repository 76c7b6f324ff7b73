#include "dense/access.h"

#include "core/error.h"
#include "dense/geometry.h"

#include <string.h>

spg_status spg_require_readable(const spg_tensor *tensor, spg_error *error)
{
    if (spg_tensor_device(tensor) != SPG_DEVICE_CPU)
        return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                        "dense operations run on the CPU, but a tensor is on another device; move "
                        "it to the CPU first");
    return SPG_OK;
}

spg_status spg_require_writable(const spg_tensor *target, spg_error *error)
{
    SPG_TRY(spg_require_readable(target, error));
    if (target->read_only)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the target is read-only; write to a clone of it");
    if (spg_may_repeat_elements(&target->geometry))
        return SPG_FAIL(
            error, SPG_ERROR_ARGUMENT,
            "elements of the target share memory, as in an expanded view; write to a clone of it");
    return SPG_OK;
}

static uintptr_t end_address(const spg_tensor *tensor)
{
    return (uintptr_t)spg_elements(tensor) +
           (size_t)spg_geometry_span(&tensor->geometry) * spg_dtype_size(tensor->dtype);
}

/* By address, since two storages may borrow the same memory. */
static bool may_overlap(const spg_tensor *a, const spg_tensor *b)
{
    return (uintptr_t)spg_elements(a) < end_address(b) &&
           (uintptr_t)spg_elements(b) < end_address(a);
}

static bool show_the_same(const spg_tensor *a, const spg_tensor *b)
{
    return spg_elements(a) == spg_elements(b) && a->dtype == b->dtype &&
           spg_same_shape(&a->geometry, &b->geometry) &&
           memcmp(a->geometry.strides, b->geometry.strides,
                  (size_t)a->geometry.dims * sizeof(int64_t)) == 0;
}

spg_status spg_snapshot(const spg_tensor *source, const spg_tensor *target, spg_tensor **result,
                        spg_error *error)
{
    SPG_TRY(spg_require_readable(source, error));
    if (may_overlap(source, target))
        return spg_clone(source, result, error);
    *result = spg_tensor_retain(source);
    return SPG_OK;
}

spg_status spg_snapshot_unless_same(const spg_tensor *source, const spg_tensor *target,
                                    spg_tensor **result, spg_error *error)
{
    if (!show_the_same(source, target))
        return spg_snapshot(source, target, result, error);
    *result = spg_tensor_retain(source);
    return SPG_OK;
}
