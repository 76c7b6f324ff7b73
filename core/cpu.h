/* Which instruction set the kernels use. */
#ifndef SPG_CORE_CPU_H
#define SPG_CORE_CPU_H

#include "core/base.h"

/* From the plainest to the best. */
typedef enum spg_isa {
    SPG_ISA_PORTABLE,
    SPG_ISA_AVX2, /* with FMA */
    SPG_ISA_AVX512,
    SPG_ISA_NEON,
    SPG_ISA_COUNT
} spg_isa;

const char *spg_isa_name(spg_isa isa);

/* NULL when this build and this processor can run `isa`; else why not. */
const char *spg_isa_obstacle(spg_isa isa);

/* The one that SPARGO_ISA names, else the best usable one. */
SPG_MUST_USE spg_status spg_isa_choose(spg_isa *isa, spg_error *error);

#endif
