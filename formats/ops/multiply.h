/* The products of single matrices. Each brings its operands to a layout and a dtype that the back
 * end has a kernel for.
 *
 * A sparse operand has any layout but no batch or dense dims; a dense one is a matrix with any
 * strides. Their shapes agree, and so do their dtypes. The result is on their device. */
#ifndef SPG_FORMATS_OPS_MULTIPLY_H
#define SPG_FORMATS_OPS_MULTIPLY_H

#include "formats/backend/backend.h"

/* `spg_sparse_convert` for a plain matrix on any device. One on a GPU that is not yet as wanted
 * makes a round trip through the host. */
SPG_MUST_USE spg_status spg_convert_anywhere(const spg_sparse *matrix,
                                             const spg_sparse_target *target, spg_sparse **result,
                                             spg_error *error);

/* Coalesces in the matrix's own dtype, and then casts. */
SPG_MUST_USE spg_status spg_prepare_matrix(const spg_sparse *matrix, spg_layout layout,
                                           spg_dtype dtype, spg_sparse **result, spg_error *error);

/* Contiguous, in `dtype`, and on the CPU. */
SPG_MUST_USE spg_status spg_prepare_dense(const spg_tensor *dense, spg_dtype dtype,
                                          spg_tensor **result, spg_error *error);

/* SpMM: A·X. Here the algebra may also take a mean, of floats. */
SPG_MUST_USE spg_status spg_multiply_dense(const spg_sparse *a, const spg_tensor *x,
                                           spg_algebra algebra, spg_tensor **result,
                                           spg_error *error);

/* SpGEMM: A·B, as CSR. */
SPG_MUST_USE spg_status spg_multiply_sparse(const spg_sparse *a, const spg_sparse *b,
                                            spg_algebra algebra, spg_sparse **result,
                                            spg_error *error);

/* SDDMM: X·Yᵀ at each entry of `places` in row-major order, as a vector. */
SPG_MUST_USE spg_status spg_multiply_sddmm(const spg_sparse *places, const spg_tensor *x,
                                           const spg_tensor *y, spg_tensor **result,
                                           spg_error *error);

#endif
