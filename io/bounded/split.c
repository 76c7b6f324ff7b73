#include "io/bounded/split.h"

#include "core/error.h"
#include "dense/cast.h"
#include "dense/reals.h"
#include "graph/diffusion.h"
#include "io/read/features.h"

typedef struct splitting {
    const spg_feature_array *array;
    const spg_tiles *tiles;
} splitting;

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
    array->dtype = options->dtype != SPG_DTYPE_AUTO ? options->dtype
                   : dtype == SPG_FLOAT64           ? SPG_FLOAT64
                                                    : SPG_FLOAT32;
    SPG_TRY(check_length(array, input->source->size, error));
    if (!options->columns)
        return SPG_OK;
    return spg_parse_column_choice(&(spg_sample){.columns = array->stored_columns},
                                   options->columns, &array->picked, &array->columns, error);
}

static bool needs_no_cast(const spg_feature_array *array)
{
    return !array->by_columns && !array->picked && array->stored.type.dtype == array->dtype;
}

static int64_t work_bytes_per_row(const spg_feature_array *array)
{
    return array->columns * (int64_t)spg_dtype_size(array->dtype);
}

/* A row in the dtype of the work; and one as it is stored, whose room then serves the tiles. Both
 * are counted in whole words. */
int64_t spg_split_bytes_per_row(const spg_feature_array *array)
{
    const int64_t stored =
        array->stored_columns * (int64_t)spg_dtype_size(array->stored.type.dtype);
    return work_bytes_per_row(array) + spg_max_i64(stored, work_bytes_per_row(array)) + 8;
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
    return spg_settle_npy_elements(&array->stored, cells, height * columns, error);
}

static void cast_block(const spg_feature_array *array, int64_t height, char *rows, char *stored)
{
    const spg_dtype from = array->stored.type.dtype;
    const int64_t from_size = (int64_t)spg_dtype_size(from),
                  to_size = (int64_t)spg_dtype_size(array->dtype);
    if (!array->by_columns && !array->picked) {
        spg_cast_run(spg_packed_run(rows, array->dtype), spg_packed_run(stored, from),
                     height * array->columns);
        return;
    }
    const int64_t row_step = from_size * (array->by_columns ? 1 : array->stored_columns),
                  column_step = from_size * (array->by_columns ? height : 1);
    for (int64_t i = 0; i < array->columns; i++)
        spg_cast_run((spg_run){rows + i * to_size, array->columns * to_size, array->dtype},
                     (spg_run){stored + (array->picked ? array->picked[i] : i) * column_step,
                               row_step, from},
                     height);
}

static spg_status require_finite(const spg_feature_array *array, int64_t first, int64_t height,
                                 const void *cells, spg_error *error)
{
    const int64_t count = height * array->columns;
    const bool single = array->dtype == SPG_FLOAT32;
    int any = 0;
    for (int64_t i = 0; single && i < count; i++)
        any |= !isfinite(((const float *)cells)[i]);
    for (int64_t i = 0; (any || !single) && i < count; i++) {
        const double value = spg_real_at(cells, array->dtype, i);
        if (isfinite(value))
            continue;
        const spg_status status =
            spg_refuse_cell(first + i / array->columns, i % array->columns, value, error);
        spg_error_prefix(error, "%s: ", array->file.title);
        return status;
    }
    return SPG_OK;
}

static spg_status split_block(const void *subject, int64_t block, char *buffer, spg_error *error)
{
    const splitting *self = subject;
    const spg_feature_array *array = self->array;
    const int64_t first = block * self->tiles->cut.block_rows,
                  height = spg_block_height(self->tiles, block), bytes = work_bytes_per_row(array);
    char *rows = buffer, *spare = buffer + spg_ceil_div(height * bytes, 8) * 8;
    SPG_TRY(read_block(array, first, height, needs_no_cast(array) ? rows : spare, error));
    if (!needs_no_cast(array))
        cast_block(array, height, rows, spare);
    SPG_TRY(require_finite(array, first, height, rows, error));
    for (int64_t row = 0; array->row_normalize && row < height; row++)
        spg_divide_by_sum(rows + row * bytes, array->dtype, array->columns);
    return spg_store_block(self->tiles, block, rows, spare, error);
}

spg_status spg_split_features(const spg_feature_array *array, const spg_tiles *tiles,
                              spg_error *error)
{
    return spg_visit_pieces((spg_pieces){"splitting", spg_block_count(tiles), tiles->cut.threads,
                                         tiles->cut.block_rows * spg_split_bytes_per_row(array),
                                         split_block},
                            &(splitting){array, tiles}, error);
}
