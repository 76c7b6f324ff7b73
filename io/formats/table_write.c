/* Writing a table. */
#include "io/formats/write.h"
#include "io/table.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"

#include <math.h>

typedef enum table_format {
    DELIMITED,
    JSON,
    MATRIX
} table_format;

typedef struct listing {
    const spg_table *table;
    spg_tensor *values; /* in a printable dtype */
    spg_name_style style;
    spg_buffer keys; /* for JSON: each column's, ready to stand before its value */
    int64_t *key_ends;
} listing;

static spg_status choose_format(const char *path, table_format *format, spg_error *error)
{
    static const struct {
        const char *extension;
        table_format format;
    } FORMATS[] = {{".tsv", DELIMITED}, {".txt", DELIMITED}, {".csv", DELIMITED},
                   {".json", JSON},     {".npy", MATRIX},    {".mtx", MATRIX}};
    for (size_t i = 0; i < SPG_COUNT_OF(FORMATS); i++) {
        *format = FORMATS[i].format;
        if (spg_has_extension(path, FORMATS[i].extension))
            return SPG_OK;
    }
    *format = DELIMITED;
    if (spg_is_stream(path))
        return SPG_OK;
    return SPG_FAIL(
        error, SPG_ERROR_ARGUMENT,
        "%.400s: the extension picks the format, and must be .tsv, .csv, .json, .npy or .mtx",
        path);
}

static int64_t position_of(const spg_tensor *values, int64_t row, int64_t column)
{
    return row * spg_stride_of(values, 0) +
           (values->geometry.dims == 2 ? column * spg_stride_of(values, 1) : 0);
}

/* The first column's position among the table's categories; negative for none. */
static int64_t category_at(const listing *self, int64_t row)
{
    const void *elements = spg_elements(self->values);
    const int64_t position = position_of(self->values, row, 0);
    return self->values->dtype == SPG_INT64
               ? ((const int64_t *)elements)[position]
               : (int64_t)fmax(-1, spg_real_at(elements, self->values->dtype, position));
}

static void put_category(const listing *self, int64_t row, spg_name_style style, spg_buffer *buffer)
{
    const int64_t category = category_at(self, row);
    if (category >= 0 && category < self->table->categories->count)
        spg_put_name(buffer, self->table->categories, category, style);
    else if (style == SPG_STYLE_JSON)
        spg_put_text(buffer, spg_text_of("null"));
}

/* Item 0 is the header. */
static void format_delimited(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *self = subject;
    const char delimiter = self->style == SPG_STYLE_TSV ? '\t' : ',';
    const void *elements = spg_elements(self->values);
    for (int64_t row = begin - 1; row < end - 1; row++) {
        if (row < 0)
            spg_put_quoted(buffer, spg_text_of(spg_table_key(self->table)), self->style);
        else
            spg_put_name(buffer, self->table->rows, row, self->style);
        for (int64_t column = 0; column < self->table->columns->count; column++) {
            spg_put_char(buffer, delimiter);
            if (row < 0)
                spg_put_name(buffer, self->table->columns, column, self->style);
            else if (column == 0 && self->table->categories)
                put_category(self, row, self->style, buffer);
            else
                spg_put_number(buffer, elements, self->values->dtype,
                               position_of(self->values, row, column));
        }
        spg_put_char(buffer, '\n');
    }
}

/* An object for each row. JSON has no NaN or infinity, so those become null. */
static void format_json(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *self = subject;
    const void *elements = spg_elements(self->values);
    const spg_dtype dtype = self->values->dtype;
    for (int64_t row = begin; row < end; row++) {
        spg_put_text(buffer, spg_text_of(row == 0 ? "\n{" : ",\n{"));
        spg_put_text(buffer, (spg_text){self->keys.bytes, self->key_ends[0]});
        spg_put_name(buffer, self->table->rows, row, SPG_STYLE_JSON);
        for (int64_t column = 0; column < self->table->columns->count; column++) {
            const int64_t position = position_of(self->values, row, column);
            spg_put_text(buffer, spg_text_between(self->keys.bytes + self->key_ends[column],
                                                  self->keys.bytes + self->key_ends[column + 1]));
            if (column == 0 && self->table->categories)
                put_category(self, row, SPG_STYLE_JSON, buffer);
            else if (dtype == SPG_INT64 || isfinite(spg_real_at(elements, dtype, position)))
                spg_put_number(buffer, elements, dtype, position);
            else
                spg_put_text(buffer, spg_text_of("null"));
        }
        spg_put_char(buffer, '}');
    }
}

static spg_status write_json(spg_output *output, listing *self, spg_error *error)
{
    const spg_names *columns = self->table->columns;
    if (spg_names_first_repeat(columns) >= 0 ||
        spg_names_find(columns, spg_table_key(self->table)) >= 0)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "two columns have one name, which JSON's objects cannot hold; write .tsv or .csv");
    self->key_ends = spg_alloc_zeroed(columns->count + 1, sizeof *self->key_ends);
    if (!self->key_ends)
        return spg_out_of_memory(error);
    spg_put_quoted(&self->keys, spg_text_of(spg_table_key(self->table)), SPG_STYLE_JSON);
    spg_put_text(&self->keys, spg_text_of(": "));
    self->key_ends[0] = self->keys.length;
    for (int64_t column = 0; column < columns->count; column++) {
        spg_put_text(&self->keys, spg_text_of(", "));
        spg_put_name(&self->keys, columns, column, SPG_STYLE_JSON);
        spg_put_text(&self->keys, spg_text_of(": "));
        self->key_ends[column + 1] = self->keys.length;
    }
    if (self->keys.failed)
        return spg_out_of_memory(error);
    SPG_TRY(spg_output_print(output, error, "["));
    SPG_TRY(spg_write_items(output, self->table->rows->count, 2 + columns->count, format_json, self,
                            error));
    return spg_output_print(output, error, "\n]\n");
}

static spg_status write_text(spg_output *output, const spg_table *table, table_format format,
                             spg_name_style style, spg_error *error)
{
    listing self = {.table = table, .style = style};
    SPG_TRY(spg_to_dtype(table->values, spg_printable_dtype(table->values->dtype), &self.values,
                         error));
    const spg_status status =
        format == JSON ? write_json(output, &self, error)
                       : spg_write_items(output, 1 + table->rows->count, 1 + table->columns->count,
                                         format_delimited, &self, error);
    spg_tensor_release(self.values);
    spg_free(self.keys.bytes);
    spg_free(self.key_ends);
    return status;
}

spg_status spg_write_table(const char *path, const spg_table *table,
                           const spg_write_options *options, spg_error *error)
{
    spg_status status;
    table_format format;
    spg_write_options rules;
    SPG_TRY(choose_format(path, &format, error));
    SPG_TRY(spg_write_options_read(options, &rules, error));
    rules.rows = table->rows;
    if (format == MATRIX && table->categories) {
        spg_name_buffer buffer;
        spg_note("the format holds no text, so each %.40s is its position, from 0",
                 spg_names_at(table->columns, 0, &buffer));
    }
    if (format == MATRIX)
        return spg_write_tensor(path, table->values, &rules, error);
    spg_output output;
    SPG_TRY_OR_CLEANUP(spg_output_open(path, &output, error));
    SPG_TRY_OR_CLEANUP(write_text(&output, table, format, spg_style_for(path, &rules), error));
    status = spg_output_commit(&output, error);
cleanup:
    spg_output_close(&output);
    return status;
}

spg_status spg_check_table_path(const char *path, spg_error *error)
{
    table_format format;
    SPG_TRY(choose_format(path, &format, error));
    return spg_check_path(path, error);
}
