/* Sharing arrays with GraphBLAS without copying them.
 *
 * Packing an array passes its ownership to GraphBLAS, whose allocator may not be spargo's. So every
 * array goes back to the side that allocated it. spargo's arrays are packed only into finished
 * inputs, which GraphBLAS never changes (threads may share them), and are unpacked before the
 * matrix is freed. GraphBLAS's output arrays are unpacked to be read, and then packed again. */
#ifndef SPG_FORMATS_GRAPHBLAS_BORROWED_H
#define SPG_FORMATS_GRAPHBLAS_BORROWED_H

#include "formats/graphblas/library.h"

/* A GraphBLAS input over spargo's arrays. It starts zeroed; release it whatever the outcome. */
typedef struct spg_borrowed_matrix {
    GrB_Matrix matrix;
    spg_tensor *offsets, *indices; /* int64; NULL for a dense matrix */
    spg_tensor *values;
    bool packed;
} spg_borrowed_matrix;

/* A plain CSR matrix. Narrow indices are widened; nothing else is copied. */
SPG_MUST_USE spg_status spg_borrow_sparse(const spg_sparse *matrix, spg_borrowed_matrix *borrowed,
                                          spg_error *error);

/* A vector or a matrix with elements, copied only if it is not contiguous. */
SPG_MUST_USE spg_status spg_borrow_dense(const spg_tensor *operand, spg_borrowed_matrix *borrowed,
                                         spg_error *error);

void spg_borrowed_release(spg_borrowed_matrix *borrowed);

/* A dense GraphBLAS output. Between products its elements are unpacked, for the caller to read and
 * write. It starts zeroed. */
typedef struct spg_accumulator {
    GrB_Matrix matrix;
    int64_t rows, columns;
    void *elements; /* by rows */
    GrB_Index bytes;
} spg_accumulator;

/* Makes it a matrix of zeros. */
SPG_MUST_USE spg_status spg_accumulator_reset(spg_accumulator *sums, spg_dtype dtype, int64_t rows,
                                              int64_t columns, spg_error *error);

/* Turns an accumulator of zeros into A·X. A row of A with no entries gets no meaningful
 * value. The elements may move; after a failure they are gone. */
SPG_MUST_USE spg_status spg_accumulate_terms(spg_accumulator *sums, const spg_borrowed_matrix *a,
                                             const spg_tensor *x, spg_algebra algebra,
                                             spg_error *error);
void spg_accumulator_release(spg_accumulator *sums);

/* A copy of a sparse output, as a plain CSR matrix. Its indices are int32 only if `wide` is false
 * and they fit. */
SPG_MUST_USE spg_status spg_copy_output(GrB_Matrix output, spg_dtype dtype, int64_t rows,
                                        int64_t columns, bool wide, spg_sparse **result,
                                        spg_error *error);

#endif
