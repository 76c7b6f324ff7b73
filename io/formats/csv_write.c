/* Writing a table as CSV or TSV. */
#include "io/formats/write.h"

#include "dense/reals.h"
#include "io/formats/table.h"

#include <math.h>

typedef struct listing {
    const spg_table *table;
    spg_name_style style;
} listing;

void spg_put_category(spg_buffer *buffer, const spg_table *table, int64_t row, int64_t column,
                      spg_name_style style)
{
    const void *elements = spg_elements(table->values);
    const spg_dtype dtype = table->values->dtype;
    const int64_t position = spg_cell_position(table->values, row, column);
    const int64_t category = dtype == SPG_INT64
                                 ? ((const int64_t *)elements)[position]
                                 : (int64_t)fmax(-1, spg_real_at(elements, dtype, position));
    if (category >= 0 && category < table->categories->count)
        spg_put_name(buffer, table->categories, category, style);
    else if (style == SPG_STYLE_JSON)
        spg_put_text(buffer, spg_text_of("null"));
}

void spg_put_key(spg_buffer *buffer, const spg_table *table, int64_t row, int64_t key,
                 spg_name_style style)
{
    if (!table->lead && row >= 0) {
        spg_put_name(buffer, table->rows, row, style);
        return;
    }
    spg_name_buffer digits;
    bool is_text;
    const spg_text text = spg_key_text(table, row, key, &digits, &is_text);
    if (is_text && text.length > 0)
        spg_put_quoted(buffer, text, style);
    else if (style == SPG_STYLE_JSON && (text.length == 0 || spg_text_ends_with(text, "inf")))
        spg_put_text(buffer, spg_text_of(row < 0 ? "\"\"" : "null"));
    else
        spg_put_text(buffer, text);
}

/* Item 0 is the header. */
static void format_rows(const void *subject, int64_t begin, int64_t end, spg_buffer *buffer)
{
    const listing *self = subject;
    const char delimiter = self->style == SPG_STYLE_TSV ? '\t' : ',';
    const spg_tensor *values = self->table->values;
    const void *elements = spg_elements(values);
    for (int64_t row = begin - 1; row < end - 1; row++) {
        for (int64_t key = 0; key < spg_count_keys(self->table); key++) {
            if (key > 0)
                spg_put_char(buffer, delimiter);
            spg_put_key(buffer, self->table, row, key, self->style);
        }
        for (int64_t column = 0; column < self->table->columns->count; column++) {
            spg_put_char(buffer, delimiter);
            if (row < 0)
                spg_put_name(buffer, self->table->columns, column, self->style);
            else if (spg_has_column(self->table->category_columns, column))
                spg_put_category(buffer, self->table, row, column, self->style);
            else
                spg_put_number(buffer, elements, values->dtype,
                               spg_cell_position(values, row, column));
        }
        spg_put_char(buffer, '\n');
    }
}

spg_status spg_write_csv(spg_writer *writer, const spg_table *table, spg_error *error)
{
    const listing self = {table, spg_style_of(writer)};
    return spg_write_items(&writer->file, 1 + table->rows->count, 1 + table->columns->count,
                           format_rows, &self, error);
}
