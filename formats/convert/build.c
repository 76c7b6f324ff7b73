/* Sparse tensors from their component arrays. */
#include "formats/tensor/sparse.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "dense/cast.h"
#include "dense/geometry.h"
#include "formats/convert/keys.h"
#include "formats/tensor/invariants.h"

#include <string.h>

/* The arrays as the tensor will hold them. */
typedef struct components {
    spg_tensor *offsets, *indices, *values;
} components;

static spg_status adopt_indices(const char *name, const spg_tensor *array, bool copy,
                                spg_tensor **adopted, spg_error *error)
{
    if (array->dtype != SPG_INT32 && array->dtype != SPG_INT64)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the %s must be int32 or int64, not %s", name,
                        spg_dtype_name(array->dtype));
    SPG_TRY(spg_require_readable(array, error));
    return (copy ? spg_clone : spg_contiguous)(array, adopted, error);
}

/* A vector with stride 0 marks a pattern, so any other that has it is copied. */
static spg_status adopt_values(const spg_tensor *values, bool copy, spg_tensor **adopted,
                               spg_error *error)
{
    SPG_TRY(spg_require_readable(values, error));
    if (values->geometry.dims == 1 && spg_stride_of(values, 0) == 0) {
        const int64_t count = spg_size_of(values, 0);
        const spg_scalar value =
            count > 0 ? spg_load_element(values->dtype, spg_elements(values)) : spg_integer(0);
        if (values->read_only && spg_scalar_real(value) == 1 && value.imaginary == 0)
            return spg_pattern_values(values->dtype, count, adopted, error);
        copy = true;
    }
    return (copy ? spg_clone : spg_contiguous)(values, adopted, error);
}

/* One more than the largest of `count` indices. */
static int64_t extent_of(const spg_tensor *indices, int64_t first, int64_t count)
{
    const void *array = spg_elements(indices);
    const bool wide = indices->dtype == SPG_INT64;
    int64_t largest = -1;
#pragma omp parallel for num_threads(spg_threads_for(count)) reduction(max : largest)
    for (int64_t i = first; i < first + count; i++)
        largest = spg_max_i64(largest, spg_index_at(array, wide, i));
    return spg_min_i64(largest, INT64_MAX - 1) + 1;
}

static spg_status require_shape(const char *name, const spg_tensor *array,
                                const spg_geometry *expected, const spg_sparse_form *form,
                                spg_error *error)
{
    if (spg_same_shape(&array->geometry, expected))
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                    "the %s have shape %s, but this %s tensor of shape %s needs %s", name,
                    spg_shape_text_of(array).text, spg_layout_name(form->layout),
                    spg_shape_text(spg_form_dims(form), form->shape).text,
                    spg_shape_text(expected->dims, expected->shape).text);
}

/* Takes the caller's shape, or else the sizes of the dense dims from the values. */
static spg_status start_shape(spg_sparse_form *form, const spg_tensor *values,
                              const spg_sparse_options *options, spg_error *error)
{
    const int dims = spg_form_dims(form);
    if (dims > SPG_MAX_DIMS)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a tensor has at most %d dims, not %d",
                        SPG_MAX_DIMS, dims);
    if (options->shape && options->dims != dims)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the shape has %d dims, but the arrays describe %d batch, %d sparse and %d "
                        "dense ones",
                        options->dims, form->batch_dims, form->sparse_dims, form->dense_dims);
    if (options->shape)
        memcpy(form->shape, options->shape, dims * sizeof *form->shape);
    for (int i = 1; !options->shape && i <= form->dense_dims; i++)
        form->shape[dims - i] = spg_size_of(values, values->geometry.dims - i);
    return SPG_OK;
}

static spg_status describe_coo(const components *of, const spg_sparse_options *options,
                               spg_sparse_form *form, spg_error *error)
{
    if (of->indices->geometry.dims != 2 || spg_size_of(of->indices, 0) > SPG_MAX_DIMS ||
        of->values->geometry.dims == 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "coo needs indices of shape [sparse dims, nnz] and values of shape "
                        "[nnz, ...], not %s and %s",
                        spg_shape_text_of(of->indices).text, spg_shape_text_of(of->values).text);
    const int64_t nnz = spg_size_of(of->indices, 1);
    form->sparse_dims = (int)spg_size_of(of->indices, 0);
    form->dense_dims = of->values->geometry.dims - 1;
    form->coalesced = options->coalesced || nnz < 2;
    SPG_TRY(start_shape(form, of->values, options, error));
    for (int dim = 0; !options->shape && dim < form->sparse_dims; dim++)
        form->shape[dim] = extent_of(of->indices, dim * nnz, nnz);
    return spg_require_keyable(spg_form_dims(form), form->shape, error);
}

static spg_status infer_matrix_shape(const components *of, spg_sparse_form *form, spg_error *error)
{
    const int batch_dims = form->batch_dims, major = spg_is_by_rows(form->layout) ? 0 : 1;
    int64_t *matrix = form->shape + batch_dims;
    memcpy(form->shape, of->offsets->geometry.shape, batch_dims * sizeof *form->shape);
    matrix[major] = spg_max_i64(spg_size_of(of->offsets, batch_dims) - 1, 0);
    matrix[1 - major] = extent_of(of->indices, 0, spg_tensor_numel(of->indices));
    if (__builtin_mul_overflow(matrix[0], form->block[0], &matrix[0]) ||
        __builtin_mul_overflow(matrix[1], form->block[1], &matrix[1]))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the indices are too large for any shape");
    return SPG_OK;
}

