/* Reading features, from a file of any format. */
#include "io/node_data/features.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/promote.h"
#include "dense/reals.h"
#include "formats/backend/backend.h"
#include "graph/model/precision.h"
#include "io/formats/format.h"
#include "io/formats/node_list.h"
#include "io/node_data/feature_array.h"

/* Keeps the outcome of an operation on the values, in their place. */
static spg_status replace_values(spg_feature_file *file, spg_status status,
                                 spg_tensor *const *changed)
{
    if (status == SPG_OK) {
        spg_tensor_release(file->values);
        file->values = *changed;
    }
    return status;
}

spg_status spg_refuse_cell(int64_t row, int64_t column, double value, spg_dtype dtype,
                           spg_error *error)
{
    return SPG_FAIL(
        error, SPG_ERROR_INPUT, "row %" PRId64 ", column %" PRId64 " (counted from 1) is %s",
        row + 1, column + 1,
        isnan(value)           ? "NaN, a missing value; impute it first"
        : dtype == SPG_FLOAT16 ? "infinite, or past float16's 65504; see --dtype bfloat16"
                               : "infinite, or too large without --dtype float64");
}

/* A number is infinite or NaN where all bits of its exponent are set. */
static bool has_nonfinite(const void *cells, spg_dtype dtype, int64_t count)
{
    const uint16_t exponent =
        dtype == SPG_FLOAT16 ? SPG_FLOAT16_INFINITY : spg_bfloat16_narrow(INFINITY);
    int any = 0;
    for (int64_t i = 0; spg_is_half(dtype) && i < count; i++)
        any |= (((const uint16_t *)cells)[i] & exponent) == exponent;
    for (int64_t i = 0; dtype == SPG_FLOAT32 && i < count; i++)
        any |= !isfinite(((const float *)cells)[i]);
    for (int64_t i = 0; dtype == SPG_FLOAT64 && i < count; i++)
        any |= !isfinite(((const double *)cells)[i]);
    return any;
}

spg_status spg_require_finite_rows(const void *cells, spg_dtype dtype, int64_t first_row,
                                   int64_t rows, int64_t columns, bool allow_missing,
                                   spg_error *error)
{
    if (!has_nonfinite(cells, dtype, rows * columns))
        return SPG_OK;
    for (int64_t i = 0; i < rows * columns; i++) {
        const double value = spg_float_at(cells, dtype, i);
        if (allow_missing ? isinf(value) : !isfinite(value))
            return spg_refuse_cell(first_row + i / columns, i % columns, value, dtype, error);
    }
    return SPG_OK;
}

spg_dtype spg_dtype_for_file(const spg_read_features_options *options, spg_dtype stored)
{
    return options->dtype != SPG_DTYPE_AUTO
               ? options->dtype
               : spg_dtype_by_storage(stored, (spg_precision)options->precision);
}

static spg_status choose_dtype(const spg_feature_file *file, const spg_format *format,
                               const spg_tensor *values, spg_dtype *dtype, spg_error *error)
{
    *dtype = file->options.dtype;
    if (*dtype != SPG_DTYPE_AUTO)
        return SPG_OK;
    return spg_choose_dtype(values, format->id == SPG_FORMAT_MATRIX_MARKET,
                            (spg_precision)file->options.precision, dtype, error);
}

static spg_status take_sparse_values(spg_feature_file *file, const spg_format *format,
                                     const spg_sparse *sparse, spg_error *error)
{
    spg_dtype dtype;
    spg_sparse *cast;
    SPG_TRY(choose_dtype(file, format, sparse->values, &dtype, error));
    SPG_TRY(spg_sparse_to_dtype(sparse, spg_working_dtype(dtype), &cast, error));
    file->options.dtype = dtype; /* the dense copy is not to be judged again */
    const spg_status status = file->keeps_sparse && spg_sparse_sparse_dim(sparse) == 2
                                  ? spg_adopt_sparse_features(file, cast, error)
                                  : spg_sparse_to_dense(cast, &file->values, error);
    spg_sparse_release(cast);
    return status;
}

/* A dense array keeps its stored dtype, since only the columns that are chosen decide on another.
 */
