/* BSR SpMM and SDDMM for any processor. */
#define VECTOR_BYTES 16
#define CHOOSE_TILES spg_portable_tiles
#include "formats/native/tiles.inc"
