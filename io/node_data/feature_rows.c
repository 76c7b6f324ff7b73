/* Reading some rows of a .npy file of features. */
#include "io/node_data/feature_array.h"
#include "io/node_data/features.h"

#include "core/error.h"
#include "core/memory.h"

#include <spargo/parts.h>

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
    SPG_TRY_OR_CLEANUP(spg_match_row_numbers(&self.input, &self.options, self.array.rows, graph,
                                             &matched, &moved, error));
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

spg_status spg_read_feature_rows(const char *path, const spg_read_features_options *options,
                                 int64_t first, int64_t count, spg_tensor **result,
                                 spg_error *error)
{
    spg_status status;
    reader self = {0};
    SPG_TRY_OR_CLEANUP(open_reader(path, options, &self, error));
    if (first < 0 || count < 0 || count > self.array.rows - first)
        SPG_TRY_OR_CLEANUP(SPG_FAIL(error, SPG_ERROR_INDEX,
                                    "%" PRId64 " rows from row %" PRId64
                                    " on are not among its %" PRId64,
                                    count, first, self.array.rows));
    SPG_TRY_OR_CLEANUP(spg_scan_for_dtype(&self.array, error));
    status =
        spg_read_feature_slab(&self.array, first, count, self.options.allow_missing, result, error);
cleanup:
    return close_reader(&self, status, error);
}
