/* Transposing and reshaping. */
#include "core/error.h"
#include "dense/geometry.h"
#include "formats/convert/flat.h"
#include "formats/ops/broadcast.h"

#include <string.h>

spg_status spg_sparse_transpose(const spg_sparse *sparse, int dim0, int dim1, spg_sparse **result,
                                spg_error *error)
{
    spg_status status;
    spg_flat flat = {0};
    SPG_TRY(spg_wrap_dim(&dim0, spg_sparse_dim(sparse), error));
    SPG_TRY(spg_wrap_dim(&dim1, spg_sparse_dim(sparse), error));
    if (dim0 == dim1)
        return spg_sparse_coalesce(sparse, result, error);
    const int low = dim0 < dim1 ? dim0 : dim1, high = dim0 + dim1 - low;
    if (sparse->form.layout != SPG_LAYOUT_COO && low == sparse->form.batch_dims && high == low + 1)
        return spg_matrix_transpose(sparse, result, error);

    SPG_TRY_OR_CLEANUP(spg_flat_of(sparse, &flat, error));
    SPG_TRY_OR_CLEANUP(spg_flat_key_through(&flat, high, error));
    SPG_TRY_OR_CLEANUP(spg_flat_transpose(&flat, low, high, error));
    status = spg_flat_pack_like(&flat, sparse, sparse->form.dense_dims, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}

/* Lets a dense view of one repeated element resolve the -1, or say what is wrong. */
static spg_status resolve_shape(const spg_sparse *sparse, int dims, const int64_t *shape,
                                spg_geometry *resolved, spg_error *error)
{
    spg_status status;
    spg_tensor *element = NULL, *stand_in = NULL, *reshaped = NULL;
    const spg_geometry repeated = spg_geometry_of_sparse(sparse);
    SPG_TRY_OR_CLEANUP(spg_empty(SPG_BOOL, 0, NULL, &element, error));
    SPG_TRY_OR_CLEANUP(spg_tensor_alias(element, &repeated, &stand_in, error));
    SPG_TRY_OR_CLEANUP(spg_view(stand_in, dims, shape, &reshaped, error));
    *resolved = reshaped->geometry;
cleanup:
    spg_tensor_release(element);
    spg_tensor_release(stand_in);
    spg_tensor_release(reshaped);
    return status;
}

/* A key is a row-major position, which no reshape changes. */
spg_status spg_sparse_reshape(const spg_sparse *sparse, int dims, const int64_t *shape,
                              spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_geometry target;
    spg_flat flat = {0};
    SPG_TRY(resolve_shape(sparse, dims, shape, &target, error));
    const int old_dims = spg_sparse_dim(sparse);
    int dense_dims = 0;
    while (dense_dims < sparse->form.dense_dims && dense_dims < dims &&
           target.shape[dims - 1 - dense_dims] == sparse->form.shape[old_dims - 1 - dense_dims] &&
           target.shape[dims - 1 - dense_dims] > 0)
        dense_dims++;

    SPG_TRY_OR_CLEANUP(spg_flat_of(sparse, &flat, error));
    SPG_TRY_OR_CLEANUP(spg_flat_set_key_dims(&flat, old_dims - dense_dims, error));
    flat.dims = dims;
    flat.key_dims = dims - dense_dims;
    memcpy(flat.shape, target.shape, sizeof flat.shape);
    status = spg_flat_pack_like(&flat, sparse, dense_dims, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}
