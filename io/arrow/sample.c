/* The first rows of a columnar table, as the rules for columns take them. */
#include "io/arrow/table.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/bytes/encoding.h"

/* Strings are typed by what they spell, as cells of text are. A list stands for no value. */
static spg_value type_cell(const spg_arrow_column *column, int64_t row, spg_text text)
{
    const spg_arrow_layout layout = column->type.values;
    if (text.length == 0 || spg_arrow_is_string(layout))
        return spg_type_cell(text, false);
    if (layout.kind == SPG_ARROW_BOOL || layout.kind == SPG_ARROW_UUID)
        return (spg_value){SPG_VALUE_TEXT, 0, text};
    if (!spg_arrow_is_number(layout))
        return (spg_value){SPG_VALUE_TIME, 0, text};
    const double number = spg_arrow_real(layout, spg_arrow_locate(column, row));
    const bool is_real = layout.kind == SPG_ARROW_FLOAT || number != floor(number);
    return (spg_value){is_real ? SPG_VALUE_REAL : SPG_VALUE_INTEGER, number, text};
}

static spg_status take_cell(spg_arrow_table *table, int64_t column, int64_t row, spg_value *value,
                            spg_error *error)
{
    spg_name_buffer buffer;
    const spg_arrow_column *cells = &table->columns[column];
    if (!cells->array) {
        *value = (spg_value){SPG_VALUE_MISSING, 0, spg_text_of("")};
        return SPG_OK;
    }
    const spg_arrow_cell cell = spg_arrow_locate(cells, row);
    if (spg_arrow_is_list(cells->type.values) && cell.array && table->fields[column].width == 1)
        table->fields[column].width =
            spg_max_i64(1, spg_arrow_span_of(cells->type.values, cell).length);
    const spg_text text = spg_arrow_text(cells, row, &buffer);
    char *copy = spg_arena_take(&table->texts, (int64_t)text.length + 1, 1);
    if (!copy)
        return spg_out_of_memory(error);
    memcpy(copy, text.start, text.length);
    copy[text.length] = '\0';
    *value = type_cell(cells, row, (spg_text){copy, text.length});
    return SPG_OK;
}

static spg_status take_values(spg_arrow_table *table, spg_columns *sample, spg_error *error)
{
    const int64_t most = spg_rows_to_sample(table->count);
    if (!(sample->values = spg_alloc(table->count * most, sizeof *sample->values)))
        return spg_out_of_memory(error);
    spg_start_arrow_pass(table, most + 1);
    do {
        SPG_TRY(spg_next_arrow_batch(table, error));
        for (int64_t row = 0; row < table->batch.length && sample->rows < most;
             row++, sample->rows++)
            for (int64_t column = 0; column < table->count; column++)
                SPG_TRY(take_cell(table, column, row, &sample->values[column * most + sample->rows],
                                  error));
    } while (table->batch.length > 0 && table->rows_before + table->batch.length <= most);
    sample->is_whole = table->batch.length == 0;
    for (int64_t column = 1; column < table->count; column++)
        memmove(sample->values + column * sample->rows, sample->values + column * most,
                sample->rows * sizeof *sample->values);
    return SPG_OK;
}

/* Older writers store strings as binary, but so are hashes and images. */
static void set_aside_raw_bytes(spg_arrow_field *field, spg_value *values, int64_t rows)
{
    spg_utf8_checker checker = {0};
    bool is_text = true;
    for (int64_t row = 0; is_text && field->type.values.id_type == SPG_ID_BINARY && row < rows;
         row++)
        is_text = spg_require_utf8(&checker, values[row].text, NULL) == SPG_OK;
    spg_utf8_checker_close(&checker);
    for (int64_t row = 0; !is_text && row < rows; row++)
        values[row] = (spg_value){SPG_VALUE_MISSING, 0, spg_text_of("")};
    if (!is_text)
        field->type = (spg_arrow_type){.noun = "raw bytes"};
}

/* Such a sample has one row of cells, for the rules that look at a table's first. */
static spg_status copy_first_row(spg_sample *sample, spg_error *error)
{
    const int64_t count = sample->columns;
    sample->rows = sample->all_rows = spg_alloc(1, sizeof *sample->rows);
    sample->all_cells = spg_alloc(count, sizeof *sample->all_cells);
    if (!sample->all_rows || !sample->all_cells)
        return spg_out_of_memory(error);
    sample->row_count = sample->table.rows > 0;
    for (int64_t column = 0; sample->row_count > 0 && column < count; column++)
        sample->all_cells[column] = spg_values_of(&sample->table, column)->text;
    *sample->rows = (spg_row){sample->all_cells, count, count, count, 1, spg_text_of("")};
    return SPG_OK;
}

spg_status spg_sample_arrow(spg_input *input, spg_table_kind kind, spg_sample *sample,
                            spg_error *error)
{
    SPG_TRY(spg_open_arrow_table(input, kind != SPG_TABLE_OF_EDGES, &sample->arrow, error));
    spg_arrow_table *table = sample->arrow;
    sample->dialect = (spg_dialect){.delimiter = ',', .comment = ""};
    sample->columns = table->count;
    if (!(sample->header = spg_alloc(table->count, sizeof *sample->header)))
        return spg_out_of_memory(error);
    memcpy(sample->header, table->headings, table->count * sizeof *sample->header);
    sample->table = (spg_columns){.count = table->count, .headings = sample->header};
    for (spg_arrow_field *field = table->fields; field < table->fields + table->count; field++)
        field->is_used = spg_arrow_is_list(field->type.values)
                             ? kind == SPG_TABLE_OF_FEATURES
                             : field->type.values.kind != SPG_ARROW_UNSUPPORTED;
    SPG_TRY(take_values(table, &sample->table, error));
    for (int64_t column = 0; column < table->count; column++) {
        table->fields[column].is_used = false;
        set_aside_raw_bytes(&table->fields[column],
                            sample->table.values + column * sample->table.rows, sample->table.rows);
    }
    SPG_TRY(copy_first_row(sample, error));
    return spg_profile_columns(&sample->table, error);
}
