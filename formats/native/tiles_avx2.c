/* The tile kernels for AVX2 with FMA. Only this file of them is compiled for it. */
#define VECTOR_BYTES 32
#define CHOOSE_TILES spg_avx2_tiles
#include "formats/native/tiles.inc"
