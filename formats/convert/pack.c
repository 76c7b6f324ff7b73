/* From the flat form to any layout. */
#include "formats/convert/flat.h"

#include "core/context.h"
#include "core/error.h"
#include "formats/convert/keys.h"

#include <string.h>

static spg_dtype choose_index_dtype(const spg_flat *flat, const spg_sparse_form *form, int64_t nnz)
{
    int64_t largest = nnz;
    for (int dim = form->batch_dims; dim < flat->key_dims; dim++)
        largest = spg_max_i64(largest, form->shape[dim]);
    return spg_index_dtype(flat->wide || spg_needs_wide(largest));
}

static spg_status list_coordinates(const spg_flat *flat, const spg_sparse_form *form,
                                   spg_tensor **indices, spg_error *error)
{
    const int64_t count = spg_flat_count(flat), *keys = spg_elements(flat->keys);
    const spg_dtype dtype = choose_index_dtype(flat, form, count);
    SPG_TRY(spg_empty_matrix(dtype, flat->key_dims, count, indices, error));
    void *coordinates = spg_elements(*indices);
#pragma omp parallel for num_threads(spg_threads_for(count * flat->key_dims))
    for (int64_t i = 0; i < count; i++) {
        int64_t rest = keys[i];
        for (int dim = flat->key_dims - 1; dim >= 0; dim--) {
            spg_set_index(coordinates, dtype == SPG_INT64, dim * count + i,
                          rest % flat->shape[dim]);
            rest /= flat->shape[dim];
        }
    }
    return SPG_OK;
}

/* Gives the flat one entry for each block, keyed by batch, then major line, then minor line. */
static spg_status key_by_blocks(spg_flat *flat, const spg_sparse_form *form, spg_error *error)
{
    const spg_grid grid = spg_grid_of(form);
    const int64_t *matrix = form->shape + form->batch_dims, *block = form->block;
    const int64_t area = block[0] * block[1];
    const bool by_rows = spg_is_by_rows(form->layout);
    if (!by_rows || block[0] > 1) {
        const int64_t shape[] = {grid.batches, matrix[0] / block[0], block[0], matrix[1] / block[1],
                                 block[1]};
        const int64_t weights[] = {matrix[0] * matrix[1], by_rows ? grid.minors * area : area,
                                   block[1], by_rows ? area : grid.minors * area, 1};
        spg_tensor *keys;
        SPG_TRY(spg_map_keys(flat->keys, SPG_COUNT_OF(shape), shape, weights, &keys, error));
        spg_replace(&flat->keys, keys);
        flat->sorted = false;
    }
    return spg_flat_tile(flat, area, error);
}

static int64_t keys_below(const spg_flat *flat, int64_t key)
{
    return spg_lower_bound(spg_elements(flat->keys), true, spg_flat_count(flat), key);
}

static int64_t longest_batch(const spg_flat *flat, int64_t places)
{
    const int64_t *keys = spg_elements(flat->keys);
    int64_t longest = 0;
    for (int64_t begin = 0, end; begin < spg_flat_count(flat); begin = end) {
        end = keys_below(flat, (keys[begin] / places + 1) * places);
        longest = spg_max_i64(longest, end - begin);
    }
    return longest;
}

/* The first free places of each batch, as many as bring it up to `nnz` entries. */
static void list_padding(const spg_flat *flat, spg_grid grid, int64_t nnz, int64_t *padding)
{
    const int64_t places = grid.majors * grid.minors, *keys = spg_elements(flat->keys);
    for (int64_t batch = 0; batch < grid.batches; batch++) {
        const int64_t end = keys_below(flat, (batch + 1) * places);
        int64_t next = keys_below(flat, batch * places);
        for (int64_t key = batch * places, missing = nnz - (end - next); missing > 0; key++) {
            if (next < end && keys[next] == key) {
                next++;
            } else {
                *padding++ = key;
                missing--;
            }
        }
    }
}

