/* A cast is a load into a scalar and a store from it. Inlined with both dtypes constant, that
 * compiles to the plain C conversion. */
#include "dense/cast.h"

#include "core/dtype.h"
#include "core/error.h"
#include "core/half.h"

SPG_INLINE spg_scalar load(spg_dtype dtype, const void *element)
{
    switch (dtype) {
    case SPG_BOOL:
        return spg_boolean(*(const uint8_t *)element != 0);
    case SPG_UINT8:
        return spg_integer(*(const uint8_t *)element);
    case SPG_INT8:
        return spg_integer(*(const int8_t *)element);
    case SPG_INT16:
        return spg_integer(*(const int16_t *)element);
    case SPG_INT32:
        return spg_integer(*(const int32_t *)element);
    case SPG_INT64:
        return spg_integer(*(const int64_t *)element);
    case SPG_FLOAT16:
        return spg_real(spg_float16_widen(*(const uint16_t *)element));
    case SPG_BFLOAT16:
        return spg_real(spg_bfloat16_widen(*(const uint16_t *)element));
    case SPG_FLOAT32:
        return spg_real(*(const float *)element);
    case SPG_FLOAT64:
        return spg_real(*(const double *)element);
    case SPG_COMPLEX64:
        return spg_complex(((const float *)element)[0], ((const float *)element)[1]);
    default:
        return spg_complex(((const double *)element)[0], ((const double *)element)[1]);
    }
}

SPG_INLINE bool fits_int64(double value)
{
    return value >= -0x1p63 && value < 0x1p63;
}

SPG_INLINE int64_t as_integer(spg_scalar value)
{
    if (spg_scalar_is_exact(value))
        return value.integer;
    return fits_int64(value.real) ? (int64_t)value.real : INT64_MIN;
}

/* Not by way of double, which would round a large integer twice. */
SPG_INLINE float as_float(spg_scalar value)
{
    return spg_scalar_is_exact(value) ? (float)value.integer : (float)value.real;
}

SPG_INLINE void store(spg_dtype dtype, void *element, spg_scalar value)
{
    switch (dtype) {
    case SPG_BOOL:
        *(uint8_t *)element = !spg_scalar_is_zero(value);
        break;
    case SPG_UINT8:
    case SPG_INT8:
        *(uint8_t *)element = (uint8_t)as_integer(value);
        break;
    case SPG_INT16:
        *(int16_t *)element = (int16_t)as_integer(value);
        break;
    case SPG_INT32:
        *(int32_t *)element = (int32_t)as_integer(value);
        break;
    case SPG_INT64:
        *(int64_t *)element = as_integer(value);
        break;
    case SPG_FLOAT16:
        *(uint16_t *)element = spg_float16_narrow(as_float(value));
        break;
    case SPG_BFLOAT16:
        *(uint16_t *)element = spg_bfloat16_narrow(as_float(value));
        break;
    case SPG_FLOAT32:
        *(float *)element = as_float(value);
        break;
    case SPG_FLOAT64:
        *(double *)element = spg_scalar_real(value);
        break;
    case SPG_COMPLEX64:
        ((float *)element)[0] = as_float(value);
        ((float *)element)[1] = (float)value.imaginary;
        break;
    default:
        ((double *)element)[0] = spg_scalar_real(value);
        ((double *)element)[1] = value.imaginary;
    }
}

spg_scalar spg_load_element(spg_dtype dtype, const void *element)
{
    return load(dtype, element);
}

void spg_store_element(spg_dtype dtype, void *element, spg_scalar value)
{
    store(dtype, element, value);
}

SPG_INLINE void cast_between(spg_dtype to, spg_dtype from, spg_run target, spg_run source,
                             int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        store(to, (char *)target.data + i * target.step,
              load(from, (char *)source.data + i * source.step));
}

/* Only the dtypes that kernels work in get a loop for each source. The others share one, whose
 * branch on the dtype is always predicted. */
