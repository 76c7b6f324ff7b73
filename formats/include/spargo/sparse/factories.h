/* Sparse tensors from their component arrays. */
#ifndef SPARGO_SPARSE_FACTORIES_H
#define SPARGO_SPARSE_FACTORIES_H

#include <spargo/sparse.h>

SPG_BEGIN_DECLARATIONS

typedef struct spg_sparse_options {
    size_t size;
    int dims;
    const int64_t *shape; /* NULL for the smallest that holds the indices */
    bool copy;        /* else contiguous arrays are shared, and the caller leaves the indices be */
    bool skip_checks; /* the indices go unread; if they are invalid, anything may happen */
    bool coalesced;   /* a COO tensor's entries are sorted and distinct */
} spg_sparse_options;

#define SPG_SPARSE_OPTIONS_INIT                                  \
    {                                                            \
        sizeof(spg_sparse_options), 0, NULL, false, false, false \
    }

/* From int32 or int64 indices of shape [sparse dims, nnz] and values of shape [nnz, dense...].
 * Entries come in any order, and those with the same indices mean their sum. An index out of range
 * is SPG_ERROR_INPUT, and is named. The shape must have fewer than 2^63 elements. */
SPG_API SPG_MUST_USE spg_status spg_sparse_coo(const spg_tensor *indices, const spg_tensor *values,
                                               const spg_sparse_options *options,
                                               spg_sparse **result, spg_error *error);

/* A CSR, CSC, BSR or BSC tensor, from
 *   offsets  [batch..., lines + 1]: rising from 0 to nnz; a line is a row or a column (of blocks)
 *   indices  [batch..., nnz]: of the same dtype, and sorted and distinct within each line
 *   values   [batch..., nnz, dense...], or [batch..., nnz, block rows, block columns, dense...]
 * A broken invariant is SPG_ERROR_INPUT, and is named with its position. */
SPG_API SPG_MUST_USE spg_status spg_sparse_compressed(spg_layout layout, const spg_tensor *offsets,
                                                      const spg_tensor *indices,
                                                      const spg_tensor *values,
                                                      const spg_sparse_options *options,
                                                      spg_sparse **result, spg_error *error);

/* The same structure, coalesced or not, with other values: of the same shape as its own, in any
 * dtype. It takes constant time if they are contiguous. */
SPG_API SPG_MUST_USE spg_status spg_sparse_with_values(const spg_sparse *sparse,
                                                       const spg_tensor *values,
                                                       spg_sparse **result, spg_error *error);

/* The same entries, coalesced or not, in arrays of its own. */
SPG_API SPG_MUST_USE spg_status spg_sparse_clone(const spg_sparse *sparse, spg_sparse **result,
                                                 spg_error *error);

SPG_END_DECLARATIONS

#endif
