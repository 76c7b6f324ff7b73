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

static inline void _mm_sfence(void)
{
}

#endif
