/* Matrix products. The operands have one dtype, which is not bool, and the result has it too.
 *
 * Floats and complex numbers go through OpenBLAS, which reads transposed and row-sliced views where
 * they lie. Integers take plain loops, as does everything where OpenBLAS is missing. */
#ifndef SPARGO_DENSE_PRODUCTS_H
#define SPARGO_DENSE_PRODUCTS_H

#include <spargo/dense/scalar.h>

SPG_BEGIN_DECLARATIONS

/* [m, k] times [k, n] gives [m, n]. */
SPG_API SPG_MUST_USE spg_status spg_mm(const spg_tensor *a, const spg_tensor *b,
                                       spg_tensor **result, spg_error *error);

/* [m, k] times [k] gives [m]. */
SPG_API SPG_MUST_USE spg_status spg_mv(const spg_tensor *matrix, const spg_tensor *vector,
                                       spg_tensor **result, spg_error *error);

/* [k] times [k] gives a tensor of no dims. Neither is conjugated. */
SPG_API SPG_MUST_USE spg_status spg_dot(const spg_tensor *a, const spg_tensor *b,
                                        spg_tensor **result, spg_error *error);

/* Multiplies the matrices in the last two dims, and broadcasts the dims before them. A vector is a
 * row on the left and a column on the right, and that dim is dropped from the result. */
SPG_API SPG_MUST_USE spg_status spg_matmul(const spg_tensor *a, const spg_tensor *b,
                                           spg_tensor **result, spg_error *error);

/* beta * input + alpha * mm(a, b), where `input` broadcasts to the product's shape. A term whose
 * factor is 0 is left out, NaN and all. The factors must fit the dtype as for `spg_fill_into`. */
SPG_API SPG_MUST_USE spg_status spg_addmm(const spg_tensor *input, const spg_tensor *a,
                                          const spg_tensor *b, spg_scalar beta, spg_scalar alpha,
                                          spg_tensor **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
