/* Rearranging, choosing and replacing the entries of a sparse tensor. */
#ifndef SPARGO_SPARSE_STRUCTURE_H
#define SPARGO_SPARSE_STRUCTURE_H

#include <spargo/sparse.h>

SPG_BEGIN_DECLARATIONS

/* Swaps any two dims. Swapping the sparse dims of a compressed layout takes constant time and
 * copies nothing: CSR becomes CSC, BSR becomes BSC, and the other way round. */
SPG_API SPG_MUST_USE spg_status spg_sparse_transpose(const spg_sparse *sparse, int dim0, int dim1,
                                                     spg_sparse **result, spg_error *error);

/* The elements in row-major order under another shape, in which one size may be -1 for "the rest".
 * Dense dims stay dense if the new shape ends with them. */
SPG_API SPG_MUST_USE spg_status spg_sparse_reshape(const spg_sparse *sparse, int dims,
                                                   const int64_t *shape, spg_sparse **result,
                                                   spg_error *error);

/* The slices along `dim` that an int32 or int64 vector names, in its order and with its repeats.
 * Negative indices count from the end. Choosing rows of a CSR matrix, or columns of a CSC one,
 * costs only as much as the result; otherwise each entry costs a binary search. */
SPG_API SPG_MUST_USE spg_status spg_sparse_index_select(const spg_sparse *sparse, int dim,
                                                        const spg_tensor *index,
                                                        spg_sparse **result, spg_error *error);

/* PyTorch's `sparse_mask`: the elements of `dense`, which must broadcast to the shape of `mask`, at
 * the mask's stored entries. */
SPG_API SPG_MUST_USE spg_status spg_sparse_mask(const spg_tensor *dense, const spg_sparse *mask,
                                                spg_sparse **result, spg_error *error);

/* The elements (i, i + offset) of the last two sparse dims, as a dense tensor in which one dim
 * takes their place. With fewer than two sparse dims, it takes the first two dims. */
SPG_API SPG_MUST_USE spg_status spg_sparse_diagonal(const spg_sparse *sparse, int64_t offset,
                                                    spg_tensor **result, spg_error *error);

/* A tensor in which that diagonal is stored in full and holds `diagonal`, broadcast and cast. */
SPG_API SPG_MUST_USE spg_status spg_sparse_with_diagonal(const spg_sparse *sparse, int64_t offset,
                                                         const spg_tensor *diagonal,
                                                         spg_sparse **result, spg_error *error);

/* Without the entries, blocks and dense slices that are all zero. */
SPG_API SPG_MUST_USE spg_status spg_sparse_drop_zeros(const spg_sparse *sparse, spg_sparse **result,
                                                      spg_error *error);

SPG_END_DECLARATIONS

#endif
