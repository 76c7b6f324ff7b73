/* Counter-based random numbers. Draw i of a stream is a pure function of the stream and i, so any
 * division of the work among threads gives the same values. */
#ifndef SPG_CORE_RANDOM_H
#define SPG_CORE_RANDOM_H

#include "core/base.h"

typedef struct spg_random {
    uint64_t key;
} spg_random;

/* Scrambles 64 bits one to one: the output function of SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t spg_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint64_t spg_random_bits(spg_random stream, uint64_t counter)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    return spg_mix(stream.key + (counter + 1) * golden_ratio);
}

/* One seed gives a stream for each `purpose`. */
static inline spg_random spg_random_stream(uint64_t seed, uint64_t purpose)
{
    return (spg_random){spg_random_bits((spg_random){spg_mix(seed)}, purpose)};
}

/* Uniform on [0, 1). */
static inline double spg_random_unit(spg_random stream, uint64_t counter)
{
    return (double)(spg_random_bits(stream, counter) >> 11) * 0x1p-53;
}

/* Uniform on 0 .. bound - 1, to within bound / 2^64. */
static inline uint64_t spg_random_below(spg_random stream, uint64_t counter, uint64_t bound)
{
    __extension__ typedef unsigned __int128 uint128;
    return (uint64_t)(((uint128)spg_random_bits(stream, counter) * bound) >> 64);
}

#endif
