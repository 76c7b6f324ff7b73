/* Products, on the calling thread's back end.
 *
 * Operands have one dtype. Their last two dims are the matrices, and the dims before those
 * broadcast, as in `matmul`; a sparse operand is copied for each batch that it is broadcast to.
 * A layout with no kernel of its own is converted first, to CSR or BSR. Narrow dtypes are computed
 * in int64, float32 or complex128, and cast back. */
#ifndef SPARGO_SPARSE_PRODUCTS_H
#define SPARGO_SPARSE_PRODUCTS_H

#include <spargo/sparse.h>

SPG_BEGIN_DECLARATIONS

/* How terms are made and folded, over the stored entries of the sparse operands. */
typedef enum spg_semiring {
    SPG_SEMIRING_PLUS_TIMES = 0,
    SPG_SEMIRING_MIN_PLUS,  /* for floating dtypes; a row with no entries gives infinity */
    SPG_SEMIRING_MAX_TIMES, /* not for complex dtypes; a row with no entries gives 0 */
    SPG_SEMIRING_OR_AND     /* casts operands of any dtypes to bool, which the result is too */
} spg_semiring;

/* A·X, for a dense vector or matrix X. Each stored entry costs one pass over a row of X. */
SPG_API SPG_MUST_USE spg_status spg_sparse_matmul(const spg_sparse *a, const spg_tensor *x,
                                                  spg_tensor **result, spg_error *error);

/* X·A, for a dense vector or matrix X. */
SPG_API SPG_MUST_USE spg_status spg_sparse_rmatmul(const spg_tensor *x, const spg_sparse *a,
                                                   spg_tensor **result, spg_error *error);

/* beta · input + alpha · A·X, where `input` broadcasts to the product. A beta of 0 leaves it out,
 * NaNs and all. */
SPG_API SPG_MUST_USE spg_status spg_sparse_addmm(const spg_tensor *input, const spg_sparse *a,
                                                 const spg_tensor *x, spg_scalar beta,
                                                 spg_scalar alpha, spg_tensor **result,
                                                 spg_error *error);

/* A·X with the sum, mean, amax or amin of the terms that a row's stored entries give. A row with
 * none gives 0, and a NaN term gives NaN. A mean needs a floating dtype, and the last two an
 * ordered one. */
SPG_API SPG_MUST_USE spg_status spg_sparse_matmul_reduce(const spg_sparse *a, const spg_tensor *x,
                                                         spg_reduce reduce, spg_tensor **result,
                                                         spg_error *error);

/* The gradients of a loss with respect to A and X, from its gradient with respect to the result of
 * `spg_sparse_matmul_reduce`, for floating dtypes. That of A shares its structure, coalesced or
 * not. Of equal terms, the one in the first column takes the gradient of a maximum or a minimum.
 * Either result may be NULL, and is then not computed. */
SPG_API SPG_MUST_USE spg_status spg_sparse_matmul_backward(
    const spg_sparse *a, const spg_tensor *x, spg_reduce reduce, const spg_tensor *gradient,
    spg_sparse **a_gradient, spg_tensor **x_gradient, spg_error *error);

/* A·X over a semiring. Min-plus passes over NaN terms. */
SPG_API SPG_MUST_USE spg_status spg_sparse_matmul_semiring(const spg_sparse *a, const spg_tensor *x,
                                                           spg_semiring semiring,
                                                           spg_tensor **result, spg_error *error);

/* A·B over a semiring, stored wherever there is a term, even if the terms cancel. Minima and maxima
 * pass over NaN terms. The cost is the number of terms, and natively 8 bytes a column of B for each
 * thread. */
SPG_API SPG_MUST_USE spg_status spg_sparse_matmul_sparse(const spg_sparse *a, const spg_sparse *b,
                                                         spg_semiring semiring, spg_sparse **result,
                                                         spg_error *error);

/* The `top` largest entries that are not 0 in each row of A·B, as CSR. Of equal ones the first
 * columns are kept. The stored entries of `exclude`, which may be NULL, are left out first. Sums
 * are float64, and a NaN is SPG_ERROR_INPUT. Integers and bools give int64. It is native, and the
 * cost is the number of terms. Besides the result it holds float64 operands, and 24 bytes a column
 * of B for each thread. */
SPG_API SPG_MUST_USE spg_status spg_sparse_matmul_top(const spg_sparse *a, const spg_sparse *b,
                                                      int64_t top, const spg_sparse *exclude,
                                                      spg_sparse **result, spg_error *error);

/* SDDMM: beta · input + alpha · X·Y at the stored entries of `input`, each for one dot product. A
 * beta of 0 leaves out the input's values. Y is read in place if it is the transposed view of a
 * contiguous matrix, and otherwise copied once. */
SPG_API SPG_MUST_USE spg_status spg_sparse_sampled_addmm(const spg_sparse *input,
                                                         const spg_tensor *x, const spg_tensor *y,
                                                         spg_scalar beta, spg_scalar alpha,
                                                         spg_sparse **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
