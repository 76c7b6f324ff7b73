#include "io/disk/stored_features.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/archive.h"
#include "io/disk/budget.h"
#include "io/formats/table_file.h"
#include "io/node_data/features.h"

static spg_status match_rows(const spg_graph *graph, const spg_read_features_options *options,
                             spg_stored_features *self, spg_names **nodes, spg_error *error)
{
    spg_table *matched;
    bool moved;
    SPG_TRY(spg_check_feature_options(options, error));
    SPG_TRY(spg_describe_features(&self->input, options, &self->array, error));
    SPG_TRY(spg_scan_for_dtype(&self->array, error));
    SPG_TRY(spg_match_row_numbers(&self->input, options, self->array.rows, graph, &matched, &moved,
                                  error));
    self->feature_rows = moved ? spg_tensor_retain(spg_table_values(matched)) : NULL;
    *nodes = spg_names_retain(spg_table_rows(matched));
    spg_table_release(matched);
    return SPG_OK;
}

spg_status spg_open_stored_features(const char *path, const spg_graph *graph,
                                    const spg_read_features_options *options,
                                    spg_stored_features *self, spg_names **nodes, spg_error *error)
{
    spg_input *input = &self->input;
    *nodes = NULL;
    if (!spg_is_regular_file(path))
        return SPG_OK;
    spg_status status = spg_open_table(path, options->text, input, error);
    if (status == SPG_OK && spg_has_npy_magic(input) && !spg_is_bundle_of_arrays(input->source) &&
        spg_source_descriptor(input->source) >= 0)
        status = match_rows(graph, options, self, nodes, error);
    if (*nodes)
        return SPG_OK;
    status = spg_input_close(input, status, error);
    *input = (spg_input){0};
    return status;
}

void spg_close_stored_features(spg_stored_features *self)
{
    if (self->input.path)
        (void)!spg_input_close(&self->input, SPG_OK, NULL);
    spg_free(self->array.picked);
    spg_tensor_release(self->feature_rows);
}

spg_status spg_gather_panel(const spg_tensor *feature_rows, spg_tensor **panel, spg_error *error)
{
    spg_tensor *gathered;
    const int64_t nodes = spg_size_of(feature_rows, 0), width = spg_size_of(*panel, 1);
    SPG_TRY(spg_empty_matrix((*panel)->dtype, nodes, width, &gathered, error));
    const size_t bytes = width * spg_dtype_size(gathered->dtype);
    const int64_t *numbers = spg_elements(feature_rows);
    const char *source = spg_elements(*panel);
    char *target = spg_elements(gathered);
#pragma omp parallel for num_threads(spg_threads_for(nodes *width))
    for (int64_t node = 0; node < nodes; node++) {
        if (numbers[node] > 0)
            memcpy(target + node * bytes, source + (numbers[node] - 1) * bytes, bytes);
        else
            memset(target + node * bytes, 0, bytes);
    }
    spg_tensor_release(*panel);
    *panel = gathered;
    return SPG_OK;
}

spg_status spg_read_stored_panel(const spg_stored_features *self, int64_t first_column,
                                 int64_t width, spg_tensor **panel, spg_error *error)
{
    spg_status status;
    spg_tensor *rows = NULL;
    spg_feature_array some = self->array;
    some.columns = width;
    if (!(some.picked = spg_alloc(width, sizeof *some.picked)))
        return spg_out_of_memory(error);
    for (int64_t i = 0; i < width; i++)
        some.picked[i] =
            self->array.picked ? self->array.picked[first_column + i] : first_column + i;
    SPG_TRY_OR_CLEANUP(spg_read_feature_slab(&some, 0, some.rows, false, &rows, error));
    if (self->feature_rows)
        status = spg_gather_panel(self->feature_rows, &rows, error);
cleanup:
    if (status == SPG_ERROR_INPUT)
        spg_error_prefix(error, "%.300s, among its columns from %" PRId64 " on: ", self->input.path,
                         first_column + 1);
    spg_free(some.picked);
    return spg_deliver(status, rows, panel);
}
