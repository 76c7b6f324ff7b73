/* The SpMM kernels for AVX-512. Only this file is compiled with those flags. */
#define VECTOR_BYTES 64
#include "formats/native/fused.h"
#include "formats/native/lanes.h"

#include <immintrin.h>

SPG_INLINE lanes_f32v multiply_add_f32v(lanes_f32v a, lanes_f32v b, lanes_f32v c)
{
    return _mm512_fmadd_ps(a, b, c);
}

SPG_INLINE lanes_f64v multiply_add_f64v(lanes_f64v a, lanes_f64v b, lanes_f64v c)
{
    return _mm512_fmadd_pd(a, b, c);
}

SPG_INLINE void stream_vector(void *target, const void *vector)
{
    _mm512_stream_si512(target, _mm512_loadu_si512(vector));
}

SPG_INLINE void end_streaming(void)
{
    _mm_sfence();
}

#include "formats/native/spmm_variants.inc"

spg_spmm_fn spg_avx512_spmm(spg_dtype dtype, int64_t columns)
{
    return choose_spmm(dtype, columns);
}