static spg_status read_tensor_values(spg_feature_file *file, const spg_format *format,
                                     spg_error *error)
{
    spg_status status;
    spg_sparse *sparse = NULL;
    SPG_TRY_OR_CLEANUP(format->read_tensor(file->input, &file->values, &sparse, error));
    const spg_dtype stored = sparse ? spg_sparse_dtype(sparse) : file->values->dtype;
    const int dims = sparse ? spg_sparse_dim(sparse) : file->values->geometry.dims;
    if (dims < 1 || dims > 2 || spg_dtype_is_complex(stored))
        SPG_TRY_OR_CLEANUP(SPG_FAIL(error, SPG_ERROR_INPUT,
                                    "features are a real matrix or vector, not %s with %d dims",
                                    spg_dtype_name(stored), dims));
    if (sparse)
        SPG_TRY_OR_CLEANUP(take_sparse_values(file, format, sparse, error));
    spg_tensor *changed;
    const int64_t shape[] = {spg_size_of(file->values, 0), spg_columns_of(file->values)};
    status = replace_values(file, spg_reshape(file->values, 2, shape, &changed, error), &changed);
cleanup:
    spg_sparse_release(sparse);
    return status;
}

static spg_status transpose(spg_feature_file *file, spg_error *error)
{
    spg_names *keys = file->keys;
    file->keys = file->columns;
    file->columns = keys;
    spg_free(file->lines);
    file->lines = NULL;
    spg_tensor *changed;
    return replace_values(file, spg_transpose(file->values, 0, 1, &changed, error), &changed);
}

/* For a matrix whose columns were not chosen as it was read. */
static spg_status pick_columns(spg_feature_file *file, spg_error *error)
{
    spg_status status;
    const spg_names *names = file->columns;
    const bool headed = names && names->kind == SPG_NAMES_TEXT;
    const int64_t width = spg_size_of(file->values, 1);
    spg_text *header = spg_alloc(headed ? width : 0, sizeof *header);
    int64_t *columns = NULL, count;
    spg_tensor *positions = NULL, *changed;
    if (!header)
        return spg_out_of_memory(error);
    for (int64_t column = 0; headed && column < width; column++)
        header[column] = spg_dictionary_text(&names->texts, column);
    const spg_columns table = {.count = width, .headings = headed ? header : NULL};
    SPG_TRY_OR_CLEANUP(
        spg_parse_column_choice(&table, file->options.columns, &columns, &count, error));
    SPG_TRY_OR_CLEANUP(spg_tensor_copy_from(columns, SPG_INT64, 1, &count, &positions, error));
    SPG_TRY_OR_CLEANUP(replace_values(
        file, spg_index_select(file->values, 1, positions, &changed, error), &changed));
    if (names) {
        spg_names *all = file->columns;
        file->columns = NULL;
        status = spg_names_pick(all, columns, count, &file->columns, error);
        spg_names_release(all);
    }
cleanup:
    spg_tensor_release(positions);
    spg_free(columns);
    spg_free(header);
    return status;
}

/* A table's reader has checked its cells. */
static spg_status cast_values(spg_feature_file *file, const spg_format *format, spg_error *error)
{
    spg_tensor *changed;
    spg_dtype dtype = spg_is_half(file->options.dtype) ? file->options.dtype : file->values->dtype;
    if (format->read_tensor)
        SPG_TRY(choose_dtype(file, format, file->values, &dtype, error));
    SPG_TRY(replace_values(file,
                           spg_is_half(dtype)
                               ? spg_narrow_features(file->values, dtype, false, &changed, error)
                               : spg_to_dtype(file->values, dtype, &changed, error),
                           &changed));
    SPG_TRY(replace_values(file, spg_contiguous(file->values, &changed, error), &changed));
    if (!format->read_tensor)
        return SPG_OK;
    return spg_require_finite_rows(spg_elements(file->values), dtype, 0,
                                   spg_size_of(file->values, 0), spg_size_of(file->values, 1),
                                   file->options.allow_missing, error);
}

/* A plain .npy file is read in parallel, and each block is cast and checked while it is in cache.
 */
