/* Conversions between layouts and dtypes, and to and from dense tensors. */
#ifndef SPARGO_SPARSE_CONVERSIONS_H
#define SPARGO_SPARSE_CONVERSIONS_H

#include <spargo/sparse.h>

SPG_BEGIN_DECLARATIONS

/* How a result is to be stored. NULL means COO. Dims before the two sparse ones of a compressed
 * layout become batch dims. */
typedef struct spg_sparse_target {
    size_t size;
    spg_layout layout;
    int dense_dims;   /* negative for those of the source */
    int64_t block[2]; /* for BSR and BSC, sizes that divide the matrix; zeros for the source's */
    spg_dtype
        index_dtype; /* SPG_DTYPE_AUTO: int64 only if the source has it or int32 is too small */
} spg_sparse_target;

#define SPG_SPARSE_TARGET_INIT(layout)                                  \
    {                                                                   \
        sizeof(spg_sparse_target), (layout), -1, {0, 0}, SPG_DTYPE_AUTO \
    }

/* A tensor with no entries. SPG_DTYPE_AUTO is float32. */
SPG_API SPG_MUST_USE spg_status spg_sparse_zeros(spg_dtype dtype, int dims, const int64_t *shape,
                                                 const spg_sparse_target *target,
                                                 spg_sparse **result, spg_error *error);

/* Stores each element, block or dense slice that is not all zero. It reads every element. */
SPG_API SPG_MUST_USE spg_status spg_sparse_from_dense(const spg_tensor *dense,
                                                      const spg_sparse_target *target,
                                                      spg_sparse **result, spg_error *error);

/* The dense tensor that it stands for. */
SPG_API SPG_MUST_USE spg_status spg_sparse_to_dense(const spg_sparse *sparse, spg_tensor **result,
                                                    spg_error *error);

/* The same tensor stored in another way. What was stored stays stored, explicit zeros included. */
SPG_API SPG_MUST_USE spg_status spg_sparse_convert(const spg_sparse *sparse,
                                                   const spg_sparse_target *target,
                                                   spg_sparse **result, spg_error *error);

/* Sorts the entries of a COO tensor and sums its repeats. A coalesced tensor is its own result. */
SPG_API SPG_MUST_USE spg_status spg_sparse_coalesce(const spg_sparse *sparse, spg_sparse **result,
                                                    spg_error *error);

/* Casts the values as `spg_to_dtype` does. It coalesces only where that can change the result:
 * when a cast is to or from bool or an integer dtype. */
SPG_API SPG_MUST_USE spg_status spg_sparse_to_dtype(const spg_sparse *sparse, spg_dtype dtype,
                                                    spg_sparse **result, spg_error *error);

SPG_END_DECLARATIONS

#endif
