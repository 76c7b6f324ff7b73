/* Through the linker's --wrap, AVX-512 counts as usable wherever AVX2, which takes its narrow rows,
 * is. */
#include "core/cpu.h"

const char *real_obstacle(spg_isa isa) __asm__("__real_spg_isa_obstacle");
const char *pretended_obstacle(spg_isa isa) __asm__("__wrap_spg_isa_obstacle");

const char *pretended_obstacle(spg_isa isa)
{
    return real_obstacle(isa == SPG_ISA_AVX512 ? SPG_ISA_AVX2 : isa);
}
