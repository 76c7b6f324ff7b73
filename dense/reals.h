/* Elements of float32 or float64, for loops that are too plain to be written once for each. */
#ifndef SPG_DENSE_REALS_H
#define SPG_DENSE_REALS_H

#include "core/half.h"

static inline double spg_real_at(const void *elements, spg_dtype dtype, int64_t position)
{
    return dtype == SPG_FLOAT32 ? ((const float *)elements)[position]
                                : ((const double *)elements)[position];
}

static inline void spg_set_real(void *elements, spg_dtype dtype, int64_t position, double value)
{
    if (dtype == SPG_FLOAT32)
        ((float *)elements)[position] = (float)value;
    else
        ((double *)elements)[position] = value;
}

/* The same where the elements may be halves too. */

static inline double spg_float_at(const void *elements, spg_dtype dtype, int64_t position)
{
    if (!spg_is_half(dtype))
        return spg_real_at(elements, dtype, position);
    const uint16_t half = ((const uint16_t *)elements)[position];
    return dtype == SPG_FLOAT16 ? spg_float16_widen(half) : spg_bfloat16_widen(half);
}

static inline void spg_set_float(void *elements, spg_dtype dtype, int64_t position, double value)
{
    if (!spg_is_half(dtype))
        spg_set_real(elements, dtype, position, value);
    else
        ((uint16_t *)elements)[position] = dtype == SPG_FLOAT16
                                               ? spg_float16_narrow_flagging((float)value)
                                               : spg_bfloat16_narrow((float)value);
}

#endif
