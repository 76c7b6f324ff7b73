/* New tensors. Where `dtype` is SPG_DTYPE_AUTO it is float32, unless a comment says otherwise. */
#ifndef SPARGO_DENSE_FACTORIES_H
#define SPARGO_DENSE_FACTORIES_H

#include <spargo/dense/scalar.h>

SPG_BEGIN_DECLARATIONS

/* A copy of the row-major array at `data`, whose dtype must be given. */
SPG_API SPG_MUST_USE spg_status spg_tensor_copy_from(const void *data, spg_dtype dtype, int dims,
                                                     const int64_t *shape, spg_tensor **result,
                                                     spg_error *error);

typedef struct spg_borrow_options {
    size_t size;
    const int64_t *strides; /* in elements, none negative; NULL for row-major */
    bool read_only;
    spg_release_fn release; /* called with `owner` when the last view has gone; may be NULL */
    void *owner;
} spg_borrow_options;

#define SPG_BORROW_OPTIONS_INIT                             \
    {                                                       \
        sizeof(spg_borrow_options), NULL, false, NULL, NULL \
    }

/* A tensor over the caller's memory, which must be aligned as its given dtype requires. A call that
 * fails does not call `release`. */
SPG_API SPG_MUST_USE spg_status spg_tensor_borrow(void *data, spg_dtype dtype, int dims,
                                                  const int64_t *shape,
                                                  const spg_borrow_options *options,
                                                  spg_tensor **result, spg_error *error);

/* Every element is 0, or 1. */
SPG_API SPG_MUST_USE spg_status spg_zeros(spg_dtype dtype, int dims, const int64_t *shape,
                                          spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_ones(spg_dtype dtype, int dims, const int64_t *shape,
                                         spg_tensor **result, spg_error *error);

/* Every element is `value`, which must fit as for `spg_fill_into`. SPG_DTYPE_AUTO is bool, int64,
 * float32 or complex64, after the kind of `value`. */
SPG_API SPG_MUST_USE spg_status spg_full(spg_dtype dtype, int dims, const int64_t *shape,
                                         spg_scalar value, spg_tensor **result, spg_error *error);

/* The same in the shape of `model`, and with SPG_DTYPE_AUTO in its dtype. */
SPG_API SPG_MUST_USE spg_status spg_empty_like(const spg_tensor *model, spg_dtype dtype,
                                               spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_zeros_like(const spg_tensor *model, spg_dtype dtype,
                                               spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_ones_like(const spg_tensor *model, spg_dtype dtype,
                                              spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_full_like(const spg_tensor *model, spg_dtype dtype,
                                              spg_scalar value, spg_tensor **result,
                                              spg_error *error);

/* A matrix with ones on its diagonal and zeros elsewhere. */
SPG_API SPG_MUST_USE spg_status spg_eye(spg_dtype dtype, int64_t rows, int64_t columns,
                                        spg_tensor **result, spg_error *error);

/* start, start + step, and so on, short of `end`. The numbers are real and finite, and `step` leads
 * from `start` toward `end`. SPG_DTYPE_AUTO is int64 if all three are integers. The dtype is
 * neither bool nor complex. */
SPG_API SPG_MUST_USE spg_status spg_arange(spg_dtype dtype, spg_scalar start, spg_scalar end,
                                           spg_scalar step, spg_tensor **result, spg_error *error);

/* The `steps` to pass where a caller has no other in mind. */
#define SPG_DEFAULT_STEPS 100

/* `steps` evenly spaced numbers from `start` to exactly `end`; a single one is `start`. The dtype
 * is not bool, and for integers the ends are first truncated. SPG_DTYPE_AUTO is complex64 if either
 * end is complex. */
SPG_API SPG_MUST_USE spg_status spg_linspace(spg_dtype dtype, spg_scalar start, spg_scalar end,
                                             int64_t steps, spg_tensor **result, spg_error *error);

/* `base` to each of those powers. */
SPG_API SPG_MUST_USE spg_status spg_logspace(spg_dtype dtype, spg_scalar start, spg_scalar end,
                                             int64_t steps, double base, spg_tensor **result,
                                             spg_error *error);

SPG_END_DECLARATIONS

#endif
