/* Element-wise operations.
 *
 * Operands broadcast together and are promoted as in PyTorch; `spg_number` makes a number into one.
 * Integers wrap on overflow. Floats follow IEEE 754, so 1 / 0 is no error. */
#ifndef SPARGO_DENSE_ARITHMETIC_H
#define SPARGO_DENSE_ARITHMETIC_H

#include <spargo/dense/scalar.h>

SPG_BEGIN_DECLARATIONS

/* For bools, add is "or" and mul is "and". sub takes no bool. */
SPG_API SPG_MUST_USE spg_status spg_add(const spg_tensor *a, const spg_tensor *b,
                                        spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_sub(const spg_tensor *a, const spg_tensor *b,
                                        spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_mul(const spg_tensor *a, const spg_tensor *b,
                                        spg_tensor **result, spg_error *error);

/* True division: integers and bools give float32. */
SPG_API SPG_MUST_USE spg_status spg_div(const spg_tensor *a, const spg_tensor *b,
                                        spg_tensor **result, spg_error *error);

/* `a` to the power `b`, not both bool. An integer to a negative integer power is rounded toward
 * zero, except that a negative `spg_number` is refused. */
SPG_API SPG_MUST_USE spg_status spg_pow(const spg_tensor *a, const spg_tensor *b,
                                        spg_tensor **result, spg_error *error);

/* The same, written to `target`; pass it as `a` too for PyTorch's `add_` and its kin. The operands
 * must broadcast to its shape, and the result be of no higher a kind (bool, integer, float,
 * complex) than it is. */
SPG_API SPG_MUST_USE spg_status spg_add_into(spg_tensor *target, const spg_tensor *a,
                                             const spg_tensor *b, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_sub_into(spg_tensor *target, const spg_tensor *a,
                                             const spg_tensor *b, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_mul_into(spg_tensor *target, const spg_tensor *a,
                                             const spg_tensor *b, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_div_into(spg_tensor *target, const spg_tensor *a,
                                             const spg_tensor *b, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_pow_into(spg_tensor *target, const spg_tensor *a,
                                             const spg_tensor *b, spg_error *error);

/* ==, !=, <, <=, > and >=, giving bool. Only `ne` holds of a NaN. The last four take no complex
 * numbers. */
SPG_API SPG_MUST_USE spg_status spg_eq(const spg_tensor *a, const spg_tensor *b,
                                       spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_ne(const spg_tensor *a, const spg_tensor *b,
                                       spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_lt(const spg_tensor *a, const spg_tensor *b,
                                       spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_le(const spg_tensor *a, const spg_tensor *b,
                                       spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_gt(const spg_tensor *a, const spg_tensor *b,
                                       spg_tensor **result, spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_ge(const spg_tensor *a, const spg_tensor *b,
                                       spg_tensor **result, spg_error *error);

/* -x and |x|, of anything but bools. The magnitude of a complex tensor is real. */
SPG_API SPG_MUST_USE spg_status spg_neg(const spg_tensor *tensor, spg_tensor **result,
                                        spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_abs(const spg_tensor *tensor, spg_tensor **result,
                                        spg_error *error);

/* Rounds integers and floats toward zero. */
SPG_API SPG_MUST_USE spg_status spg_trunc(const spg_tensor *tensor, spg_tensor **result,
                                          spg_error *error);

/* x * x. Bools give int64. */
SPG_API SPG_MUST_USE spg_status spg_square(const spg_tensor *tensor, spg_tensor **result,
                                           spg_error *error);

/* Integers and bools give float32, and a real number outside the function's domain gives NaN. */
SPG_API SPG_MUST_USE spg_status spg_sqrt(const spg_tensor *tensor, spg_tensor **result,
                                         spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_exp(const spg_tensor *tensor, spg_tensor **result,
                                        spg_error *error);
SPG_API SPG_MUST_USE spg_status spg_log(const spg_tensor *tensor, spg_tensor **result,
                                        spg_error *error);

/* min(max(x, min), max), of integers and floats; NaN if any of them is. One bound may be NULL. */
SPG_API SPG_MUST_USE spg_status spg_clamp(const spg_tensor *tensor, const spg_tensor *min,
                                          const spg_tensor *max, spg_tensor **result,
                                          spg_error *error);

/* `a` where the bool `condition` holds, and `b` elsewhere. */
SPG_API SPG_MUST_USE spg_status spg_where(const spg_tensor *condition, const spg_tensor *a,
                                          const spg_tensor *b, spg_tensor **result,
                                          spg_error *error);

/* exp(x) / sum(exp(x)) along `dim`, of floats, and without overflow. A lane that holds NaN or
 * +inf, or nothing but -inf, becomes NaN. */
SPG_API SPG_MUST_USE spg_status spg_softmax(const spg_tensor *tensor, int dim, spg_tensor **result,
                                            spg_error *error);

SPG_END_DECLARATIONS

#endif
