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

SPG_INLINE void stream_halves(void *target, const void *halves)
{
    _mm256_stream_si256(target, _mm256_loadu_si256(halves));
}

SPG_INLINE lanes_f32v widen_f16v(lanes_halves halves)
{
    return _mm512_cvtph_ps((__m256i)halves);
}

SPG_INLINE lanes_halves narrow_f16v(lanes_f32v value)
{
    return (lanes_halves)_mm512_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT);
}

SPG_INLINE lanes_f32v widen_bf16v(lanes_halves halves)
{
    return (lanes_f32v)_mm512_slli_epi32(_mm512_cvtepu16_epi32((__m256i)halves), 16);
}

SPG_INLINE lanes_halves narrow_bf16v(lanes_f32v value)
{
    return (lanes_halves)_mm512_cvtepi32_epi16((__m512i)round_to_bf16(value));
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
