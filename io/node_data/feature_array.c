#include "io/node_data/feature_array.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/cast.h"
#include "dense/reals.h"
#include "graph/model/precision.h"
#include "io/formats/node_list.h"
#include "io/node_data/features.h"

enum {
    CELLS_PER_SCAN = 1 << 15, /* few enough for the smallest memory budget */
    CELLS_PER_BLOCK = 1 << 17,
    SHORTEST_RUN = 1024
};

static spg_status check_length(const spg_feature_array *array, int64_t held, spg_error *error)
{
    const int64_t promised =
        array->start + array->rows * array->stored_columns * (int64_t)array->stored.type.size;
    if (held >= 0 && held != promised)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the header promises %" PRId64 " bytes, but the file has %" PRId64 "%s",
                        promised, held, held < promised ? "; it may be truncated" : "");
    return SPG_OK;
}

spg_status spg_describe_features(spg_input *input, const spg_read_features_options *options,
                                 spg_feature_array *array, spg_error *error)
{
    const spg_npy_description *stored = &array->stored;
    spg_geometry geometry;
    SPG_TRY(spg_read_npy_description(input, &array->stored, error));
    const spg_dtype dtype = stored->type.dtype;
    SPG_TRY(spg_geometry_contiguous(dtype, stored->dims, stored->shape, &geometry, error));
    if (stored->dims < 1 || stored->dims > 2 || spg_dtype_is_complex(dtype))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "features are a real matrix or vector, not %s with %d dims",
                        spg_dtype_name(dtype), stored->dims);
    const int64_t shape[] = {stored->shape[0], stored->dims == 2 ? stored->shape[1] : 1};
    array->file = spg_borrow_file(spg_source_descriptor(input->source), input->path);
    array->start = input->consumed;
    array->rows = shape[options->transpose];
    array->columns = array->stored_columns = shape[!options->transpose];
    array->by_columns = stored->fortran_order != options->transpose;
    const spg_dtype work = spg_dtype_for_file(options, dtype);
    array->may_need_float64 = work == SPG_DTYPE_AUTO;
    array->dtype = array->may_need_float64 ? SPG_FLOAT32 : work;
    SPG_TRY(check_length(array, input->source->size, error));
    if (!options->columns)
        return SPG_OK;
    return spg_parse_column_choice(&(spg_columns){.count = array->stored_columns}, options->columns,
                                   &array->picked, &array->columns, error);
}

static bool needs_no_cast(const spg_feature_array *array)
{
    return !array->by_columns && !array->picked && array->stored.type.dtype == array->dtype;
}

/* In the file's own order and dtype. */
static spg_status read_block(const spg_feature_array *array, int64_t first, int64_t height,
                             char *cells, spg_error *error)
{
    const int64_t size = (int64_t)array->stored.type.size, columns = array->stored_columns;
    if (!array->by_columns)
        SPG_TRY(spg_read_at(&array->file, array->start + first * columns * size, cells,
                            height * columns * size, error));
    for (int64_t column = 0; array->by_columns && column < columns; column++)
        SPG_TRY(spg_read_at(&array->file, array->start + (column * array->rows + first) * size,
                            cells + column * height * size, height * size, error));
    return spg_decode_npy_elements(&array->stored, cells, height * columns, error);
}

/* The caller finds any overflow, with its place. */
static void cast_run(spg_run target, spg_run source, int64_t count)
{
    if (spg_is_half(target.dtype))
        spg_narrow_run(target, source, count, false);
    else
        spg_cast_run(target, source, count);
}

static void cast_block(const spg_feature_array *array, int64_t height, char *rows, char *stored)
{
    const spg_dtype from = array->stored.type.dtype;
    const int64_t from_size = (int64_t)spg_dtype_size(from),
                  to_size = (int64_t)spg_dtype_size(array->dtype);
    if (!array->by_columns && !array->picked) {
        cast_run(spg_packed_run(rows, array->dtype), spg_packed_run(stored, from),
                 height * array->columns);
        return;
    }
    const int64_t row_step = from_size * (array->by_columns ? 1 : array->stored_columns),
                  column_step = from_size * (array->by_columns ? height : 1);
    for (int64_t i = 0; i < array->columns; i++)
        cast_run((spg_run){rows + i * to_size, array->columns * to_size, array->dtype},
                 (spg_run){stored + (array->picked ? array->picked[i] : i) * column_step, row_step,
                           from},
                 height);
}

