/* Rows of empty cells, in a table whose rows go by position. */
#include "io/node_data/features.h"

#include "core/error.h"
#include "core/memory.h"

/* Merges the rows with the gaps, by line. */
static spg_status insert_gaps(spg_feature_file *file, const int64_t *gaps, int64_t count,
                              spg_error *error)
{
    spg_tensor *filled;
    const int64_t rows = spg_size_of(file->values, 0), columns = spg_size_of(file->values, 1);
    SPG_TRY(spg_empty_matrix(file->values->dtype, rows + count, columns, &filled, error));
    const size_t bytes = columns * spg_dtype_size(filled->dtype);
    const char *source = spg_elements(file->values);
    char *target = spg_elements(filled);
    for (int64_t row = 0, gap = 0; row < rows || gap < count; target += bytes) {
        if (gap == count || (row < rows && file->lines[row] < gaps[gap])) {
            memcpy(target, source + row++ * bytes, bytes);
        } else {
            memset(target, 0xFF, bytes); /* NaN */
            gap++;
        }
    }
    spg_tensor_release(file->values);
    file->values = filled;
    spg_free(file->lines);
    file->lines = NULL;
    return SPG_OK;
}

spg_status spg_restore_empty_rows(spg_feature_file *file, const int64_t *lines, int64_t count,
                                  spg_error *error)
{
    /* Spreadsheets leave such rows around a table, so those count only if the nodes need them. */
    const int64_t rows = spg_size_of(file->values, 0);
    const bool needs_all = file->options.allow_missing && rows + count == file->graph->nodes->count;
    for (; !needs_all && count > 0 && lines[0] < file->lines[0]; count--)
        lines++;
    while (!needs_all && count > 0 && lines[count - 1] > file->lines[rows - 1])
        count--;
    if (count == 0)
        return SPG_OK;
    if (!file->options.allow_missing)
        return SPG_FAIL_AT(file->input, lines[0], error,
                           "all of this row's values are missing; impute them first, or delete the "
                           "line if it is no node's");
    return insert_gaps(file, lines, count, error);
}
