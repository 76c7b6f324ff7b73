/* Writing a table as a JSON array. */
#include "io/formats/write.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"
#include "io/formats/table.h"

#include <math.h>

typedef struct listing {
    const spg_table *table;
    spg_buffer keys; /* each column's, formatted to stand before its value */
    int64_t *key_ends;
} listing;

static void put_heading(const listing *self, int64_t column, spg_buffer *buffer)
{
    spg_put_text(buffer, spg_text_between(self->keys.bytes + self->key_ends[column],
                                          self->keys.bytes + self->key_ends[column + 1]));
}

/* An object for each row. JSON has no NaN or infinity, so those become null. */
static void format_rows(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *self = subject;
    const spg_tensor *values = self->table->values;
    const void *elements = spg_elements(values);
    const spg_dtype dtype = values->dtype;
    const int64_t keys = spg_count_keys(self->table);
    for (int64_t row = begin; row < end; row++) {
        spg_put_text(buffer, spg_text_of(row == 0 ? "\n{" : ",\n{"));
        for (int64_t key = 0; key < keys; key++) {
            put_heading(self, key, buffer);
            spg_put_key(buffer, self->table, row, key, SPG_STYLE_JSON);
        }
        for (int64_t column = 0; column < self->table->columns->count; column++) {
            const int64_t position = spg_cell_position(values, row, column);
            put_heading(self, keys + column, buffer);
            if (spg_has_column(self->table->category_columns, column))
                spg_put_category(buffer, self->table, row, column, SPG_STYLE_JSON);
            else if (dtype == SPG_INT64 || isfinite(spg_real_at(elements, dtype, position)))
                spg_put_number(buffer, elements, dtype, position);
            else
                spg_put_text(buffer, spg_text_of("null"));
        }
        spg_put_char(buffer, '}');
    }
}

static spg_status format_keys(listing *self, spg_error *error)
{
    const int64_t keys = spg_count_keys(self->table), count = keys + self->table->columns->count;
    self->key_ends = spg_alloc_zeroed(count + 1, sizeof *self->key_ends);
    if (!self->key_ends)
        return spg_out_of_memory(error);
    for (int64_t column = 0; column < count; column++) {
        spg_put_text(&self->keys, spg_text_of(column > 0 ? ", " : ""));
        if (column < keys)
            spg_put_key(&self->keys, self->table, -1, column, SPG_STYLE_JSON);
        else
            spg_put_name(&self->keys, self->table->columns, column - keys, SPG_STYLE_JSON);
        spg_put_text(&self->keys, spg_text_of(": "));
        self->key_ends[column + 1] = self->keys.length;
    }
    return self->keys.failed ? spg_out_of_memory(error) : SPG_OK;
}

spg_status spg_write_json(spg_writer *writer, const spg_table *table, spg_error *error)
{
    if (spg_names_first_repeat(table->columns) >= 0 ||
        spg_names_find(table->columns, spg_table_key(table)) >= 0)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "two columns have one name, which JSON's objects cannot hold; write .tsv or .csv");
    spg_status status;
    listing self = {.table = table};
    SPG_TRY_OR_CLEANUP(format_keys(&self, error));
    SPG_TRY_OR_CLEANUP(spg_output_print(&writer->file, error, "["));
    SPG_TRY_OR_CLEANUP(spg_write_items(&writer->file, table->rows->count, 2 + table->columns->count,
                                       format_rows, &self, error));
    status = spg_output_print(&writer->file, error, "\n]\n");
cleanup:
    spg_free(self.keys.bytes);
    spg_free(self.key_ends);
    return status;
}
