#include "formats/tensor/sparse.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/geometry.h"

int64_t spg_narrow_index_limit = INT32_MAX;

const char *spg_layout_name(spg_layout layout)
{
    static const char *const NAMES[] = {"coo", "csr", "csc", "bsr", "bsc"};
    return (unsigned)layout < SPG_COUNT_OF(NAMES) ? NAMES[layout] : NULL;
}

spg_sparse_form spg_matrix_form(spg_layout layout, int64_t rows, int64_t columns)
{
    return (spg_sparse_form){.layout = layout,
                             .sparse_dims = 2,
                             .shape = {rows, columns},
                             .block = {1, 1},
                             .coalesced = true};
}

spg_grid spg_grid_of(const spg_sparse_form *form)
{
    const int64_t *matrix = form->shape + form->batch_dims;
    const int major = spg_is_by_rows(form->layout) ? 0 : 1;
    return (spg_grid){.batches = spg_volume(form->shape, 0, form->batch_dims),
                      .majors = matrix[major] / form->block[major],
                      .minors = matrix[1 - major] / form->block[1 - major]};
}

spg_status spg_require_blocks_fit(const int64_t matrix[2], const int64_t block[2], spg_error *error)
{
    int64_t area;
    if (block[0] > 0 && block[1] > 0 && !__builtin_mul_overflow(block[0], block[1], &area) &&
        matrix[0] % block[0] == 0 && matrix[1] % block[1] == 0)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                    "blocks of shape %s do not tile a matrix of shape %s; choose positive sizes "
                    "that divide it",
                    spg_shape_text(2, block).text, spg_shape_text(2, matrix).text);
}

spg_status spg_shape_of_values(const spg_sparse_form *form, const spg_tensor *indices,
                               spg_geometry *shape, spg_error *error)
{
    int64_t sizes[SPG_MAX_DIMS + 1];
    int dims = 0;
    for (; dims < form->batch_dims; dims++)
        sizes[dims] = form->shape[dims];
    sizes[dims++] = spg_size_of(indices, indices->geometry.dims - 1);
    for (int i = 0; i < 2 && spg_is_blocked(form->layout); i++)
        sizes[dims++] = form->block[i];
    for (int dim = form->batch_dims + form->sparse_dims; dim < spg_form_dims(form); dim++)
        sizes[dims++] = form->shape[dim];
    return spg_geometry_contiguous(SPG_BOOL, dims, sizes, shape, error);
}

spg_status spg_sparse_assemble(const spg_sparse_form *form, const spg_tensor *offsets,
                               const spg_tensor *indices, const spg_tensor *values,
                               spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_sparse *sparse = spg_alloc(1, sizeof *sparse);
    if (!sparse)
        return spg_out_of_memory(error);
    *sparse = (spg_sparse){.references = 1, .form = *form, .values = spg_tensor_retain(values)};
    if (offsets)
        SPG_TRY_OR_CLEANUP(spg_tensor_frozen(offsets, &sparse->offsets, error));
    SPG_TRY_OR_CLEANUP(spg_tensor_frozen(indices, &sparse->indices, error));
    *result = spg_sparse_retain(sparse);
cleanup:
    spg_sparse_release(sparse);
    return status;
}

spg_status spg_sparse_assemble_reshaped(const spg_sparse_form *form, const spg_tensor *offsets,
                                        const spg_tensor *indices, const spg_tensor *values,
                                        spg_sparse **result, spg_error *error)
{
    spg_geometry shape;
    spg_tensor *reshaped;
    SPG_TRY(spg_shape_of_values(form, indices, &shape, error));
    shape.offset = values->geometry.offset;
    SPG_TRY(spg_tensor_alias(values, &shape, &reshaped, error));
    const spg_status status = spg_sparse_assemble(form, offsets, indices, reshaped, result, error);
    spg_tensor_release(reshaped);
    return status;
}

spg_sparse *spg_sparse_retain(const spg_sparse *sparse)
{
    spg_sparse *shared = (spg_sparse *)sparse;
    if (shared)
        atomic_fetch_add(&shared->references, 1);
    return shared;
}

void spg_sparse_release(spg_sparse *sparse)
{
    if (!sparse || atomic_fetch_sub(&sparse->references, 1) > 1)
        return;
    spg_tensor_release(sparse->offsets);
    spg_tensor_release(sparse->indices);
    spg_tensor_release(sparse->values);
    spg_free(sparse);
}

spg_layout spg_sparse_layout(const spg_sparse *sparse)
{
    return sparse->form.layout;
}

spg_dtype spg_sparse_dtype(const spg_sparse *sparse)
{
    return sparse->values->dtype;
}

int spg_sparse_dim(const spg_sparse *sparse)
{
    return spg_form_dims(&sparse->form);
}

int spg_sparse_sparse_dim(const spg_sparse *sparse)
{
    return sparse->form.sparse_dims;
}

int spg_sparse_dense_dim(const spg_sparse *sparse)
{
    return sparse->form.dense_dims;
}

const int64_t *spg_sparse_block_shape(const spg_sparse *sparse)
{
    return sparse->form.block;
}

bool spg_sparse_is_coalesced(const spg_sparse *sparse)
{
    return sparse->form.coalesced;
}

const int64_t *spg_sparse_shape(const spg_sparse *sparse)
{
    return sparse->form.shape;
}

int64_t spg_sparse_nnz(const spg_sparse *sparse)
{
    return spg_size_of(sparse->values, sparse->form.batch_dims);
}

static int64_t bytes_of(const spg_tensor *array)
{
    return array ? spg_tensor_numel(array) * (int64_t)spg_dtype_size(array->dtype) : 0;
}

int64_t spg_sparse_nbytes(const spg_sparse *sparse)
{
    const int64_t value_bytes = spg_sparse_is_pattern(sparse)
                                    ? (int64_t)spg_dtype_size(sparse->values->dtype)
                                    : bytes_of(sparse->values);
    return bytes_of(sparse->offsets) + bytes_of(sparse->indices) + value_bytes;
}

const spg_tensor *spg_sparse_offsets(const spg_sparse *sparse)
{
    return sparse->offsets;
}

const spg_tensor *spg_sparse_indices(const spg_sparse *sparse)
{
    return sparse->indices;
}

const spg_tensor *spg_sparse_values(const spg_sparse *sparse)
{
    return sparse->values;
}

spg_status spg_require_on_host(const spg_sparse *sparse, spg_error *error)
{
    if (spg_device_of(sparse) == SPG_DEVICE_CPU)
        return SPG_OK;
    return SPG_FAIL(
        error, SPG_ERROR_UNAVAILABLE,
        "this operation has no form for a sparse tensor on the GPU; move it to the CPU first");
}

spg_status spg_pattern_values(spg_dtype dtype, int64_t count, spg_tensor **result, spg_error *error)
{
    spg_tensor *one;
    SPG_TRY(spg_ones(dtype, 0, NULL, &one, error));
    one->read_only = true;
    const spg_geometry repeated = {.dims = 1, .shape = {count}, .strides = {0}};
    const spg_status status = spg_tensor_alias(one, &repeated, result, error);
    spg_tensor_release(one);
    return status;
}

bool spg_sparse_is_pattern(const spg_sparse *sparse)
{
    return sparse->values->geometry.dims == 1 && spg_stride_of(sparse->values, 0) == 0;
}
