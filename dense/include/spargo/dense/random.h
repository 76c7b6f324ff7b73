/* Random tensors. Element i is a function of the seed and of i alone, so there is no state: give
 * each call a seed of its own. SPG_DTYPE_AUTO is float32, or int64 for integer values. */
#ifndef SPARGO_DENSE_RANDOM_H
#define SPARGO_DENSE_RANDOM_H

#include <spargo/tensor.h>

SPG_BEGIN_DECLARATIONS

/* Floats uniform on [0, 1), or complex numbers whose parts are. */
SPG_API SPG_MUST_USE spg_status spg_rand(spg_dtype dtype, int dims, const int64_t *shape,
                                         uint64_t seed, spg_tensor **result, spg_error *error);

/* Normal floats or complex numbers, of mean 0 and variance 1. */
SPG_API SPG_MUST_USE spg_status spg_randn(spg_dtype dtype, int dims, const int64_t *shape,
                                          uint64_t seed, spg_tensor **result, spg_error *error);

/* mean + std * randn. Fails unless `std` is at least 0. */
SPG_API SPG_MUST_USE spg_status spg_normal(spg_dtype dtype, int dims, const int64_t *shape,
                                           double mean, double std, uint64_t seed,
                                           spg_tensor **result, spg_error *error);

/* The same with a mean and a std for each element. They broadcast and promote as for `spg_add`, to
 * a float dtype; either may be an `spg_number`. */
SPG_API SPG_MUST_USE spg_status spg_normal_from(const spg_tensor *mean, const spg_tensor *std,
                                                uint64_t seed, spg_tensor **result,
                                                spg_error *error);

/* Integers uniform on `low` to `high` - 1. There must be one, and `dtype` must hold all exactly. */
SPG_API SPG_MUST_USE spg_status spg_randint(spg_dtype dtype, int dims, const int64_t *shape,
                                            int64_t low, int64_t high, uint64_t seed,
                                            spg_tensor **result, spg_error *error);

/* 0 to `count` - 1 in a random order. `dtype` must hold them exactly. */
SPG_API SPG_MUST_USE spg_status spg_randperm(spg_dtype dtype, int64_t count, uint64_t seed,
                                             spg_tensor **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
