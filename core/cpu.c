#include "core/cpu.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

const char *spg_isa_name(spg_isa isa)
{
    static const char *const NAMES[SPG_ISA_COUNT] = {"portable", "avx2", "avx512", "neon"};
    return NAMES[isa];
}

static bool is_usable(spg_isa isa)
{
#if defined(__x86_64__)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (isa == SPG_ISA_AVX2)
        return avx2;
    if (isa == SPG_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f");
#elif defined(__aarch64__)
    if (isa == SPG_ISA_NEON)
        return true; /* the architecture requires it */
#endif
    return isa == SPG_ISA_PORTABLE;
}

const char *spg_isa_obstacle(spg_isa isa)
{
    static const char *const LACKS[SPG_ISA_COUNT] = {
        [SPG_ISA_AVX2] = "this processor lacks AVX2 or FMA",
        [SPG_ISA_AVX512] = "this processor lacks AVX-512",
        [SPG_ISA_NEON] = "this processor is not a 64-bit Arm"};
    return is_usable(isa) ? NULL : LACKS[isa];
}

static spg_status find_forced(const char *name, spg_isa *isa, spg_error *error)
{
    for (spg_isa candidate = 0; candidate < SPG_ISA_COUNT; candidate++) {
        if (strcmp(name, spg_isa_name(candidate)) != 0)
            continue;
        const char *obstacle = spg_isa_obstacle(candidate);
        if (obstacle)
            return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE, "SPARGO_ISA=%s, but %s", name, obstacle);
        *isa = candidate;
        return SPG_OK;
    }
    return SPG_FAIL(error, SPG_ERROR_UNAVAILABLE,
                    "SPARGO_ISA=%s names no instruction set; `spargo backends` lists them", name);
}

spg_status spg_isa_choose(spg_isa *isa, spg_error *error)
{
    const char *forced = getenv("SPARGO_ISA");
    if (forced && *forced)
        return find_forced(forced, isa, error);
    *isa = SPG_ISA_COUNT - 1;
    while (spg_isa_obstacle(*isa))
        --*isa;
    return SPG_OK;
}
