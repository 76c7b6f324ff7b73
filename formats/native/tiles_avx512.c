/* BSR SpMM and SDDMM for AVX-512. */
#define VECTOR_BYTES 64
#define CHOOSE_TILES spg_avx512_tiles
#include "formats/native/tiles.inc"
