/* Reading and replacing a diagonal. */
#include "core/error.h"
#include "dense/geometry.h"
#include "formats/convert/flat.h"
#include "formats/convert/keys.h"
#include "formats/ops/broadcast.h"

/* A tensor in the flat form, and one of its diagonals. */
typedef struct diagonal_of {
    spg_flat whole;
    spg_tensor *keys;
    spg_geometry shape;
} diagonal_of;

static void release_diagonal(diagonal_of *diagonal)
{
    spg_flat_release(&diagonal->whole);
    spg_tensor_release(diagonal->keys);
}

static spg_status locate_diagonal(const spg_sparse *sparse, int64_t offset, diagonal_of *diagonal,
                                  spg_error *error)
{
    SPG_TRY(spg_require_on_host(sparse, error));
    if (spg_sparse_dim(sparse) < 2)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a diagonal needs 2 dims, but the tensor has %d",
                        spg_sparse_dim(sparse));
    const int key_dims = (int)spg_max_i64(2, sparse->form.batch_dims + sparse->form.sparse_dims);
    const int64_t rows = sparse->form.shape[key_dims - 2];
    const int64_t columns = sparse->form.shape[key_dims - 1];
    offset = spg_max_i64(-rows, spg_min_i64(offset, columns));
    const int64_t top = spg_max_i64(-offset, 0), left = spg_max_i64(offset, 0);
    const int64_t length = spg_min_i64(rows - top, columns - left);
    const int64_t batches = spg_volume(sparse->form.shape, 0, key_dims - 2);
    diagonal->shape = spg_geometry_of_sparse(sparse);
    diagonal->shape.shape[key_dims - 2] = length;
    spg_geometry_drop(&diagonal->shape, key_dims - 1);

    SPG_TRY(spg_sorted_flat_of(sparse, key_dims, &diagonal->whole, error));
    SPG_TRY(spg_empty_vector(SPG_INT64, batches * length, &diagonal->keys, error));
    int64_t *keys = spg_elements(diagonal->keys);
    for (int64_t i = 0; i < batches * length; i++)
        keys[i] = (i / length * rows + top + i % length) * columns + left + i % length;
    return SPG_OK;
}

spg_status spg_sparse_diagonal(const spg_sparse *sparse, int64_t offset, spg_tensor **result,
                               spg_error *error)
{
    spg_status status;
    diagonal_of found = {0};
    spg_tensor *values = NULL;
    SPG_TRY_OR_CLEANUP(locate_diagonal(sparse, offset, &found, error));
    SPG_TRY_OR_CLEANUP(
        spg_look_up(found.whole.keys, found.whole.values, found.keys, &values, error));
    status = spg_view(values, found.shape.dims, found.shape.shape, result, error);
cleanup:
    spg_tensor_release(values);
    release_diagonal(&found);
    return status;
}

spg_status spg_sparse_with_diagonal(const spg_sparse *sparse, int64_t offset,
                                    const spg_tensor *diagonal, spg_sparse **result,
                                    spg_error *error)
{
    spg_status status;
    diagonal_of found = {0};
    spg_flat fresh = {0};
    spg_tensor *values = NULL;
    SPG_TRY_OR_CLEANUP(locate_diagonal(sparse, offset, &found, error));
    SPG_TRY_OR_CLEANUP(
        spg_empty(spg_sparse_dtype(sparse), found.shape.dims, found.shape.shape, &values, error));
    SPG_TRY_OR_CLEANUP(spg_copy_into(values, diagonal, error));
    const int64_t matrix[] = {spg_size_of(found.keys, 0), spg_size_of(found.whole.values, 1)};
    SPG_TRY_OR_CLEANUP(spg_view(values, 2, matrix, &fresh.values, error));
    fresh.keys = spg_tensor_retain(found.keys);

    SPG_TRY_OR_CLEANUP(spg_flat_filter_by_keys(&found.whole, found.keys, false, error));
    SPG_TRY_OR_CLEANUP(spg_flat_append(&found.whole, &fresh, error));
    status = spg_flat_pack_like(&found.whole, sparse, sparse->form.dense_dims, result, error);
cleanup:
    spg_tensor_release(values);
    spg_flat_release(&fresh);
    release_diagonal(&found);
    return status;
}
