/* Scalar multiply-adds for an instruction set whose vector ones round once. Both forms must round
 * alike, or a column's bits would depend on how many columns there are. */
#ifndef SPG_FORMATS_NATIVE_FUSED_H
#define SPG_FORMATS_NATIVE_FUSED_H

#include "core/base.h"

SPG_INLINE float multiply_add_f32(float a, float b, float c)
{
    return __builtin_fmaf(a, b, c);
}

SPG_INLINE double multiply_add_f64(double a, double b, double c)
{
    return __builtin_fma(a, b, c);
}

#endif
