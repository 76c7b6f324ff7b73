/* Reductions along `dim`, or with SPG_ALL_DIMS of the whole tensor. With `keepdim` the reduced
 * dims stay, at size 1. Floats are totalled in float64, so that long sums stay accurate. */
#ifndef SPARGO_DENSE_REDUCTIONS_H
#define SPARGO_DENSE_REDUCTIONS_H

#include <spargo/tensor.h>

SPG_BEGIN_DECLARATIONS

/* How several values that meet in one place become one. */
typedef enum spg_reduce {
    SPG_REDUCE_SUM = 0,
    SPG_REDUCE_PROD,
    SPG_REDUCE_MEAN,
    SPG_REDUCE_AMAX,
    SPG_REDUCE_AMIN
} spg_reduce;

/* Integers and bools give int64. The sum of nothing is 0, and the product 1. */
SPG_API SPG_MUST_USE spg_status spg_sum(const spg_tensor *tensor, int dim, bool keepdim,
                                        spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_prod(const spg_tensor *tensor, int dim, bool keepdim,
                                         spg_tensor **result, spg_error *error);

/* Of floats and complex numbers. The mean of nothing is NaN. */
SPG_API SPG_MUST_USE spg_status spg_mean(const spg_tensor *tensor, int dim, bool keepdim,
                                         spg_tensor **result, spg_error *error);

/* sum(|x - mean|^2) / max(n - correction, 0), and its root. PyTorch's default correction is 1.
 * Takes floats and complex numbers, and gives floats. */
SPG_API SPG_MUST_USE spg_status spg_var(const spg_tensor *tensor, int dim, bool keepdim,
                                        double correction, spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_std(const spg_tensor *tensor, int dim, bool keepdim,
                                        double correction, spg_tensor **result, spg_error *error);

/* sum(|x|^p)^(1/p). For p = 0 the count of what is not zero, and for INFINITY or -INFINITY the
 * largest or smallest |x|. Takes floats and complex numbers, and gives floats. A negative or
 * infinite p needs at least one element. */
SPG_API SPG_MUST_USE spg_status spg_norm(const spg_tensor *tensor, int dim, bool keepdim, double p,
                                         spg_tensor **result, spg_error *error);

/* The largest or smallest element, and the int64 index where it first occurs; under SPG_ALL_DIMS,
 * its row-major position. The first NaN beats any number. Either output may be NULL. Fails for
 * complex numbers, and where there is no element to choose. */
SPG_API SPG_MUST_USE spg_status spg_max(const spg_tensor *tensor, int dim, bool keepdim,
                                        spg_tensor **values, spg_tensor **indices,
                                        spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_min(const spg_tensor *tensor, int dim, bool keepdim,
                                        spg_tensor **values, spg_tensor **indices,
                                        spg_error *error);

/* The indices alone. These take no bools. */
SPG_API SPG_MUST_USE spg_status spg_argmax(const spg_tensor *tensor, int dim, bool keepdim,
                                           spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_argmin(const spg_tensor *tensor, int dim, bool keepdim,
                                           spg_tensor **result, spg_error *error);

/* Element (n - 1) / 2 of the stable order, or the first NaN, of integers or floats. Outputs and
 * errors are as for `spg_max`, but the value alone of a whole empty tensor of floats is NaN. */
SPG_API SPG_MUST_USE spg_status spg_median(const spg_tensor *tensor, int dim, bool keepdim,
                                           spg_tensor **values, spg_tensor **indices,
                                           spg_error *error);

SPG_END_DECLARATIONS

#endif
