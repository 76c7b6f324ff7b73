/* Copying, casting and joining tensors. */
#ifndef SPARGO_DENSE_COPIES_H
#define SPARGO_DENSE_COPIES_H

#include <spargo/dense/scalar.h>

SPG_BEGIN_DECLARATIONS

/* A copy with storage of its own. */
SPG_API SPG_MUST_USE spg_status spg_clone(const spg_tensor *tensor, spg_tensor **result,
                                          spg_error *error);

/* The tensor itself if it is contiguous, else a copy. */
SPG_API SPG_MUST_USE spg_status spg_contiguous(const spg_tensor *tensor, spg_tensor **result,
                                               spg_error *error);

/* The tensor itself if it has `dtype`, else a cast copy. Any dtype casts to any other: what is not
 * zero is true, a complex number loses its imaginary part, and a float is rounded to the nearest
 * float, or toward zero to an int64 (INT64_MIN if there is none). Integers wrap. */
SPG_API SPG_MUST_USE spg_status spg_to_dtype(const spg_tensor *tensor, spg_dtype dtype,
                                             spg_tensor **result, spg_error *error);

/* PyTorch's `copy_`: broadcasts `source` to the target's shape, and casts it. */
SPG_API SPG_MUST_USE spg_status spg_copy_into(spg_tensor *target, const spg_tensor *source,
                                              spg_error *error);

/* PyTorch's `fill_`. Fails if an integer dtype cannot hold `value`, or a real dtype its imaginary
 * part. The target may be an expanded view. */
SPG_API SPG_MUST_USE spg_status spg_fill_into(spg_tensor *target, spg_scalar value,
                                              spg_error *error);

/* Joins one or more tensors along `dim`, in their promoted dtype. Their other sizes must agree,
 * except that a vector of no elements goes with anything. */
SPG_API SPG_MUST_USE spg_status spg_cat(const spg_tensor *const *tensors, int64_t count, int dim,
                                        spg_tensor **result, spg_error *error);

/* Joins one or more tensors of the same shape along a new dim, in their promoted dtype. */
SPG_API SPG_MUST_USE spg_status spg_stack(const spg_tensor *const *tensors, int64_t count, int dim,
                                          spg_tensor **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
