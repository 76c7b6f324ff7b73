/* Plain C for the intrinsics that the AVX-512 SpMM kernels use. */
#ifndef SPG_TESTS_ISA_EMULATED_IMMINTRIN_H
#define SPG_TESTS_ISA_EMULATED_IMMINTRIN_H

#include "formats/native/lanes.h"

#include <stdlib.h>
#include <string.h>

static inline lanes_f32v _mm512_fmadd_ps(lanes_f32v a, lanes_f32v b, lanes_f32v c)
{
    for (int lane = 0; lane < 16; lane++)
        c[lane] = fmaf(a[lane], b[lane], c[lane]);
    return c;
}

static inline lanes_f64v _mm512_fmadd_pd(lanes_f64v a, lanes_f64v b, lanes_f64v c)
{
    for (int lane = 0; lane < 8; lane++)
        c[lane] = fma(a[lane], b[lane], c[lane]);
    return c;
}

static inline mask_f64v _mm512_loadu_si512(const void *source)
{
    mask_f64v loaded;
    memcpy(&loaded, source, sizeof loaded);
    return loaded;
}

static inline void _mm512_stream_si512(void *target, mask_f64v vector)
{
    if ((uintptr_t)target % sizeof vector != 0)
        abort(); /* as the instruction would fault */
    memcpy(target, &vector, sizeof vector);
}

typedef lanes_halves __m256i;
typedef lanes_bits __m512i;

#define _MM_FROUND_TO_NEAREST_INT 0
#define _mm512_slli_epi32(bits, count) ((bits) << (count))
#define _mm512_cvtepu16_epi32(halves) __builtin_convertvector(halves, __m512i)
#define _mm512_cvtepi32_epi16(bits) __builtin_convertvector(bits, __m256i)

static inline lanes_f32v _mm512_cvtph_ps(__m256i halves)
{
    lanes_f32v values = {0};
    for (int lane = 0; lane < 16; lane++)
        values[lane] = spg_float16_widen(halves[lane]);
    return values;
}

static inline __m256i _mm512_cvtps_ph(lanes_f32v values, int rounding)
{
    __m256i halves = {0};
    for (int lane = 0; lane < 16 && rounding == _MM_FROUND_TO_NEAREST_INT; lane++)
        halves[lane] = spg_float16_narrow_flagging(values[lane]);
    return halves;
}

static inline __m256i _mm256_loadu_si256(const void *source)
{
    __m256i loaded;
    memcpy(&loaded, source, sizeof loaded);
    return loaded;
}

static inline void _mm256_stream_si256(void *target, __m256i vector)
{
    if ((uintptr_t)target % sizeof vector != 0)
        abort();
    memcpy(target, &vector, sizeof vector);
}

static inline void _mm_sfence(void)
{
}

#endif
