#include "core/half.h"

enum {
    SIGN = 0x8000,
    INFINITE = 0x7c00,
    QUIET_NAN = 0x7e00,
    SMALLEST_NORMAL = 0x0400,
    EXTRA_FRACTION_BITS = 23 - 10,
    EXTRA_BIAS = (127 - 15) << 23
};

float spg_float16_widen(uint16_t half)
{
    const uint32_t bits = half & (SIGN - 1);
    float magnitude;
    if (bits >= INFINITE)
        magnitude = bits == INFINITE ? INFINITY : NAN;
    else if (bits < SMALLEST_NORMAL)
        magnitude = (float)bits * 0x1p-24f;
    else
        magnitude = spg_float_of_bits((bits << EXTRA_FRACTION_BITS) + EXTRA_BIAS);
    return half & SIGN ? -magnitude : magnitude;
}

uint16_t spg_float16_narrow(float value)
{
    const float magnitude = fabsf(value);
    uint32_t bits;
    if (!(magnitude < 0x1p16f))
        bits = isnan(value) ? QUIET_NAN : INFINITE;
    else if (magnitude < 0x1p-14f)
        bits = (uint32_t)rintf(magnitude * 0x1p24f);
    else
        bits = spg_round_off_bits(spg_bits_of_float(magnitude) - EXTRA_BIAS, EXTRA_FRACTION_BITS);
    return (uint16_t)(signbit(value) ? bits | SIGN : bits);
}
