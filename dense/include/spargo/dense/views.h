/* Views: tensors that show another's storage, keep it alive, and are read-only if it is. */
#ifndef SPARGO_DENSE_VIEWS_H
#define SPARGO_DENSE_VIEWS_H

#include <spargo/tensor.h>

SPG_BEGIN_DECLARATIONS

/* The elements in row-major order under another shape, in which one size may be -1 for "the rest".
 * Fails where no strides can show them so; `spg_reshape` copies them there instead. */
SPG_API SPG_MUST_USE spg_status spg_view(const spg_tensor *tensor, int dims, const int64_t *shape,
                                         spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_reshape(const spg_tensor *tensor, int dims,
                                            const int64_t *shape, spg_tensor **result,
                                            spg_error *error);

/* Reshapes dims `start_dim` to `end_dim`, inclusive, into one. No dims become one dim. */
SPG_API SPG_MUST_USE spg_status spg_flatten(const spg_tensor *tensor, int start_dim, int end_dim,
                                            spg_tensor **result, spg_error *error);

/* All of the elements as a contiguous vector: a view if the tensor is contiguous, else a copy. */
SPG_API SPG_MUST_USE spg_status spg_ravel(const spg_tensor *tensor, spg_tensor **result,
                                          spg_error *error);

/* Swaps two dims. */
SPG_API SPG_MUST_USE spg_status spg_transpose(const spg_tensor *tensor, int dim0, int dim1,
                                              spg_tensor **result, spg_error *error);

/* Dim i of the result is dim `order[i]` of the tensor. `order` names each of its `dims` once. */
SPG_API SPG_MUST_USE spg_status spg_permute(const spg_tensor *tensor, int dims, const int *order,
                                            spg_tensor **result, spg_error *error);

/* Drops `dim` if its size is 1, or with SPG_ALL_DIMS every dim of size 1. */
SPG_API SPG_MUST_USE spg_status spg_squeeze(const spg_tensor *tensor, int dim, spg_tensor **result,
                                            spg_error *error);

/* Inserts a dim of size 1, which is dim `dim` of the result. */
SPG_API SPG_MUST_USE spg_status spg_unsqueeze(const spg_tensor *tensor, int dim,
                                              spg_tensor **result, spg_error *error);

/* Repeats dims of size 1, and new leading dims, by a stride of 0. A size of -1 keeps a dim. */
SPG_API SPG_MUST_USE spg_status spg_expand(const spg_tensor *tensor, int dims, const int64_t *shape,
                                           spg_tensor **result, spg_error *error);

/* Fixes `dim` at `index`, and drops it. A negative index counts from the end. */
SPG_API SPG_MUST_USE spg_status spg_select(const spg_tensor *tensor, int dim, int64_t index,
                                           spg_tensor **result, spg_error *error);

/* Python's `start:stop:step` along `dim`. Negative bounds count from the end, and bounds outside
 * the dim are clipped, so INT64_MAX means "to the end". `step` must be positive. */
SPG_API SPG_MUST_USE spg_status spg_slice(const spg_tensor *tensor, int dim, int64_t start,
                                          int64_t stop, int64_t step, spg_tensor **result,
                                          spg_error *error);

/* The elements (i, i + offset) of a matrix; empty where the offset lies outside it. */
SPG_API SPG_MUST_USE spg_status spg_diagonal(const spg_tensor *matrix, int64_t offset,
                                             spg_tensor **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
