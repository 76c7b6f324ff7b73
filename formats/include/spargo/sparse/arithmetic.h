/* Element-wise arithmetic and reductions. Arguments broadcast and promote as dense ones do. */
#ifndef SPARGO_SPARSE_ARITHMETIC_H
#define SPARGO_SPARSE_ARITHMETIC_H

#include <spargo/sparse.h>

SPG_BEGIN_DECLARATIONS

/* a + b, stored wherever either is. */
SPG_API SPG_MUST_USE spg_status spg_sparse_add(const spg_sparse *a, const spg_sparse *b,
                                               spg_sparse **result, spg_error *error);

/* sparse + dense, which is dense. */
SPG_API SPG_MUST_USE spg_status spg_sparse_add_dense(const spg_sparse *sparse,
                                                     const spg_tensor *dense, spg_tensor **result,
                                                     spg_error *error);

/* a · b element by element, stored wherever both are. Each entry costs a binary search. */
SPG_API SPG_MUST_USE spg_status spg_sparse_mul(const spg_sparse *a, const spg_sparse *b,
                                               spg_sparse **result, spg_error *error);

/* Multiply and divide the stored entries; the others stay zero, whatever `dense` holds there. To
 * scale, pass a `spg_number`. */
SPG_API SPG_MUST_USE spg_status spg_sparse_mul_dense(const spg_sparse *sparse,
                                                     const spg_tensor *dense, spg_sparse **result,
                                                     spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_sparse_div_dense(const spg_sparse *sparse,
                                                     const spg_tensor *dense, spg_sparse **result,
                                                     spg_error *error);

/* An element-wise function of one dense tensor, such as `spg_neg`, `spg_abs` or `spg_sqrt`. */
typedef spg_status (*spg_unary_fn)(const spg_tensor *tensor, spg_tensor **result, spg_error *error);

/* Applies `function` to each element. It is tried on a zero first, and refused with
 * SPG_ERROR_ARGUMENT unless it gives zero. */
SPG_API SPG_MUST_USE spg_status spg_sparse_map(const spg_sparse *sparse, spg_unary_fn function,
                                               spg_sparse **result, spg_error *error);

/* The sum, mean, amax or amin over `count` distinct dims, or over all if `count` is 0. Elements
 * that are not stored take part as zeros, and the result is stored wherever some element is. A sum
 * of bools or integers is int64, a mean needs an inexact dtype, and only a sum may span no
 * elements. */
SPG_API SPG_MUST_USE spg_status spg_sparse_reduce(const spg_sparse *sparse, spg_reduce reduce,
                                                  int count, const int *dims, bool keepdim,
                                                  spg_sparse **result, spg_error *error);

/* The softmax of the stored entries along `dim`, for a floating dtype. As in torch.sparse, the
 * others count as minus infinity. */
SPG_API SPG_MUST_USE spg_status spg_sparse_softmax(const spg_sparse *sparse, int dim,
                                                   spg_sparse **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
