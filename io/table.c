#include "io/table.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/access.h"
#include "formats/backend.h"

#include <stdio.h>

static spg_status name_columns_by_number(int64_t count, spg_names **names, spg_error *error)
{
    spg_status status;
    spg_dictionary texts = {0};
    for (int64_t column = 0; column < count; column++) {
        spg_name_buffer name;
        snprintf(name.text, sizeof name.text, "x%" PRId64, column);
        SPG_TRY_OR_CLEANUP(spg_dictionary_append(&texts, spg_text_of(name.text), error));
    }
    status = spg_names_adopt_texts(&texts, names, error);
cleanup:
    spg_dictionary_clear(&texts);
    return status;
}

spg_status spg_table_create(const spg_tensor *values, const spg_names *rows,
                            const spg_names *columns, spg_table **result, spg_error *error)
{
    const int dims = values->geometry.dims;
    SPG_TRY(spg_require_readable(values, error));
    if (dims < 1 || dims > 2 || spg_dtype_is_complex(values->dtype))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a table holds a real matrix or vector, not %s with %d dims",
                        spg_dtype_name(values->dtype), dims);
    if ((rows && rows->count != spg_size_of(values, 0)) ||
        (columns && columns->count != spg_columns_of(values)))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the names do not match the table's %" PRId64 " rows and %" PRId64
                        " columns",
                        spg_size_of(values, 0), spg_columns_of(values));
    spg_table *table = spg_alloc(1, sizeof *table);
    if (!table)
        return spg_out_of_memory(error);
    *table =
        (spg_table){spg_tensor_retain(values), spg_names_retain(rows), spg_names_retain(columns)};
    spg_status status =
        rows ? SPG_OK : spg_names_range(0, spg_size_of(values, 0), &table->rows, error);
    if (status == SPG_OK && !columns)
        status = name_columns_by_number(spg_columns_of(values), &table->columns, error);
    if (status == SPG_OK)
        *result = table;
    else
        spg_table_release(table);
    return status;
}

void spg_table_release(spg_table *table)
{
    if (!table)
        return;
    spg_tensor_release(table->values);
    spg_names_release(table->rows);
    spg_names_release(table->columns);
    spg_free(table);
}

const spg_tensor *spg_table_values(const spg_table *table)
{
    return table->values;
}

const spg_names *spg_table_rows(const spg_table *table)
{
    return table->rows;
}

const spg_names *spg_table_columns(const spg_table *table)
{
    return table->columns;
}

spg_status spg_table_select(const spg_table *table, const spg_tensor *positions, spg_table **result,
                            spg_error *error)
{
    spg_status status;
    spg_tensor *values = NULL, *wide = NULL;
    spg_names *rows = NULL;
    SPG_TRY_OR_CLEANUP(spg_index_select(table->values, 0, positions, &values, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, spg_tensor_numel(positions), &wide, error));
    SPG_TRY_OR_CLEANUP(spg_copy_into(wide, positions, error));
    SPG_TRY_OR_CLEANUP(
        spg_names_pick(table->rows, spg_elements(wide), spg_tensor_numel(wide), &rows, error));
    status = spg_table_create(values, rows, table->columns, result, error);
cleanup:
    spg_tensor_release(values);
    spg_tensor_release(wide);
    spg_names_release(rows);
    return status;
}

char *spg_node_list_path(const char *path)
{
    const size_t size = strlen(path) + sizeof SPG_NODE_LIST_SUFFIX;
    char *joined = spg_alloc(1, size);
    if (joined)
        snprintf(joined, size, "%s%s", path, SPG_NODE_LIST_SUFFIX);
    return joined;
}