SPG_INLINE void cast_from(spg_dtype from, spg_run target, spg_run source, int64_t count)
{
    switch (target.dtype) {
    case SPG_INT32:
        cast_between(SPG_INT32, from, target, source, count);
        break;
    case SPG_INT64:
        cast_between(SPG_INT64, from, target, source, count);
        break;
    case SPG_FLOAT32:
        cast_between(SPG_FLOAT32, from, target, source, count);
        break;
    case SPG_FLOAT64:
        cast_between(SPG_FLOAT64, from, target, source, count);
        break;
    default:
        cast_between(target.dtype, from, target, source, count);
    }
}

static void cast(spg_run target, spg_run source, int64_t count)
{
    switch (source.dtype) {
    case SPG_BOOL:
        cast_from(SPG_BOOL, target, source, count);
        break;
    case SPG_INT32:
        cast_from(SPG_INT32, target, source, count);
        break;
    case SPG_INT64:
        cast_from(SPG_INT64, target, source, count);
        break;
    case SPG_FLOAT32:
        cast_from(SPG_FLOAT32, target, source, count);
        break;
    case SPG_FLOAT64:
        cast_from(SPG_FLOAT64, target, source, count);
        break;
    default:
        cast_from(source.dtype, target, source, count);
    }
}

SPG_INLINE void move_sized(int64_t size, spg_run target, spg_run source, int64_t count)
{
    char *restrict to = target.data;
    const char *restrict from = source.data;
    if (target.step == size && source.step == size) {
        memcpy(to, from, (size_t)(count * size));
    } else if (target.step == size && source.step == 0) {
        for (int64_t i = 0; i < count; i++)
            memcpy(to + i * size, from, (size_t)size);
    } else {
        for (int64_t i = 0; i < count; i++)
            memcpy(to + i * target.step, from + i * source.step, (size_t)size);
    }
}

static void move(spg_run target, spg_run source, int64_t count)
{
    switch (spg_dtype_size(source.dtype)) {
    case 1:
        move_sized(1, target, source, count);
        break;
    case 2:
        move_sized(2, target, source, count);
        break;
    case 4:
        move_sized(4, target, source, count);
        break;
    case 8:
        move_sized(8, target, source, count);
        break;
    default:
        move_sized(16, target, source, count);
    }
}

void spg_cast_run(spg_run target, spg_run source, int64_t count)
{
    if (target.dtype != source.dtype)
        cast(target, source, count);
    else if (target.data != source.data)
        move(target, source, count);
}

/* As in PyTorch, uint8 also takes a negative integer down to -255, and wraps it. */
static bool fits_integer_dtype(spg_scalar value, spg_dtype dtype)
{
    if (!spg_scalar_is_exact(value) && !fits_int64(value.real))
        return false;
    const int64_t integer = as_integer(value);
    if (dtype == SPG_UINT8)
        return integer <= UINT8_MAX && integer >= (spg_scalar_is_exact(value) ? -UINT8_MAX : 0);
    const int64_t largest = INT64_MAX >> (64 - 8 * spg_dtype_size(dtype));
    return integer >= -largest - 1 && integer <= largest;
}

spg_status spg_require_fit(spg_scalar value, spg_dtype dtype, spg_error *error)
{
    if (!spg_scalar_is_exact(value) && value.dtype != SPG_FLOAT64 && value.dtype != SPG_COMPLEX128)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a scalar has no kind; make it with spg_integer, spg_real or their kin");
    const spg_category category = spg_dtype_category(dtype);
    if (value.imaginary != 0 &&
        (category == SPG_CATEGORY_INTEGER || category == SPG_CATEGORY_FLOAT))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s cannot hold an imaginary part; use a complex dtype",
                        spg_dtype_name(dtype));
    if (category == SPG_CATEGORY_INTEGER && !fits_integer_dtype(value, dtype))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s cannot hold %.17g; use a wider dtype",
                        spg_dtype_name(dtype), spg_scalar_real(value));
    return SPG_OK;
}
