/* Reading some rows of a .npy file of features. */
#include "io/bounded/split.h"
#include "io/read/features.h"
#include "io/read/parts.h"

#include "core/context.h"
#include "core/memory.h"
#include "dense/reals.h"

enum {
    CELLS_PER_BLOCK = 1 << 18
};

/* Starts zeroed. */
typedef struct reader {
    spg_input input;
    spg_read_features_options options;
    spg_feature_array array;
} reader;

/* Close the reader whatever the outcome. */
static spg_status open_reader(const char *path, const spg_read_features_options *options,
                              reader *self, spg_error *error)
{
    self->options = (spg_read_features_options)SPG_READ_FEATURES_OPTIONS_INIT;
    SPG_TRY(spg_input_open_plain(path, &self->input, error));
    SPG_TRY(spg_read_options(options, &self->options, sizeof self->options, error));
    SPG_TRY(spg_check_feature_options(&self->options, error));
    if (self->options.missing_rows == SPG_MISSING_ROWS_IMPUTE)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "rows that are read in parts cannot be imputed");
    if (!spg_has_npy_magic(&self->input))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "only a .npy file can be read in parts; `spargo propagate GRAPH --features "
                        "FILE --hops 0 -o x.npy` makes one");
    return spg_describe_features(&self->input, &self->options, &self->array, error);
}

static spg_status close_reader(reader *self, spg_status status, spg_error *error)
{
    spg_free(self->array.picked);
    return spg_input_close(&self->input, status, error);
}

/* The matcher is given one feature, the row's number from 1, and its result shows where each row
 * has gone. */
static spg_status match_numbers(reader *self, const spg_graph *graph, spg_table **matched,
                                bool *moved, spg_error *error)
{
    spg_status status;
    spg_feature_file file = {.input = &self->input, .graph = graph, .options = self->options};
    SPG_TRY(spg_empty_matrix(SPG_INT64, self->array.rows, 1, &file.values, error));
    int64_t *numbers = spg_elements(file.values);
    for (int64_t row = 0; row < self->array.rows; row++)
        numbers[row] = row + 1;
    if (!self->options.transpose && self->options.ids != SPG_CHOICE_NO)
        SPG_TRY_OR_CLEANUP(
            spg_read_row_names(self->input.path, self->array.rows, &file.keys, error));
    SPG_TRY_OR_CLEANUP(spg_match_features(&file, matched, error));
    *moved = spg_tensor_data(spg_table_values(*matched)) != numbers;
cleanup:
    spg_feature_file_release(&file);
    return status;
}

spg_status spg_match_feature_rows(const char *path, const spg_graph *graph,
                                  const spg_read_features_options *options, spg_names **nodes,
                                  spg_tensor **rows, int64_t *row_count, spg_error *error)
{
    spg_status status;
    reader self = {0};
    spg_table *matched = NULL;
    spg_tensor *found = NULL;
    bool moved;
    SPG_TRY_OR_CLEANUP(open_reader(path, options, &self, error));
    SPG_TRY_OR_CLEANUP(match_numbers(&self, graph, &matched, &moved, error));
    if (moved) {
        SPG_TRY_OR_CLEANUP(spg_select(spg_table_values(matched), 1, 0, &found, error));
        int64_t *numbers = spg_elements(found);
        for (int64_t node = 0; node < spg_size_of(found, 0); node++)
            numbers[node]--;
    }
    *nodes = spg_names_retain(spg_table_rows(matched));
    *rows = found;
    *row_count = self.array.rows;
cleanup:
    spg_table_release(matched);
    return close_reader(&self, status, error);
}

