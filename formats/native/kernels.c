/* Each instruction set's kernels. */
#include "dense/promote.h"
#include "formats/native/spmm.h"
#include "formats/native/tiles.h"

static const struct {
    spg_spmm_fn (*spmm)(spg_dtype dtype, int64_t columns);
    spg_tile_kernels (*tiles)(spg_dtype dtype, int64_t length);
} KERNELS[SPG_ISA_COUNT] = {
    [SPG_ISA_PORTABLE] = {spg_portable_spmm, spg_portable_tiles},
#if defined(__x86_64__)
    [SPG_ISA_AVX2] = {spg_avx2_spmm, spg_avx2_tiles},
    [SPG_ISA_AVX512] = {spg_avx512_spmm, spg_avx512_tiles},
#elif defined(__aarch64__)
    [SPG_ISA_NEON] = {spg_neon_spmm, spg_neon_tiles},
#endif
};

/* A row too short for AVX-512's registers may still fill AVX2's, which round alike. */
static spg_isa fitted(spg_isa isa, spg_dtype dtype, int64_t length)
{
    return isa == SPG_ISA_AVX512 && length * spg_dtype_size(spg_working_dtype(dtype)) < 512 / 8
               ? SPG_ISA_AVX2
               : isa;
}

spg_spmm_fn spg_spmm_for(spg_isa isa, spg_dtype dtype, int64_t columns)
{
    return KERNELS[fitted(isa, dtype, columns)].spmm(dtype, columns);
}

spg_tile_kernels spg_tiles_for(spg_isa isa, spg_dtype dtype, int64_t length)
{
    return KERNELS[fitted(isa, dtype, length)].tiles(dtype, length);
}