static spg_status describe_compressed(const components *of, const spg_sparse_options *options,
                                      spg_sparse_form *form, spg_error *error)
{
    const int index_dims = of->offsets->geometry.dims;
    const int block_dims = spg_is_blocked(form->layout) ? 2 : 0;
    form->batch_dims = index_dims - 1;
    form->dense_dims = of->values->geometry.dims - index_dims - block_dims;
    if (index_dims == 0 || of->indices->geometry.dims != index_dims || form->dense_dims < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s needs offsets of shape [batch..., lines + 1], indices of shape "
                        "[batch..., nnz] and values of shape [batch..., nnz,%s dense...], not %s, "
                        "%s and %s",
                        spg_layout_name(form->layout), block_dims ? " height, width," : "",
                        spg_shape_text_of(of->offsets).text, spg_shape_text_of(of->indices).text,
                        spg_shape_text_of(of->values).text);
    if (of->offsets->dtype != of->indices->dtype)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the offsets are %s and the indices %s; cast them to one dtype",
                        spg_dtype_name(of->offsets->dtype), spg_dtype_name(of->indices->dtype));
    for (int i = 0; i < block_dims; i++)
        form->block[i] = spg_size_of(of->values, index_dims + i);
    SPG_TRY(start_shape(form, of->values, options, error));
    if (!options->shape)
        SPG_TRY(infer_matrix_shape(of, form, error));
    SPG_TRY(spg_require_keyable(spg_form_dims(form), form->shape, error));
    SPG_TRY(spg_require_blocks_fit(form->shape + form->batch_dims, form->block, error));

    spg_geometry expected = {.dims = index_dims};
    memcpy(expected.shape, form->shape, sizeof expected.shape);
    expected.shape[form->batch_dims] = spg_grid_of(form).majors + 1;
    SPG_TRY(require_shape("offsets", of->offsets, &expected, form, error));
    expected.shape[form->batch_dims] = spg_size_of(of->indices, form->batch_dims);
    return require_shape("indices", of->indices, &expected, form, error);
}

static spg_status build(spg_layout layout, const spg_tensor *offsets, const spg_tensor *indices,
                        const spg_tensor *values, const spg_sparse_options *given,
                        spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_sparse_options options = SPG_SPARSE_OPTIONS_INIT;
    spg_sparse_form form = spg_matrix_form(layout, 0, 0);
    components of = {0};
    spg_geometry expected;
    spg_sparse *sparse = NULL;
    SPG_TRY(spg_read_options(given, &options, sizeof options, error));
    if (offsets)
        SPG_TRY_OR_CLEANUP(adopt_indices("offsets", offsets, options.copy, &of.offsets, error));
    SPG_TRY_OR_CLEANUP(adopt_indices("indices", indices, options.copy, &of.indices, error));
    SPG_TRY_OR_CLEANUP(adopt_values(values, options.copy, &of.values, error));
    SPG_TRY_OR_CLEANUP((offsets ? describe_compressed : describe_coo)(&of, &options, &form, error));
    SPG_TRY_OR_CLEANUP(spg_shape_of_values(&form, of.indices, &expected, error));
    SPG_TRY_OR_CLEANUP(require_shape("values", of.values, &expected, &form, error));
    SPG_TRY_OR_CLEANUP(
        spg_sparse_assemble(&form, of.offsets, of.indices, of.values, &sparse, error));
    if (!options.skip_checks)
        SPG_TRY_OR_CLEANUP(spg_check_invariants(sparse, error));
    *result = spg_sparse_retain(sparse);
cleanup:
    spg_sparse_release(sparse);
    spg_tensor_release(of.offsets);
    spg_tensor_release(of.indices);
    spg_tensor_release(of.values);
    return status;
}

spg_status spg_sparse_coo(const spg_tensor *indices, const spg_tensor *values,
                          const spg_sparse_options *options, spg_sparse **result, spg_error *error)
{
    return build(SPG_LAYOUT_COO, NULL, indices, values, options, result, error);
}

spg_status spg_sparse_compressed(spg_layout layout, const spg_tensor *offsets,
                                 const spg_tensor *indices, const spg_tensor *values,
                                 const spg_sparse_options *options, spg_sparse **result,
                                 spg_error *error)
{
    if (layout == SPG_LAYOUT_COO || !spg_layout_name(layout) || !offsets)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a compressed tensor has offsets, and the layout csr, csc, bsr or bsc");
    return build(layout, offsets, indices, values, options, result, error);
}

spg_status spg_sparse_with_values(const spg_sparse *sparse, const spg_tensor *values,
                                  spg_sparse **result, spg_error *error)
{
    spg_tensor *adopted;
    SPG_TRY(spg_require_on_host(sparse, error));
    SPG_TRY(require_shape("values", values, &sparse->values->geometry, &sparse->form, error));
    SPG_TRY(adopt_values(values, false, &adopted, error));
    const spg_status status = spg_sparse_assemble(&sparse->form, sparse->offsets, sparse->indices,
                                                  adopted, result, error);
    spg_tensor_release(adopted);
    return status;
}

spg_status spg_sparse_clone(const spg_sparse *sparse, spg_sparse **result, spg_error *error)
{
    const spg_sparse_options options = {.size = sizeof options,
                                        .dims = spg_sparse_dim(sparse),
                                        .shape = sparse->form.shape,
                                        .copy = true,
                                        .skip_checks = true,
                                        .coalesced = sparse->form.coalesced};
    return build(sparse->form.layout, sparse->offsets, sparse->indices, sparse->values, &options,
                 result, error);
}
