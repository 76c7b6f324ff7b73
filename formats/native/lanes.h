/* The registers of one instruction set, as the compiler's vector types. Define VECTOR_BYTES first.
 */
#ifndef SPG_FORMATS_NATIVE_LANES_H
#define SPG_FORMATS_NATIVE_LANES_H

#include "core/half.h"

typedef float lanes_f32;
typedef double lanes_f64;
typedef float lanes_f32v __attribute__((vector_size(VECTOR_BYTES)));
typedef double lanes_f64v __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t mask_f32v __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t mask_f64v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t lanes_bits __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t lanes_halves __attribute__((vector_size(VECTOR_BYTES / 2)));

/* A bfloat16 in the low half of each lane. */
SPG_INLINE lanes_bits round_to_bf16(lanes_f32v value)
{
    const lanes_bits bits = (lanes_bits)value, is_number = (lanes_bits)(value >= -INFINITY);
    return (is_number & (bits + 0x7fff + (bits >> 16 & 1)) >> 16) | (~is_number & 0x7fc0);
}

/* The larger of the two; NaN if either is, as in PyTorch. */

SPG_INLINE float larger_f32(float best, float term)
{
    return term > best || isnan(term) ? term : best;
}

SPG_INLINE double larger_f64(double best, double term)
{
    return term > best || isnan(term) ? term : best;
}

SPG_INLINE lanes_f32v larger_f32v(lanes_f32v best, lanes_f32v term)
{
    const mask_f32v wins = (term > best) | ~(term >= -INFINITY);
    return (lanes_f32v)((wins & (mask_f32v)term) | (~wins & (mask_f32v)best));
}

SPG_INLINE lanes_f64v larger_f64v(lanes_f64v best, lanes_f64v term)
{
    const mask_f64v wins = (term > best) | ~(term >= -INFINITY);
    return (lanes_f64v)((wins & (mask_f64v)term) | (~wins & (mask_f64v)best));
}

#endif
