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

SPG_INLINE void end_streaming(void)
{
}

#include "formats/native/spmm_variants.inc"

spg_spmm_fn spg_neon_spmm(spg_dtype dtype, int64_t columns)
{
    return choose_spmm(dtype, columns);
}
