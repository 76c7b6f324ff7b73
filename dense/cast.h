/* Elements of any dtype: reading, writing and casting them. */
#ifndef SPG_DENSE_CAST_H
#define SPG_DENSE_CAST_H

#include "core/base.h"

#include <spargo/dense/scalar.h>

/* Room for one element of any dtype. */
typedef struct spg_element {
    _Alignas(double) char bytes[2 * sizeof(double)];
} spg_element;

/* Evenly spaced elements. */
typedef struct spg_run {
    void *data;
    int64_t step; /* in bytes */
    spg_dtype dtype;
} spg_run;

static inline spg_run spg_packed_run(void *data, spg_dtype dtype)
{
    return (spg_run){data, (int64_t)spg_dtype_size(dtype), dtype};
}

/* Copies `count` elements, by the rules of `spg_to_dtype`. The runs are disjoint or the same. */
void spg_cast_run(spg_run target, spg_run source, int64_t count);

spg_scalar spg_load_element(spg_dtype dtype, const void *element);
void spg_store_element(spg_dtype dtype, void *element, spg_scalar value);

static inline bool spg_scalar_is_exact(spg_scalar value)
{
    return value.dtype == SPG_BOOL || value.dtype == SPG_INT64;
}

static inline bool spg_scalar_is_zero(spg_scalar value)
{
    return spg_scalar_is_exact(value) ? value.integer == 0
                                      : value.real == 0 && value.imaginary == 0;
}

static inline double spg_scalar_real(spg_scalar value)
{
    return spg_scalar_is_exact(value) ? (double)value.integer : value.real;
}

/* Fails for what is no scalar, and for one that a cast to `dtype` would change beyond rounding. */
SPG_MUST_USE spg_status spg_require_fit(spg_scalar value, spg_dtype dtype, spg_error *error);

#endif
