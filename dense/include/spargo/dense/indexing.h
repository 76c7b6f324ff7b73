/* Reading and writing through tensors of indices.
 *
 * An `index` is int32 or int64. One of its elements that is negative, or not below the size of the
 * dim, is SPG_ERROR_INDEX, and the message names the first. Formulas are for dim 0 of a matrix. */
#ifndef SPARGO_DENSE_INDEXING_H
#define SPARGO_DENSE_INDEXING_H

#include <spargo/dense/reductions.h>

SPG_BEGIN_DECLARATIONS

/* result[i][j] = tensor[index[i][j]][j]. The index has the tensor's number of dims, and outside
 * `dim` is no larger. */
SPG_API SPG_MUST_USE spg_status spg_gather(const spg_tensor *tensor, int dim,
                                           const spg_tensor *index, spg_tensor **result,
                                           spg_error *error);

/* result[i][j] = tensor[index[i]][j]. The index is a vector, or has no dims. */
SPG_API SPG_MUST_USE spg_status spg_index_select(const spg_tensor *tensor, int dim,
                                                 const spg_tensor *index, spg_tensor **result,
                                                 spg_error *error);

/* target[index[i][j]][j] = source[i][j], for each place in the index. Where several meet, the last
 * wins. The index is shaped as for `spg_gather`, and no larger than the source in any dim. The
 * source has the target's dtype, or is an `spg_number` to write everywhere.
 *
 * Here and below, the `_into` form is PyTorch's with a trailing underscore, and the other works on
 * a copy of `tensor`. */
SPG_API SPG_MUST_USE spg_status spg_scatter(const spg_tensor *tensor, int dim,
                                            const spg_tensor *index, const spg_tensor *source,
                                            spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_scatter_into(spg_tensor *target, int dim,
                                                 const spg_tensor *index, const spg_tensor *source,
                                                 spg_error *error);

/* The same with +=, in the order of the index. */
SPG_API SPG_MUST_USE spg_status spg_scatter_add(const spg_tensor *tensor, int dim,
                                                const spg_tensor *index, const spg_tensor *source,
                                                spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_scatter_add_into(spg_tensor *target, int dim,
                                                     const spg_tensor *index,
                                                     const spg_tensor *source, spg_error *error);

/* The same with any reduction. The target's own element takes part if `include_self`; one that no
 * index names stays as it is. A mean of integers is rounded down, and NaN wins amax and amin.
 * Bools have no mean, and complex numbers no amax or amin. */
SPG_API SPG_MUST_USE spg_status spg_scatter_reduce(const spg_tensor *tensor, int dim,
                                                   const spg_tensor *index,
                                                   const spg_tensor *source, spg_reduce reduce,
                                                   bool include_self, spg_tensor **result,
                                                   spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_scatter_reduce_into(spg_tensor *target, int dim,
                                                        const spg_tensor *index,
                                                        const spg_tensor *source, spg_reduce reduce,
                                                        bool include_self, spg_error *error);

/* target[index[i]][j] += source[i][j]. The source has the dtype of the target, and the shape that
 * `spg_index_select` would give. */
SPG_API SPG_MUST_USE spg_status spg_index_add(const spg_tensor *tensor, int dim,
                                              const spg_tensor *index, const spg_tensor *source,
                                              spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_index_add_into(spg_tensor *target, int dim,
                                                   const spg_tensor *index,
                                                   const spg_tensor *source, spg_error *error);

/* An int64 tensor with a new last dim of size `classes`, which is 1 at each index and else 0. For
 * `classes` of -1 it is one more than the largest index, of which there must then be one. */
SPG_API SPG_MUST_USE spg_status spg_one_hot(const spg_tensor *index, int64_t classes,
                                            spg_tensor **result, spg_error *error);

/* An int64 matrix with a row of coordinates for each nonzero element, in row-major order. */
SPG_API SPG_MUST_USE spg_status spg_nonzero(const spg_tensor *tensor, spg_tensor **result,
                                            spg_error *error);

SPG_END_DECLARATIONS

#endif
