/* The two 16-bit floats, held as their bits. Narrowing rounds to the nearest, and a tie to even. */
#ifndef SPG_CORE_HALF_H
#define SPG_CORE_HALF_H

#include "core/base.h"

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

/* float16 has 5 bits of exponent, biased by 15, and 10 of fraction. */
float spg_float16_widen(uint16_t half);
uint16_t spg_float16_narrow(float value);

#endif
