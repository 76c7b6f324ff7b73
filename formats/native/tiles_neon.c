/* BSR SpMM and SDDMM for NEON. */
#define VECTOR_BYTES 16
#define CHOOSE_TILES spg_neon_tiles
#include "formats/native/tiles.inc"