/* The batches of a compressed layout all hold equally many entries, so short ones get zeros. */
static spg_status level_batches(spg_flat *flat, spg_grid grid, int64_t *nnz, spg_error *error)
{
    *nnz = longest_batch(flat, grid.majors * grid.minors);
    const int64_t missing[] = {grid.batches * *nnz - spg_flat_count(flat),
                               spg_size_of(flat->values, 1)};
    if (missing[0] == 0)
        return SPG_OK;

    spg_status status;
    spg_flat padding = {0};
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, missing[0], &padding.keys, error));
    SPG_TRY_OR_CLEANUP(spg_zeros(flat->values->dtype, 2, missing, &padding.values, error));
    list_padding(flat, grid, *nnz, spg_elements(padding.keys));
    SPG_TRY_OR_CLEANUP(spg_flat_append(flat, &padding, error));
    status = spg_flat_sort(flat, error);
cleanup:
    spg_flat_release(&padding);
    return status;
}

/* An index array with `length` numbers for each batch. */
static spg_status empty_per_batch(const spg_sparse_form *form, spg_dtype dtype, int64_t length,
                                  spg_tensor **array, spg_error *error)
{
    int64_t shape[SPG_MAX_DIMS];
    memcpy(shape, form->shape, sizeof shape);
    shape[form->batch_dims] = length;
    return spg_empty(dtype, form->batch_dims + 1, shape, array, error);
}

static spg_status compress_keys(spg_flat *flat, const spg_sparse_form *form, spg_tensor **offsets,
                                spg_tensor **indices, spg_error *error)
{
    const spg_grid grid = spg_grid_of(form);
    int64_t nnz;
    SPG_TRY(key_by_blocks(flat, form, error));
    SPG_TRY(level_batches(flat, grid, &nnz, error));
    const spg_dtype dtype = choose_index_dtype(flat, form, nnz);
    SPG_TRY(empty_per_batch(form, dtype, grid.majors + 1, offsets, error));
    SPG_TRY(empty_per_batch(form, dtype, nnz, indices, error));

    const int64_t count = spg_flat_count(flat), *keys = spg_elements(flat->keys);
    const int64_t borders = spg_tensor_numel(*offsets);
    void *starts = spg_elements(*offsets), *minors = spg_elements(*indices);
#pragma omp parallel num_threads(spg_threads_for(count + borders))
    {
#pragma omp for nowait
        for (int64_t i = 0; i < count; i++)
            spg_set_index(minors, dtype == SPG_INT64, i, keys[i] % grid.minors);
#pragma omp for nowait
        for (int64_t i = 0; i < borders; i++) {
            const int64_t batch = i / (grid.majors + 1);
            spg_set_index(starts, dtype == SPG_INT64, i,
                          keys_below(flat, (i - batch) * grid.minors) - batch * nnz);
        }
    }
    return SPG_OK;
}

spg_status spg_flat_pack(spg_flat *flat, spg_layout layout, const int64_t block[2],
                         spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *offsets = NULL, *indices = NULL;
    const bool compressed = layout != SPG_LAYOUT_COO, blocked = spg_is_blocked(layout);
    spg_sparse_form form = {.layout = layout,
                            .batch_dims = compressed ? flat->key_dims - 2 : 0,
                            .sparse_dims = compressed ? 2 : flat->key_dims,
                            .dense_dims = flat->dims - flat->key_dims,
                            .block = {blocked ? block[0] : 1, blocked ? block[1] : 1},
                            .coalesced = true};
    memcpy(form.shape, flat->shape, sizeof form.shape);
    if (compressed) {
        SPG_TRY_OR_CLEANUP(compress_keys(flat, &form, &offsets, &indices, error));
    } else {
        SPG_TRY_OR_CLEANUP(spg_flat_sort(flat, error));
        SPG_TRY_OR_CLEANUP(list_coordinates(flat, &form, &indices, error));
    }
    status = spg_sparse_assemble_reshaped(&form, offsets, indices, flat->values, result, error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    return status;
}

spg_status spg_flat_pack_like(spg_flat *flat, const spg_sparse *model, int dense_dims,
                              spg_sparse **result, spg_error *error)
{
    const int key_dims = flat->dims - dense_dims;
    const int64_t *block = model->form.block;
    spg_layout layout = key_dims < 2 ? SPG_LAYOUT_COO : model->form.layout;
    if (spg_is_blocked(layout) &&
        (flat->shape[key_dims - 2] % block[0] != 0 || flat->shape[key_dims - 1] % block[1] != 0))
        layout = spg_is_by_rows(layout) ? SPG_LAYOUT_CSR : SPG_LAYOUT_CSC;
    SPG_TRY(spg_flat_set_key_dims(flat, key_dims, error));
    return spg_flat_pack(flat, layout, block, result, error);
}
