/* BSR SpMM and SDDMM for AVX2 with FMA. */
#define VECTOR_BYTES 32
#define CHOOSE_TILES spg_avx2_tiles
#include "formats/native/tiles.inc"
