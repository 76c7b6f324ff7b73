/* The two 16-bit floats, held as their bits. Narrowing rounds to the nearest, and a tie to even. */
#ifndef SPG_CORE_HALF_H
#define SPG_CORE_HALF_H

#include "core/base.h"

#include <spargo/dtype.h>

#include <fenv.h>
#include <math.h>
#include <string.h>

static inline uint32_t spg_bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float spg_float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Drops the low `count` bits. A carry out of the fraction raises the exponent, as it should. */
static inline uint32_t spg_round_off_bits(uint32_t bits, int count)
{
    return (bits + (UINT32_C(1) << (count - 1)) - 1 + ((bits >> count) & 1)) >> count;
}

/* bfloat16 is the upper half of a float32. */
static inline float spg_bfloat16_widen(uint16_t half)
{
    return spg_float_of_bits((uint32_t)half << 16);
}

static inline uint16_t spg_bfloat16_narrow(float value)
{
    return isnan(value) ? 0x7fc0 : (uint16_t)spg_round_off_bits(spg_bits_of_float(value), 16);
}

/* float16 has 5 bits of exponent, biased by 15, and 10 of fraction. Each case is computed and one
 * is selected, so that a loop over these becomes vector code. */
enum {
    SPG_FLOAT16_SIGN = 0x8000,
    SPG_FLOAT16_INFINITY = 0x7c00,
    SPG_FLOAT16_NAN = 0x7e00,
    SPG_FLOAT16_SMALLEST_NORMAL = 0x0400,
    SPG_EXTRA_FRACTION_BITS = 23 - 10,
    SPG_EXTRA_BIAS = (127 - 15) << 23
};

static inline float spg_float16_widen(uint16_t half)
{
    const uint32_t bits = half & (SPG_FLOAT16_SIGN - 1);
    const uint32_t normal = (bits << SPG_EXTRA_FRACTION_BITS) + SPG_EXTRA_BIAS,
                   subnormal = spg_bits_of_float((float)(int32_t)bits * 0x1p-24f);
    const uint32_t magnitude = bits >= SPG_FLOAT16_INFINITY         ? normal + SPG_EXTRA_BIAS
                               : bits < SPG_FLOAT16_SMALLEST_NORMAL ? subnormal
                                                                    : normal;
    return spg_float_of_bits(magnitude | (uint32_t)(half & SPG_FLOAT16_SIGN) << 16);
}

static inline uint16_t spg_float16_narrow(float value)
{
    const uint32_t bits = spg_bits_of_float(fabsf(value));
    const uint32_t normal = spg_round_off_bits(bits - SPG_EXTRA_BIAS, SPG_EXTRA_FRACTION_BITS);
    /* Floats from 1/2 to 1 lie 2^-24 apart, as subnormal float16s do, so the addition rounds. */
    const uint32_t subnormal = spg_bits_of_float(fabsf(value) + 0.5f) - spg_bits_of_float(0.5f);
    const uint32_t magnitude = bits > spg_bits_of_float(INFINITY)   ? SPG_FLOAT16_NAN
                               : bits >= spg_bits_of_float(0x1p16f) ? SPG_FLOAT16_INFINITY
                               : bits < spg_bits_of_float(0x1p-14f) ? subnormal
                                                                    : normal;
    return (uint16_t)(magnitude | (spg_bits_of_float(value) >> 16 & SPG_FLOAT16_SIGN));
}

/* Raises the overflow flag as a processor's own conversion would. */
static inline uint16_t spg_float16_narrow_flagging(float value)
{
    const uint16_t half = spg_float16_narrow(value);
    if ((half & ~SPG_FLOAT16_SIGN) == SPG_FLOAT16_INFINITY && isfinite(value))
        feraiseexcept(FE_OVERFLOW);
    return half;
}

static inline bool spg_is_half(spg_dtype dtype)
{
    return dtype == SPG_FLOAT16 || dtype == SPG_BFLOAT16;
}

#endif
