#include "io/disk/split.h"

#include "core/error.h"
#include "core/half.h"
#include "graph/propagate/operator.h"
#include "io/node_data/features.h"

typedef struct splitting {
    const spg_feature_array *array;
    const spg_tiles *tiles;
} splitting;

/* Rows are normalised before they are rounded to halves, and so are read in float64. */
static spg_dtype read_dtype(const spg_feature_array *array)
{
    return array->row_normalize && spg_is_half(array->dtype) ? SPG_FLOAT64 : array->dtype;
}

static int64_t work_bytes_per_row(const spg_feature_array *array)
{
    return array->columns * (int64_t)spg_dtype_size(read_dtype(array));
}

/* Halves move to the front of `rows`, and stay behind the cells that are still to be read. */
static spg_status normalize_row(const spg_feature_array *array, char *rows, int64_t row,
                                spg_error *error)
{
    char *cells = rows + row * work_bytes_per_row(array);
    if (!spg_is_half(array->dtype))
        return spg_divide_by_sum(cells, array->dtype, array->columns, error);
    const spg_run halves =
        spg_packed_run(rows + row * array->columns * sizeof(uint16_t), array->dtype);
    return spg_narrow_run(halves, spg_packed_run(cells, SPG_FLOAT64), array->columns, true)
               ? spg_refuse_narrowing(array->dtype, error)
               : SPG_OK;
}

/* A row in the dtype of the work; and one as it is stored, whose room then serves the tiles. Both
 * are counted in whole words. */
int64_t spg_split_bytes_per_row(const spg_feature_array *array)
{
    const int64_t stored =
        array->stored_columns * (int64_t)spg_dtype_size(array->stored.type.dtype);
    return work_bytes_per_row(array) + spg_max_i64(stored, work_bytes_per_row(array)) + 8;
}

static spg_status split_block(const void *subject, int64_t block, char *buffer, spg_error *error)
{
    const splitting *self = subject;
    const spg_feature_array *array = self->array;
    const int64_t first = block * self->tiles->cut.block_rows,
                  height = spg_block_height(self->tiles, block), bytes = work_bytes_per_row(array);
    char *rows = buffer, *spare = buffer + spg_ceil_div(height * bytes, 8) * 8;
    spg_feature_array as_read = *array;
    as_read.dtype = read_dtype(array);
    SPG_TRY(spg_read_feature_block(&as_read, first, height, rows, spare, error));
    const spg_status status =
        spg_require_finite_rows(rows, as_read.dtype, first, height, array->columns, false, error);
    if (status != SPG_OK) {
        spg_error_prefix(error, "%s: ", array->file.title);
        return status;
    }
    for (int64_t row = 0; array->row_normalize && row < height; row++)
        SPG_TRY(normalize_row(array, rows, row, error));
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
