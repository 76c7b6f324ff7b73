/* The batched matrix product beneath every other. */
#ifndef SPG_DENSE_MULTIPLY_H
#define SPG_DENSE_MULTIPLY_H

#include "dense/tensor.h"

/* [..., m, k] times [..., k, n], of one dtype, with leading dims that should broadcast. The result
 * is left in the dtype of the computation, which may be wider. */
SPG_MUST_USE spg_status spg_multiply(const spg_tensor *a, const spg_tensor *b, spg_tensor **result,
                                     spg_error *error);

#endif
