/* The largest entries of each row of a sparse product, which is never held whole. */
#ifndef SPG_FORMATS_NATIVE_TOP_PRODUCT_H
#define SPG_FORMATS_NATIVE_TOP_PRODUCT_H

#include "core/top_k.h"
#include "formats/tensor/sparse.h"

/* Turns the sums of one row into the scores that are ranked. */
typedef void spg_rescore_fn(const void *state, int64_t row, spg_ranked *entries, int64_t count);

/* A·diag(inner)·B. The matrices are patterns or have float64 values. Any pointer may be NULL. */
typedef struct spg_top_product {
    spg_csr a, b;
    int64_t top;
    const int64_t *rows; /* the only ones to make */
    int64_t row_count;   /* of those, or of A */
    const double *inner;
    spg_rescore_fn *rescore;
    const void *state;

    /* What is left out: */
    const spg_csr *mask; /* its entries */
    bool skips_diagonal;
    const bool *is_listed; /* the columns where this is false */
} spg_top_product;

/* Each row's entries, best first, and none of 0. Starts zeroed. */
typedef struct spg_top_rows {
    int64_t *starts; /* one more than the rows */
    spg_ranked *entries;
    int64_t capacity;
} spg_top_rows;

/* Fails where a sum is NaN. Release the rows whatever the outcome. */
SPG_MUST_USE spg_status spg_multiply_top(const spg_top_product *product, spg_top_rows *result,
                                         spg_error *error);
void spg_top_rows_release(spg_top_rows *rows);

#endif
