#include "io/formats/table.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/access.h"
#include "formats/backend/backend.h"
#include "io/text/numbers.h"
#include "io/text/times.h"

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
    *table = (spg_table){.values = spg_tensor_retain(values),
                         .rows = spg_names_retain(rows),
                         .columns = spg_names_retain(columns),
                         .key = {"node"}};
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

/* Other values and rows, under the headings of `model`. */
static spg_status create_like(const spg_table *model, const spg_tensor *values,
                              const spg_names *rows, spg_table **result, spg_error *error)
{
    SPG_TRY(spg_table_create(values, rows, model->columns, result, error));
    (*result)->categories = spg_names_retain(model->categories);
    (*result)->category_columns = model->category_columns;
    (*result)->whole_columns = model->whole_columns;
    (*result)->key = model->key;
    return SPG_OK;
}

static spg_status check_positions(const spg_tensor *values, int64_t count, spg_error *error)
{
    spg_status status;
    spg_tensor *first = NULL, *column = NULL;
    if (spg_columns_of(values) == 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the table has no column to hold categories");
    if (values->geometry.dims == 2)
        SPG_TRY(spg_select(values, 1, 0, &first, error));
    SPG_TRY_OR_CLEANUP(
        spg_pack_on(SPG_DEVICE_CPU, first ? first : values, SPG_FLOAT64, &column, error));
    const double *positions = spg_elements(column);
    for (int64_t row = 0; status == SPG_OK && row < spg_tensor_numel(column); row++)
        if (!(positions[row] < (double)count) || positions[row] != floor(positions[row]))
            status =
                SPG_FAIL(error, SPG_ERROR_INDEX, "%g is no position among %" PRId64 " categories",
                         positions[row], count);
cleanup:
    spg_tensor_release(first);
    spg_tensor_release(column);
    return status;
}

spg_status spg_table_with_categories(const spg_table *table, const spg_names *categories,
                                     spg_table **result, spg_error *error)
{
    SPG_TRY(check_positions(table->values, categories->count, error));
    SPG_TRY(create_like(table, table->values, table->rows, result, error));
    spg_names_release((*result)->categories);
    (*result)->categories = spg_names_retain(categories);
    (*result)->category_columns = 1;
    return SPG_OK;
}

spg_status spg_table_with_key(const spg_table *table, const char *heading, spg_table **result,
                              spg_error *error)
{
    const size_t size = strlen(heading) + 1;
    if (size > sizeof table->key.text)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a key's heading has at most %zu bytes",
                        sizeof table->key.text - 1);
    SPG_TRY(create_like(table, table->values, table->rows, result, error));
    memcpy((*result)->key.text, heading, size);
    return SPG_OK;
}

void spg_table_release(spg_table *table)
{
    if (!table)
        return;
    spg_tensor_release(table->values);
    spg_names_release(table->rows);
    spg_names_release(table->columns);
    spg_names_release(table->categories);
    spg_frame_release(table->lead);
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

const spg_names *spg_table_categories(const spg_table *table)
{
    return table->categories;
}

const char *spg_table_key(const spg_table *table)
{
    return table->key.text;
}

spg_status spg_table_select(const spg_table *table, const spg_tensor *positions, spg_table **result,
                            spg_error *error)
{
    spg_status status;
    spg_tensor *values = NULL, *wide = NULL;
    spg_names *rows = NULL;
    spg_frame *lead = spg_frame_retain(table->lead);
    SPG_TRY_OR_CLEANUP(spg_index_select(table->values, 0, positions, &values, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, spg_tensor_numel(positions), &wide, error));
    SPG_TRY_OR_CLEANUP(spg_copy_into(wide, positions, error));
    SPG_TRY_OR_CLEANUP(
        spg_names_pick(table->rows, spg_elements(wide), spg_tensor_numel(wide), &rows, error));
    if (lead)
        SPG_TRY_OR_CLEANUP(spg_frame_copy(&lead, wide, error));
    SPG_TRY_OR_CLEANUP(create_like(table, values, rows, result, error));
    (*result)->lead = spg_frame_retain(lead);
cleanup:
    spg_frame_release(lead);
    spg_tensor_release(values);
    spg_tensor_release(wide);
    spg_names_release(rows);
    return status;
}

static spg_text format_real(double value, bool is_single, spg_name_buffer *buffer)
{
    if (fabs(value) < 0x1p53 && value == floor(value))
        return spg_format_whole((int64_t)value, buffer);
    char *end = isnan(value) ? buffer->text
                : is_single  ? spg_decimal_format_f32(buffer->text, (float)value)
                             : spg_decimal_format_f64(buffer->text, value);
    *end = '\0';
    return spg_text_between(buffer->text, end);
}

spg_text spg_key_text(const spg_table *table, int64_t row, int64_t key, spg_name_buffer *buffer,
                      bool *is_text)
{
    const spg_column *column = table->lead ? &table->lead->columns[key] : NULL;
    if (is_text)
        *is_text = row < 0 || !column || column->names || column->clock.kind != SPG_CLOCK_NUMBER;
    if (!column)
        return row < 0 ? spg_text_of(table->key.text) : spg_names_text(table->rows, row, buffer);
    if (row < 0)
        return spg_text_of(column->heading);
    if (column->values->dtype == SPG_FLOAT64)
        return format_real(((const double *)spg_elements(column->values))[row],
                           column->type == SPG_ID_FLOAT32, buffer);
    const int64_t value = ((const int64_t *)spg_elements(column->values))[row];
    if (value == INT64_MIN || (column->names && value < 0))
        return spg_text_of("");
    if (column->names)
        return spg_names_text(column->names, value, buffer);
    return column->clock.kind == SPG_CLOCK_NUMBER && column->clock.digits == 0
               ? spg_format_whole(value, buffer)
               : spg_format_time(value, &column->clock, buffer);
}
