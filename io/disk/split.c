#include "io/disk/split.h"

#include "core/error.h"
#include "graph/propagate/operator.h"
#include "io/node_data/features.h"

typedef struct splitting {
    const spg_feature_array *array;
    const spg_tiles *tiles;
} splitting;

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

static spg_status split_block(const void *subject, int64_t block, char *buffer, spg_error *error)
{
    const splitting *self = subject;
    const spg_feature_array *array = self->array;
    const int64_t first = block * self->tiles->cut.block_rows,
                  height = spg_block_height(self->tiles, block), bytes = work_bytes_per_row(array);
    char *rows = buffer, *spare = buffer + spg_ceil_div(height * bytes, 8) * 8;
    SPG_TRY(spg_read_feature_block(array, first, height, rows, spare, error));
    const spg_status status =
        spg_require_finite_rows(rows, array->dtype, first, height, array->columns, false, error);
    if (status != SPG_OK) {
        spg_error_prefix(error, "%s: ", array->file.title);
        return status;
    }
    for (int64_t row = 0; array->row_normalize && row < height; row++)
        SPG_TRY(spg_divide_by_sum(rows + row * bytes, array->dtype, array->columns, error));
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
