#include "dense/promote.h"

#include "core/error.h"

spg_dtype spg_promote(spg_dtype a, spg_dtype b)
{
    /* The enum is in the order of promotion, but for three pairs where neither holds both. */
    const spg_dtype low = a < b ? a : b, high = a < b ? b : a;
    if (low == SPG_UINT8 && high == SPG_INT8)
        return SPG_INT16;
    if (low == SPG_FLOAT16 && high == SPG_BFLOAT16)
        return SPG_FLOAT32;
    if (low == SPG_FLOAT64 && high == SPG_COMPLEX64)
        return SPG_COMPLEX128;
    return high;
}

static spg_dtype prevail(spg_dtype strong, spg_dtype weak)
{
    if (spg_dtype_category(weak) <= spg_dtype_category(strong))
        return strong;
    return spg_dtype_is_floating_point(strong) ? spg_promote(strong, SPG_COMPLEX64) : weak;
}

spg_dtype spg_result_dtype(int count, const spg_tensor *const *tensors)
{
    spg_dtype with_dims = SPG_DTYPE_AUTO, without_dims = SPG_DTYPE_AUTO, numbers = SPG_DTYPE_AUTO;
    for (int i = 0; i < count; i++) {
        if (tensors[i]->is_number)
            numbers = spg_promote(numbers, spg_default_dtype(tensors[i]->dtype));
        else if (tensors[i]->geometry.dims == 0)
            without_dims = spg_promote(without_dims, tensors[i]->dtype);
        else
            with_dims = spg_promote(with_dims, tensors[i]->dtype);
    }
    return prevail(with_dims, prevail(without_dims, numbers));
}

spg_dtype spg_default_dtype(spg_dtype dtype)
{
    static const spg_dtype DEFAULTS[] = {
        [SPG_CATEGORY_NONE] = SPG_FLOAT32,      [SPG_CATEGORY_BOOL] = SPG_BOOL,
        [SPG_CATEGORY_INTEGER] = SPG_INT64,     [SPG_CATEGORY_FLOAT] = SPG_FLOAT32,
        [SPG_CATEGORY_COMPLEX] = SPG_COMPLEX64,
    };
    return DEFAULTS[spg_dtype_category(dtype)];
}

spg_dtype spg_working_dtype(spg_dtype dtype)
{
    if (spg_dtype_is_exact(dtype))
        return SPG_INT64;
    return spg_promote(dtype, spg_dtype_is_complex(dtype) ? SPG_COMPLEX128 : SPG_FLOAT32);
}

spg_dtype spg_real_dtype(spg_dtype dtype)
{
    if (!spg_dtype_is_complex(dtype))
        return dtype;
    return dtype == SPG_COMPLEX64 ? SPG_FLOAT32 : SPG_FLOAT64;
}

spg_status spg_require_domain(const char *operation, spg_dtype dtype, spg_domain domain,
                              spg_error *error)
{
    if (!spg_dtype_name(dtype))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a dtype", (int)dtype);
    if (domain & (1 << spg_dtype_category(dtype)))
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s is not defined for %s; use %s dtype", operation,
                    spg_dtype_name(dtype),
                    spg_dtype_is_complex(dtype) ? "a real"
                    : domain & SPG_INTEGERS     ? "an integer"
                                                : "a floating-point");
}

spg_status spg_require_same_dtype(const char *operation, const spg_tensor *a, const spg_tensor *b,
                                  spg_error *error)
{
    if (a->dtype != b->dtype)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s needs operands of one dtype, not %s and %s; cast one of them",
                        operation, spg_dtype_name(a->dtype), spg_dtype_name(b->dtype));
    return SPG_OK;
}
