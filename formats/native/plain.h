/* Untuned kernels, for every working dtype and every algebra. */
#ifndef SPG_FORMATS_NATIVE_PLAIN_H
#define SPG_FORMATS_NATIVE_PLAIN_H

#include "formats/backend/backend.h"
#include "formats/native/tiles.h"

typedef struct spg_plain_kernels {
    /* One row of the SpMM A·X, for contiguous X and Y. */
    void (*spmm_row)(const spg_csr *a, int64_t row, spg_algebra algebra, const void *x,
                     int64_t columns, void *y);
    /* One row of the SpGEMM A·B: values[begin] to values[end - 1], with column j at
     * values[slots[j]]. */
    void (*spgemm_row)(const spg_csr *a, const spg_csr *b, int64_t row, spg_algebra algebra,
                       const int64_t *slots, void *values, int64_t begin, int64_t end);
    spg_sddmm_fn sddmm;
} spg_plain_kernels;

spg_plain_kernels spg_plain_kernels_for(spg_dtype dtype);

#endif
