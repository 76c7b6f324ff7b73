/* Choosing entries: by index, by a mask, and by not being zero. */
#include "core/context.h"
#include "core/error.h"
#include "core/scan.h"
#include "dense/access.h"
#include "dense/geometry.h"
#include "formats/convert/flat.h"
#include "formats/convert/keys.h"
#include "formats/ops/broadcast.h"

/* The index as a fresh int64 vector, counted from the start of a dim of `size`. */
static spg_status wrap_index(const spg_tensor *index, int64_t size, spg_tensor **wrapped,
                             spg_error *error)
{
    if ((index->dtype != SPG_INT32 && index->dtype != SPG_INT64) || index->geometry.dims > 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the index must be an int32 or int64 vector, not %s of shape %s",
                        spg_dtype_name(index->dtype), spg_shape_text_of(index).text);
    const int64_t count = spg_tensor_numel(index);
    SPG_TRY(spg_empty_vector(SPG_INT64, count, wrapped, error));
    SPG_TRY(spg_copy_into(*wrapped, index, error));
    int64_t *positions = spg_elements(*wrapped);
    for (int64_t i = 0; i < count; i++) {
        if (positions[i] < -size || positions[i] >= size)
            return SPG_FAIL(error, SPG_ERROR_INDEX,
                            "index[%" PRId64 "] is %" PRId64
                            ", out of range for a dim of size %" PRId64,
                            i, positions[i], size);
        positions[i] += positions[i] < 0 ? size : 0;
    }
    return SPG_OK;
}

/* The offsets of the chosen lines once they are put together, and where their entries now are. */
static spg_status locate_lines(const spg_csr *csr, const spg_tensor *lines, spg_tensor **offsets,
                               spg_tensor **positions, spg_error *error)
{
    const int64_t count = spg_size_of(lines, 0), *line = spg_elements(lines);
    SPG_TRY(spg_zeros(SPG_INT64, 1, (int64_t[]){count + 1}, offsets, error));
    int64_t *starts = spg_elements(*offsets);
    for (int64_t i = 0; i < count; i++)
        starts[i] = spg_row_length(csr, line[i]);
    const int64_t total = spg_exclusive_scan(starts, count + 1);
    SPG_TRY(spg_empty_vector(SPG_INT64, total, positions, error));
    int64_t *position = spg_elements(*positions);
#pragma omp parallel for num_threads(spg_threads_for(total))
    for (int64_t i = 0; i < count; i++)
        for (int64_t entry = starts[i]; entry < starts[i + 1]; entry++)
            position[entry] = spg_row_start(csr, line[i]) + entry - starts[i];
    return SPG_OK;
}

