/* The SpMM kernels for NEON. */
#define VECTOR_BYTES 16
#include "formats/native/fused.h"
#include "formats/native/lanes.h"

#include <arm_neon.h>
#include <string.h>

SPG_INLINE lanes_f32v multiply_add_f32v(lanes_f32v a, lanes_f32v b, lanes_f32v c)
{
    return vfmaq_f32(c, a, b);
}

SPG_INLINE lanes_f64v multiply_add_f64v(lanes_f64v a, lanes_f64v b, lanes_f64v c)
{
    return vfmaq_f64(c, a, b);
}

/* NEON's intrinsics have no store that bypasses the cache. */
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
    return vcvt_f32_f16((float16x4_t)halves);
}

SPG_INLINE lanes_halves narrow_f16v(lanes_f32v value)
{
    return (lanes_halves)vcvt_f16_f32(value);
}

SPG_INLINE lanes_f32v widen_bf16v(lanes_halves halves)
{
    return (lanes_f32v)vshll_n_u16(halves, 16);
}

SPG_INLINE lanes_halves narrow_bf16v(lanes_f32v value)
{
    return vmovn_u32(round_to_bf16(value));
}

SPG_INLINE void end_streaming(void)
{
}

#include "formats/native/spmm_variants.inc"

spg_spmm_fn spg_neon_spmm(spg_dtype dtype, int64_t columns)
{
    return choose_spmm(dtype, columns);
}
