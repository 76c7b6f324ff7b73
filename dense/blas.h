/* The product of two matrices by OpenBLAS, on the calling thread alone. */
#ifndef SPG_DENSE_BLAS_H
#define SPG_DENSE_BLAS_H

#include "core/base.h"

#include <spargo/dtype.h>

/* OpenBLAS has a fixed pool of buffers, and gives up when more callers than this use it up. */
enum {
    SPG_MOST_BLAS_THREADS = 64
};

typedef struct spg_matrix {
    char *data;
    int64_t rows, columns;
    int64_t row_stride, column_stride; /* in elements */
} spg_matrix;

/* Loads OpenBLAS, unless a limited address space has no room for it beside `other_bytes` that are
 * still to be allocated. Its absence is reported once, as a note. */
bool spg_blas_is_usable(int64_t other_bytes);

/* These enclose a team's calls, and keep the threads of OpenBLAS from spinning against it. */
void spg_blas_begin(void);
void spg_blas_end(void);

/* Whether BLAS can read a matrix where it lies: by whole rows, or by whole columns. */
bool spg_blas_can_read(const spg_matrix *matrix);

/* c = a b, in float32, float64 or a complex dtype. No size is 0, and `c` lies by rows. Call it
 * inside a parallel region, even one of a single thread. */
void spg_blas_multiply(spg_dtype dtype, const spg_matrix *a, const spg_matrix *b,
                       const spg_matrix *c);

#endif