spg_status spg_read_feature_block(const spg_feature_array *array, int64_t first, int64_t height,
                                  char *rows, char *spare, spg_error *error)
{
    SPG_TRY(read_block(array, first, height, needs_no_cast(array) ? rows : spare, error));
    if (!needs_no_cast(array))
        cast_block(array, height, rows, spare);
    return SPG_OK;
}

spg_status spg_scan_for_dtype(spg_feature_array *array, spg_error *error)
{
    if (!array->may_need_float64)
        return SPG_OK;
    spg_status status;
    spg_feature_array uncast = *array;
    uncast.dtype = array->stored.type.dtype;
    const int64_t widest = spg_max_i64(spg_max_i64(array->columns, array->stored_columns), 1),
                  step = spg_ceil_div(CELLS_PER_SCAN, widest);
    char *rows = spg_alloc(step * widest, spg_dtype_size(uncast.dtype)),
         *spare = spg_alloc(step * widest, spg_dtype_size(uncast.dtype));
    SPG_TRY_OR_CLEANUP(rows && spare ? SPG_OK : spg_out_of_memory(error));
    for (int64_t first = 0; first < array->rows && array->dtype == SPG_FLOAT32; first += step) {
        const int64_t height = spg_min_i64(step, array->rows - first);
        SPG_TRY_OR_CLEANUP(spg_progress("reading", (double)first / (double)array->rows, error));
        SPG_TRY_OR_CLEANUP(spg_read_feature_block(&uncast, first, height, rows, spare, error));
        if (spg_any_needs_float64(rows, uncast.dtype, height * array->columns))
            array->dtype = SPG_FLOAT64;
    }
    array->may_need_float64 = false;
cleanup:
    spg_free(rows);
    spg_free(spare);
    return status;
}

typedef struct slab {
    const spg_feature_array *array;
    int64_t first_row, rows, block_rows;
    bool allow_missing;
    char *cells;
} slab;

static spg_status fill_block(const void *subject, int64_t block, char *spare, spg_error *error)
{
    const slab *self = subject;
    const spg_feature_array *array = self->array;
    const int64_t done = block * self->block_rows, first = self->first_row + done,
                  height = spg_min_i64(self->block_rows, self->rows - done);
    char *rows = self->cells + done * array->columns * spg_dtype_size(array->dtype);
    SPG_TRY(spg_read_feature_block(array, first, height, rows, spare, error));
    return spg_require_finite_rows(rows, array->dtype, first, height, array->columns,
                                   self->allow_missing, error);
}

spg_status spg_read_feature_slab(const spg_feature_array *array, int64_t first_row, int64_t rows,
                                 bool allow_missing, spg_tensor **result, spg_error *error)
{
    spg_tensor *cells;
    SPG_TRY(spg_empty_matrix(array->dtype, rows, array->columns, &cells, error));
    /* A file that lies by columns takes a call to the system for each column of a block. */
    const int64_t width = spg_max_i64(array->stored_columns, 1),
                  block_rows = spg_max_i64(spg_ceil_div(CELLS_PER_BLOCK, width),
                                           array->by_columns ? spg_min_i64(rows, SHORTEST_RUN) : 1);
    const int64_t spare =
        needs_no_cast(array)
            ? 0
            : block_rows * width * (int64_t)spg_dtype_size(array->stored.type.dtype);
    const spg_pieces blocks = {"reading", spg_ceil_div(rows, block_rows),
                               spg_threads_for(rows * width), spare, fill_block};
    const slab whole = {array, first_row, rows, block_rows, allow_missing, spg_elements(cells)};
    return spg_deliver(spg_visit_pieces(blocks, &whole, error), cells, result);
}

static spg_status number_rows(int64_t count, spg_tensor **numbers, spg_error *error)
{
    SPG_TRY(spg_empty_matrix(SPG_INT64, count, 1, numbers, error));
    int64_t *cells = spg_elements(*numbers);
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t row = 0; row < count; row++)
        cells[row] = row + 1;
    return SPG_OK;
}

spg_status spg_match_row_numbers(spg_input *input, const spg_read_features_options *options,
                                 int64_t rows, const spg_graph *graph, spg_table **matched,
                                 bool *moved, spg_error *error)
{
    spg_status status;
    spg_feature_file file = {.input = input, .graph = graph, .options = *options};
    if (!options->transpose && options->ids != SPG_CHOICE_NO)
        SPG_TRY(spg_read_row_keys(input, rows, graph, &file.keys, error));
    SPG_TRY_OR_CLEANUP(number_rows(rows, &file.values, error));
    SPG_TRY_OR_CLEANUP(spg_match_features(&file, matched, error));
    *moved = spg_table_values(*matched) != file.values;
cleanup:
    spg_feature_file_release(&file);
    return status;
}
