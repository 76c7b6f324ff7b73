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

SPG_INLINE void stream_halves(void *target, const void *halves)
{
    memcpy(target, halves, VECTOR_BYTES / 2);
}

SPG_INLINE lanes_f32v widen_f16v(lanes_halves halves)
{
    return (lanes_f32v){spg_float16_widen(halves[0]), spg_float16_widen(halves[1]),
                        spg_float16_widen(halves[2]), spg_float16_widen(halves[3])};
}

SPG_INLINE lanes_halves narrow_f16v(lanes_f32v value)
{
    return (lanes_halves){
        spg_float16_narrow_flagging(value[0]), spg_float16_narrow_flagging(value[1]),
        spg_float16_narrow_flagging(value[2]), spg_float16_narrow_flagging(value[3])};
}

SPG_INLINE lanes_f32v widen_bf16v(lanes_halves halves)
{
    return (lanes_f32v)(__builtin_convertvector(halves, lanes_bits) << 16);
}

SPG_INLINE lanes_halves narrow_bf16v(lanes_f32v value)
{
    return __builtin_convertvector(round_to_bf16(value), lanes_halves);
}

SPG_INLINE void end_streaming(void)
{
}

#include "formats/native/spmm_variants.inc"

spg_spmm_fn spg_portable_spmm(spg_dtype dtype, int64_t columns)
{
    return choose_spmm(dtype, columns);
}
