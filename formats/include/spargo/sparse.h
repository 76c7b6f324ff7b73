/* The sparse tensor. Names and meanings are those of torch.sparse. */
#ifndef SPARGO_SPARSE_H
#define SPARGO_SPARSE_H

#include <spargo/dense.h>

SPG_BEGIN_DECLARATIONS

typedef enum spg_layout {
    SPG_LAYOUT_COO,
    SPG_LAYOUT_CSR,
    SPG_LAYOUT_CSC,
    SPG_LAYOUT_BSR,
    SPG_LAYOUT_BSC
} spg_layout;

/* Its shape is batch dims, then sparse dims, then dense dims. Its structure never changes once it
 * is built, so threads may share it. */
typedef struct spg_sparse spg_sparse;

/* "coo", "csr" and so on; NULL for what is no layout. */
SPG_API const char *spg_layout_name(spg_layout layout);

/* Another owned reference to the same tensor. */
SPG_API spg_sparse *spg_sparse_retain(const spg_sparse *sparse);
SPG_API void spg_sparse_release(spg_sparse *sparse);

SPG_API spg_layout spg_sparse_layout(const spg_sparse *sparse);
SPG_API spg_dtype spg_sparse_dtype(const spg_sparse *sparse);
SPG_API int spg_sparse_dim(const spg_sparse *sparse);
SPG_API const int64_t *spg_sparse_shape(const spg_sparse *sparse);

/* COO has any number of sparse dims and no batch dims; the other layouts have two sparse dims. */
SPG_API int spg_sparse_sparse_dim(const spg_sparse *sparse);
SPG_API int spg_sparse_dense_dim(const spg_sparse *sparse);

/* The rows and columns of a block; 1 and 1 outside BSR and BSC. */
SPG_API const int64_t *spg_sparse_block_shape(const spg_sparse *sparse);

/* Whether the entries are known to be sorted and distinct, as they always are outside COO. */
SPG_API bool spg_sparse_is_coalesced(const spg_sparse *sparse);

/* The stored entries (or blocks) of each batch, explicit zeros included. */
SPG_API int64_t spg_sparse_nnz(const spg_sparse *sparse);

/* The bytes of the component arrays. */
SPG_API int64_t spg_sparse_nbytes(const spg_sparse *sparse);

/* The component arrays, borrowed from the tensor. The index arrays are read-only and have one
 * dtype, int32 or int64.
 *   offsets  where each row (CSR, BSR) or column (CSC, BSC) starts; NULL for COO
 *   indices  each entry's column or row; for COO, a row of coordinates for each sparse dim
 *   values   for a matrix with no values of its own, a read-only tensor of ones with stride 0 */
SPG_API const spg_tensor *spg_sparse_offsets(const spg_sparse *sparse);
SPG_API const spg_tensor *spg_sparse_indices(const spg_sparse *sparse);
SPG_API const spg_tensor *spg_sparse_values(const spg_sparse *sparse);

/* Lays the tensor out as PyTorch prints it. The arguments are those of `spg_tensor_format`. */
SPG_API SPG_MUST_USE spg_status spg_sparse_format(const spg_sparse *sparse, char *text,
                                                  size_t capacity, size_t *length,
                                                  spg_error *error);

SPG_END_DECLARATIONS

#endif
