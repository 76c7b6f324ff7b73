/* From any layout, or a dense tensor, to the flat form. */
#include "formats/convert/flat.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "formats/convert/keys.h"

#include <string.h>

static void list_coordinate_keys(const spg_sparse *coo, int64_t *keys)
{
    const int64_t count = spg_sparse_nnz(coo);
    const void *indices = spg_elements(coo->indices);
    const bool wide = spg_sparse_is_wide(coo);
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t i = 0; i < count; i++) {
        int64_t key = 0;
        for (int dim = 0; dim < coo->form.sparse_dims; dim++)
            key = key * coo->form.shape[dim] + spg_index_at(indices, wide, dim * count + i);
        keys[i] = key;
    }
}

static void list_compressed_keys(const spg_sparse *sparse, int64_t *keys)
{
    const spg_grid grid = spg_grid_of(&sparse->form);
    const int64_t *matrix = sparse->form.shape + sparse->form.batch_dims;
    const int64_t height = sparse->form.block[0], width = sparse->form.block[1];
    const int64_t nnz = spg_sparse_nnz(sparse), lines = grid.batches * grid.majors;
    const void *offsets = spg_elements(sparse->offsets), *indices = spg_elements(sparse->indices);
    const bool wide = spg_sparse_is_wide(sparse), by_rows = spg_is_by_rows(sparse->form.layout);
#pragma omp parallel for schedule(guided) \
    num_threads(spg_threads_for(lines + grid.batches * nnz * height * width))
    for (int64_t line = 0; line < lines; line++) {
        const int64_t batch = line / grid.majors, major = line % grid.majors;
        const int64_t end = batch * nnz + spg_index_at(offsets, wide, line + batch + 1);
        for (int64_t i = batch * nnz + spg_index_at(offsets, wide, line + batch); i < end; i++) {
            const int64_t minor = spg_index_at(indices, wide, i);
            const int64_t top = batch * matrix[0] + (by_rows ? major : minor) * height;
            const int64_t corner = top * matrix[1] + (by_rows ? minor : major) * width;
            for (int64_t row = 0; row < height; row++)
                for (int64_t column = 0; column < width; column++)
                    keys[(i * height + row) * width + column] = corner + row * matrix[1] + column;
        }
    }
}

static spg_status as_matrix(const spg_tensor *values, int64_t rows, int64_t columns,
                            spg_tensor **matrix, spg_error *error)
{
    spg_tensor *packed;
    SPG_TRY(spg_contiguous(values, &packed, error));
    const spg_status status = spg_view(packed, 2, (int64_t[]){rows, columns}, matrix, error);
    spg_tensor_release(packed);
    return status;
}

spg_status spg_flat_of(const spg_sparse *sparse, spg_flat *flat, spg_error *error)
{
    const spg_sparse_form *form = &sparse->form;
    *flat = (spg_flat){.key_dims = form->batch_dims + form->sparse_dims,
                       .dims = spg_sparse_dim(sparse),
                       .sorted = spg_is_stored_in_order(form),
                       .wide = spg_sparse_is_wide(sparse)};
    memcpy(flat->shape, form->shape, sizeof flat->shape);
    SPG_TRY(spg_require_on_host(sparse, error));
    const spg_geometry *stored = &sparse->values->geometry;
    const int64_t count = spg_volume(stored->shape, 0, stored->dims - form->dense_dims);
    SPG_TRY(as_matrix(sparse->values, count, spg_volume(flat->shape, flat->key_dims, flat->dims),
                      &flat->values, error));
    SPG_TRY(spg_empty_vector(SPG_INT64, count, &flat->keys, error));
    if (form->layout == SPG_LAYOUT_COO)
        list_coordinate_keys(sparse, spg_elements(flat->keys));
    else
        list_compressed_keys(sparse, spg_elements(flat->keys));
    return SPG_OK;
}

spg_status spg_sorted_flat_of(const spg_sparse *sparse, int key_dims, spg_flat *flat,
                              spg_error *error)
{
    SPG_TRY(spg_flat_of(sparse, flat, error));
    SPG_TRY(spg_flat_sort(flat, error));
    return spg_flat_set_key_dims(flat, key_dims, error);
}

spg_status spg_flat_of_dense(const spg_tensor *dense, spg_flat *flat, spg_error *error)
{
    spg_status status;
    spg_tensor *elements = NULL;
    const int dims = dense->geometry.dims;
    *flat = (spg_flat){.key_dims = dims, .dims = dims, .sorted = true};
    memcpy(flat->shape, dense->geometry.shape, sizeof flat->shape);
    SPG_TRY_OR_CLEANUP(spg_require_readable(dense, error));
    SPG_TRY_OR_CLEANUP(as_matrix(dense, spg_tensor_numel(dense), 1, &elements, error));
    SPG_TRY_OR_CLEANUP(spg_nonzero_positions(elements, &flat->keys, error));
    status = spg_index_select(elements, 0, flat->keys, &flat->values, error);
cleanup:
    spg_tensor_release(elements);
    return status;
}
