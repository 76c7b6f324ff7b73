/* The SpMM kernel, which is SpMV for one column. For each CSR row, a main loop reduces the row's
 * terms, and an epilogue applies the rest of the fused step. */
#ifndef SPG_FORMATS_NATIVE_SPMM_H
#define SPG_FORMATS_NATIVE_SPMM_H

#include "core/cpu.h"

#include <spargo/dtype.h>

/* Row i reduces sign · values[e] · (right[c] · source[c]), with c = indices[e], over its entries
 * offsets[i] ≤ e < offsets[i + 1]. NULL values or right stand for ones. */
typedef struct spg_main_loop {
    int64_t rows, columns;
    bool wide;
    const void *offsets, *indices, *values, *right;
    const void *source;
    int64_t source_stride;
    bool straddles;    /* a tile of the source may end partway through a cache line */
    bool maximum;      /* else the sum */
    double sign;       /* a minimum is the negated maximum of negated terms */
    int64_t lookahead; /* entries to prefetch ahead, which exist even past the last row; or 0 */
} spg_main_loop;

/* The rest of the fused step, for the row `first_row` + i. */
typedef struct spg_epilogue {
    int64_t first_row;
    double scale, z_scale;
    const void *left, *loops, *right, *post;
    const void *counted_offsets; /* for a mean: divides by the row's length; else NULL */
    bool counted_wide;
    const void *x, *z;
    void *y;
    int64_t x_stride, z_stride, y_stride;
    bool keeps_sums; /* Y is float32, although X is stored in halves */
    bool streaming;  /* rows of y are whole cache lines, to be written past the cache */
} spg_epilogue;

typedef void (*spg_spmm_fn)(const spg_main_loop *main_loop, const spg_epilogue *epilogue);

/* For operands that are stored in a real floating dtype, on a usable instruction set. */
spg_spmm_fn spg_spmm_for(spg_isa isa, spg_dtype dtype, int64_t columns);

/* Each in a file that is compiled for its instruction set. */
spg_spmm_fn spg_portable_spmm(spg_dtype dtype, int64_t columns);
spg_spmm_fn spg_avx2_spmm(spg_dtype dtype, int64_t columns);
spg_spmm_fn spg_avx512_spmm(spg_dtype dtype, int64_t columns);
spg_spmm_fn spg_neon_spmm(spg_dtype dtype, int64_t columns);

#endif