/* Rows in the file's own dtype and order, with all of its columns. */
static spg_status read_block(const spg_feature_array *array, int64_t first, int64_t count,
                             spg_tensor **block, spg_error *error)
{
    const int64_t columns = array->stored_columns, size = (int64_t)array->stored.type.size;
    SPG_TRY(spg_empty_matrix(array->stored.type.dtype, count, columns, block, error));
    const int64_t stretches = array->by_columns ? columns : 1,
                  row_bytes = array->by_columns ? size : columns * size;
    char *cells = spg_elements(*block);
    for (int64_t i = 0; i < stretches; i++)
        SPG_TRY(spg_read_at(&array->file, array->start + (i * array->rows + first) * row_bytes,
                            cells + i * count * row_bytes, count * row_bytes, error));
    if (array->by_columns)
        memcpy((*block)->geometry.strides, (int64_t[]){1, count}, 2 * sizeof count);
    return spg_settle_npy_elements(&array->stored, cells, count * columns, error);
}

static spg_status require_finite_rows(const spg_tensor *rows, int64_t first, bool allow_missing,
                                      spg_error *error)
{
    const int64_t cells = spg_tensor_numel(rows), width = spg_size_of(rows, 1);
    const void *elements = spg_elements(rows);
    for (int64_t cell = 0; cell < cells; cell++) {
        const double value = spg_real_at(elements, rows->dtype, cell);
        if (allow_missing ? isinf(value) : !isfinite(value))
            return spg_refuse_cell(first + cell / width, cell % width, value, error);
    }
    return SPG_OK;
}

/* Fills `count` rows of a slab that starts at the file's row `first`, after those that are `done`.
 */
static spg_status fill_block(const reader *self, int64_t first, int64_t done, int64_t count,
                             spg_tensor *slab, spg_error *error)
{
    spg_status status;
    const spg_feature_array *array = &self->array;
    spg_tensor *block = NULL, *columns = NULL, *picked = NULL, *place = NULL;
    SPG_TRY_OR_CLEANUP(read_block(array, first + done, count, &block, error));
    if (array->picked) {
        SPG_TRY_OR_CLEANUP(
            spg_tensor_copy_from(array->picked, SPG_INT64, 1, &array->columns, &columns, error));
        SPG_TRY_OR_CLEANUP(spg_index_select(block, 1, columns, &picked, error));
    }
    SPG_TRY_OR_CLEANUP(spg_slice(slab, 0, done, done + count, 1, &place, error));
    SPG_TRY_OR_CLEANUP(spg_copy_into(place, picked ? picked : block, error));
    status = require_finite_rows(place, first + done, self->options.allow_missing, error);
cleanup:
    spg_tensor_release(block);
    spg_tensor_release(columns);
    spg_tensor_release(picked);
    spg_tensor_release(place);
    return status;
}

spg_status spg_read_feature_rows(const char *path, const spg_read_features_options *options,
                                 int64_t first, int64_t count, spg_tensor **result,
                                 spg_error *error)
{
    spg_status status;
    reader self = {0};
    spg_tensor *slab = NULL;
    SPG_TRY_OR_CLEANUP(open_reader(path, options, &self, error));
    if (first < 0 || count < 0 || count > self.array.rows - first)
        SPG_TRY_OR_CLEANUP(SPG_FAIL(error, SPG_ERROR_INDEX,
                                    "%" PRId64 " rows from row %" PRId64
                                    " on are not among its %" PRId64,
                                    count, first, self.array.rows));
    SPG_TRY_OR_CLEANUP(spg_empty_matrix(self.array.dtype, count, self.array.columns, &slab, error));
    const int64_t step = spg_ceil_div(CELLS_PER_BLOCK, spg_max_i64(self.array.stored_columns, 1));
    for (int64_t done = 0; done < count; done += step) {
        SPG_TRY_OR_CLEANUP(spg_progress("reading", (double)done / (double)count, error));
        SPG_TRY_OR_CLEANUP(
            fill_block(&self, first, done, spg_min_i64(step, count - done), slab, error));
    }
    *result = spg_tensor_retain(slab);
cleanup:
    spg_tensor_release(slab);
    return close_reader(&self, status, error);
}