/* Rows of CSR or columns of CSC, found without looking at the others. */
static spg_status select_lines(const spg_sparse *matrix, int dim, const spg_tensor *lines,
                               spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *starts = NULL, *positions = NULL, *minors = NULL;
    spg_tensor *offsets = NULL, *indices = NULL, *values = NULL;
    const spg_csr csr = spg_csr_of(matrix);
    spg_sparse_form form = matrix->form;
    form.shape[dim] = spg_size_of(lines, 0);
    SPG_TRY_OR_CLEANUP(spg_require_keyable(spg_form_dims(&form), form.shape, error));
    SPG_TRY_OR_CLEANUP(locate_lines(&csr, lines, &starts, &positions, error));
    const spg_dtype width = spg_index_dtype(
        csr.wide || spg_needs_wide(spg_max_i64(spg_size_of(positions, 0), form.shape[dim])));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(starts, width, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_index_select(matrix->indices, 0, positions, &minors, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(minors, width, &indices, error));
    SPG_TRY_OR_CLEANUP(spg_index_select(matrix->values, 0, positions, &values, error));
    status = spg_sparse_assemble(&form, offsets, indices, values, result, error);
cleanup:
    spg_tensor_release(starts);
    spg_tensor_release(positions);
    spg_tensor_release(minors);
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(values);
    return status;
}

spg_status spg_sparse_index_select(const spg_sparse *sparse, int dim, const spg_tensor *index,
                                   spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *wrapped = NULL;
    spg_flat flat = {0};
    const spg_sparse_form *form = &sparse->form;
    SPG_TRY(spg_require_on_host(sparse, error));
    if (spg_form_dims(form) == 0)
        return SPG_FAIL(error, SPG_ERROR_INDEX, "a tensor of no dims has none to select along");
    SPG_TRY(spg_wrap_dim(&dim, spg_form_dims(form), error));
    SPG_TRY_OR_CLEANUP(wrap_index(index, form->shape[dim], &wrapped, error));
    if (form->batch_dims == 0 && dim < 2 &&
        form->layout == (dim == 0 ? SPG_LAYOUT_CSR : SPG_LAYOUT_CSC)) {
        status = select_lines(sparse, dim, wrapped, result, error);
    } else {
        SPG_TRY_OR_CLEANUP(spg_flat_of(sparse, &flat, error));
        SPG_TRY_OR_CLEANUP(spg_flat_key_through(&flat, dim, error));
        SPG_TRY_OR_CLEANUP(spg_flat_select(&flat, dim, wrapped, error));
        status = spg_flat_pack_like(&flat, sparse, form->dense_dims, result, error);
    }
cleanup:
    spg_tensor_release(wrapped);
    spg_flat_release(&flat);
    return status;
}

/* Weighted by the strides, a key's coordinates give the place of its element in memory. */
static spg_status read_at_keys(const spg_tensor *dense, const spg_geometry *shown,
                               const spg_flat *flat, spg_tensor **values, spg_error *error)
{
    spg_status status;
    spg_tensor *places = NULL, *memory = NULL;
    spg_geometry slices = *shown;
    for (int dim = 0; dim < flat->key_dims; dim++)
        spg_geometry_drop(&slices, 0);
    spg_geometry_insert(&slices, 0, spg_max_i64(spg_geometry_span(shown), 1), 1);
    SPG_TRY_OR_CLEANUP(
        spg_map_keys(flat->keys, flat->key_dims, flat->shape, shown->strides, &places, error));
    SPG_TRY_OR_CLEANUP(spg_tensor_alias(dense, &slices, &memory, error));
    status = spg_index_select(memory, 0, places, values, error);
cleanup:
    spg_tensor_release(places);
    spg_tensor_release(memory);
    return status;
}

spg_status spg_sparse_mask(const spg_tensor *dense, const spg_sparse *mask, spg_sparse **result,
                           spg_error *error)
{
    spg_status status;
    spg_sparse *places = NULL;
    spg_tensor *values = NULL;
    spg_flat flat = {0};
    const spg_geometry shape = spg_geometry_of_sparse(mask);
    spg_geometry shown;
    SPG_TRY(spg_broadcast_to(&dense->geometry, &shape, &shown, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_coalesce(mask, &places, error));
    SPG_TRY_OR_CLEANUP(spg_flat_of(places, &flat, error));
    if (spg_tensor_numel(flat.values) == 0)
        SPG_TRY_OR_CLEANUP(spg_empty_vector(dense->dtype, 0, &values, error));
    else
        SPG_TRY_OR_CLEANUP(read_at_keys(dense, &shown, &flat, &values, error));
    status = spg_sparse_assemble_reshaped(&places->form, places->offsets, places->indices, values,
                                          result, error);
cleanup:
    spg_sparse_release(places);
    spg_tensor_release(values);
    spg_flat_release(&flat);
    return status;
}

spg_status spg_sparse_drop_zeros(const spg_sparse *sparse, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_flat flat = {0};
    SPG_TRY_OR_CLEANUP(spg_flat_of(sparse, &flat, error));
    if (!sparse->form.coalesced)
        SPG_TRY_OR_CLEANUP(spg_flat_sort(&flat, error));
    SPG_TRY_OR_CLEANUP(spg_flat_set_key_dims(&flat, flat.dims, error));
    SPG_TRY_OR_CLEANUP(spg_flat_filter(&flat, flat.values, error));
    status = spg_flat_pack_like(&flat, sparse, sparse->form.dense_dims, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}
