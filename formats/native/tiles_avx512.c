/* The tile kernels for AVX-512. Only this file of them is compiled for it. */
#define VECTOR_BYTES 64
#define CHOOSE_TILES spg_avx512_tiles
#include "formats/native/tiles.inc"
