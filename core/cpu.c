#include "core/cpu.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

const char *spg_isa_name(spg_isa isa)
{
    static const char *const NAMES[SPG_ISA_COUNT] = {"portable", "avx2"};
    return NAMES[isa];
}

const char *spg_isa_obstacle(spg_isa isa)
{
    if (isa == SPG_ISA_PORTABLE)
        return NULL;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return NULL;
#endif
    return "this processor lacks AVX2 or FMA";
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
