/* The SpMM kernels for any processor, with the 16-byte vectors that every 64-bit processor has. */
#define VECTOR_BYTES 16
#include "formats/native/lanes.h"

#include <string.h>

SPG_INLINE float multiply_add_f32(float a, float b, float c)
{
    return a * b + c;
}

SPG_INLINE double multiply_add_f64(double a, double b, double c)
{
    return a * b + c;
}

SPG_INLINE lanes_f32v multiply_add_f32v(lanes_f32v a, lanes_f32v b, lanes_f32v c)
{
    return a * b + c;
}

SPG_INLINE lanes_f64v multiply_add_f64v(lanes_f64v a, lanes_f64v b, lanes_f64v c)
{
    return a * b + c;
}

/* Portable C has no non-temporal store, so this is an ordinary store. */
SPG_INLINE void stream_vector(void *target, const void *vector)
{
    memcpy(target, vector, VECTOR_BYTES);
}

SPG_INLINE void end_streaming(void)
{
}

#include "formats/native/spmm_variants.inc"

spg_spmm_fn spg_portable_spmm(spg_dtype dtype, int64_t columns)
{
    return choose_spmm(dtype, columns);
}