static spg_status read_in_blocks(spg_feature_file *file, spg_error *error)
{
    spg_status status;
    const spg_read_features_options *options = &file->options;
    spg_feature_array array = {0};
    SPG_TRY_OR_CLEANUP(spg_describe_features(file->input, options, &array, error));
    if (!options->transpose && options->ids != SPG_CHOICE_NO)
        SPG_TRY_OR_CLEANUP(
            spg_read_row_keys(file->input, array.rows, file->graph, &file->keys, error));
    SPG_TRY_OR_CLEANUP(spg_scan_for_dtype(&array, error));
    status =
        spg_read_feature_slab(&array, 0, array.rows, options->allow_missing, &file->values, error);
cleanup:
    spg_free(array.picked);
    return status;
}

static spg_status read_in_file_order(spg_feature_file *file, spg_error *error)
{
    const spg_read_features_options *options = &file->options;
    const spg_format *format = spg_detect_format(file->input);
    const bool is_tensor = format->read_tensor;
    if (format->id == SPG_FORMAT_NPY && spg_source_descriptor(file->input->source) >= 0)
        return read_in_blocks(file, error);
    SPG_TRY(is_tensor ? read_tensor_values(file, format, error)
                      : spg_read_feature_table(file, error));
    if (is_tensor && !options->transpose && options->ids != SPG_CHOICE_NO)
        SPG_TRY(spg_read_row_keys(file->input, spg_size_of(file->values, 0), file->graph,
                                  &file->keys, error));
    if (file->sparse)
        return SPG_OK;
    if (options->transpose)
        SPG_TRY(transpose(file, error));
    if (options->columns && (is_tensor || options->transpose))
        SPG_TRY(pick_columns(file, error));
    return cast_values(file, format, error);
}

void spg_feature_file_release(spg_feature_file *file)
{
    spg_tensor_release(file->values);
    spg_names_release(file->keys);
    spg_names_release(file->columns);
    spg_free(file->lines);
    spg_sparse_release(file->sparse);
}

spg_status spg_check_feature_options(const spg_read_features_options *options, spg_error *error)
{
    const spg_dtype dtype = options->dtype;
    if (dtype != SPG_DTYPE_AUTO && dtype != SPG_FLOAT32 && dtype != SPG_FLOAT64 &&
        !spg_is_half(dtype))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "features are read in a real floating dtype");
    if (options->precision != SPG_PRECISION_COMPACT && options->precision != SPG_PRECISION_FULL)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the precision is out of range");
    if (options->missing_rows == SPG_MISSING_ROWS_IMPUTE && !options->allow_missing)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "--missing-rows impute is for impute; run that first");
    return SPG_OK;
}

/* With no place for `sparse`, every file is made dense. */
static spg_status read_features(const char *path, const spg_graph *graph,
                                const spg_read_features_options *options, spg_table **result,
                                spg_sparse **sparse, spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_table *numbers = NULL;
    spg_feature_file file = {
        .input = &input, .graph = graph, .options = SPG_READ_FEATURES_OPTIONS_INIT};
    SPG_TRY(spg_read_options(options, &file.options, sizeof file.options, error));
    SPG_TRY(spg_check_feature_options(&file.options, error));
    file.keeps_sparse = sparse && !file.options.allow_missing && !spg_is_half(file.options.dtype);
    SPG_TRY_OR_CLEANUP(spg_open_table(path, file.options.text, &input, error));
    SPG_TRY_OR_CLEANUP(read_in_file_order(&file, error));
    SPG_TRY_OR_CLEANUP(spg_match_features(&file, file.sparse ? &numbers : result, error));
    if (numbers)
        status = spg_order_sparse_features(&file, numbers, result, sparse, error);
cleanup:
    spg_table_release(numbers);
    spg_feature_file_release(&file);
    return spg_input_close(&input, status, error);
}

spg_status spg_read_features(const char *path, const spg_graph *graph,
                             const spg_read_features_options *options, spg_table **result,
                             spg_error *error)
{
    return read_features(path, graph, options, result, NULL, error);
}

spg_status spg_read_sparse_features(const char *path, const spg_graph *graph,
                                    const spg_read_features_options *options, spg_table **result,
                                    spg_sparse **sparse, spg_error *error)
{
    *sparse = NULL;
    return read_features(path, graph, options, result, sparse, error);
}
