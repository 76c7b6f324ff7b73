/* The SpMM kernels for AVX2 with FMA, and F16C, which every such processor has. */
#define VECTOR_BYTES 32
#include "formats/native/fused.h"
#include "formats/native/lanes.h"

#include <immintrin.h>

SPG_INLINE lanes_f32v multiply_add_f32v(lanes_f32v a, lanes_f32v b, lanes_f32v c)
{
    return _mm256_fmadd_ps(a, b, c);
}

SPG_INLINE lanes_f64v multiply_add_f64v(lanes_f64v a, lanes_f64v b, lanes_f64v c)
{
    return _mm256_fmadd_pd(a, b, c);
}

SPG_INLINE void stream_vector(void *target, const void *vector)
{
    _mm256_stream_si256(target, _mm256_loadu_si256(vector));
}

SPG_INLINE void stream_halves(void *target, const void *halves)
{
    _mm_stream_si128(target, _mm_loadu_si128(halves));
}

SPG_INLINE lanes_f32v widen_f16v(lanes_halves halves)
{
    return _mm256_cvtph_ps((__m128i)halves);
}

SPG_INLINE lanes_halves narrow_f16v(lanes_f32v value)
{
    return (lanes_halves)_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT);
}

SPG_INLINE lanes_f32v widen_bf16v(lanes_halves halves)
{
    return (lanes_f32v)_mm256_slli_epi32(_mm256_cvtepu16_epi32((__m128i)halves), 16);
}

SPG_INLINE lanes_halves narrow_bf16v(lanes_f32v value)
{
    const __m256i rounded = (__m256i)round_to_bf16(value);
    return (lanes_halves)_mm_packus_epi32(_mm256_castsi256_si128(rounded),
                                          _mm256_extracti128_si256(rounded, 1));
}

SPG_INLINE void end_streaming(void)
{
    _mm_sfence();
}

#include "formats/native/spmm_variants.inc"

spg_spmm_fn spg_avx2_spmm(spg_dtype dtype, int64_t columns)
{
    return choose_spmm(dtype, columns);
}
