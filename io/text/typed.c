/* The first rows of a text as typed columns. */
#include "io/text/sample.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/text/numbers.h"

#include <fnmatch.h>
#include <math.h>

enum {
    USUAL_CELLS = 1 << 15,
    FEWEST_ROWS = 16 /* however wide the table */
};

/* Each run of digits is replaced by its length, so that 2024-03-9 has the shape 4-2-1. */
static bool is_date_or_time(spg_text cell)
{
    static const char *const SHAPES[] = {
        "4[-/.][12][-/.][12]", "[12][-/][12][-/][24]", "[12].[12].4", "[12]:2", "[12]:2:2",
        "[12]:2:2.?"};
    char shape[16];
    size_t length = 0;
    for (size_t i = 0; i < cell.length && length + 1 < sizeof shape && !strchr(" T", cell.start[i]);
         i++) {
        if (i > 0 && spg_is_digit(cell.start[i]) && spg_is_digit(cell.start[i - 1]))
            shape[length - 1] = (char)spg_min_i64('9', shape[length - 1] + 1);
        else
            shape[length++] = (char)(spg_is_digit(cell.start[i]) ? '1' : cell.start[i]);
    }
    shape[length] = '\0';
    for (size_t i = 0; spg_is_digit(*cell.start) && i < SPG_COUNT_OF(SHAPES); i++)
        if (fnmatch(SHAPES[i], shape, 0) == 0)
            return true;
    return false;
}

spg_value spg_type_cell(spg_text cell, bool decimal_comma)
{
    static const char *const PLACEHOLDERS[] = {"None", "-", "?", NULL};
    int64_t integer;
    double number;
    if (spg_parse_integer(cell, &integer))
        return (spg_value){SPG_VALUE_INTEGER, (double)integer, cell};
    if (spg_parse_number(cell, decimal_comma, &number) && isfinite(number))
        return (spg_value){SPG_VALUE_REAL, number, cell};
    if (spg_is_missing(cell) || spg_text_among(cell, PLACEHOLDERS) >= 0)
        return (spg_value){SPG_VALUE_MISSING, 0, cell};
    return (spg_value){is_date_or_time(cell) ? SPG_VALUE_TIME : SPG_VALUE_TEXT, 0, cell};
}

static bool next_row(spg_cursor *cursor, const spg_sample *sample, spg_row *row)
{
    return spg_next_row(cursor, &sample->dialect, row, NULL) == SPG_OK && row->text.start;
}

int64_t spg_rows_to_sample(int64_t columns)
{
    const int64_t fewest = spg_min_i64(FEWEST_ROWS, 1 + SPG_MOST_COLUMNS / spg_max_i64(1, columns));
    return spg_max_i64(fewest,
                       spg_min_i64(SPG_MOST_SAMPLED_ROWS, USUAL_CELLS / spg_max_i64(1, columns)));
}

static void count_rows(spg_sample *sample, bool is_whole)
{
    spg_columns *table = &sample->table;
    const int64_t most = spg_rows_to_sample(table->count);
    spg_cursor cursor = sample->data;
    spg_row row = {0};
    while (table->rows < most && next_row(&cursor, sample, &row))
        table->rows++;
    table->is_whole = is_whole && !next_row(&cursor, sample, &row);
}

spg_status spg_type_sample(spg_sample *sample, bool is_whole, spg_error *error)
{
    spg_columns *table = &sample->table;
    *table = (spg_columns){.count = sample->columns, .headings = sample->header};
    count_rows(sample, is_whole);
    spg_row row = {.cells = spg_alloc(table->count, sizeof *row.cells), .capacity = table->count};
    table->values = spg_alloc(table->count * table->rows, sizeof *table->values);
    const bool has_room = row.cells && table->values;
    spg_cursor cursor = sample->data;
    for (int64_t i = 0; has_room && i < table->rows && next_row(&cursor, sample, &row); i++)
        for (int64_t column = 0; column < table->count; column++)
            table->values[column * table->rows + i] =
                spg_type_cell(spg_cell(&row, column), sample->dialect.delimiter != ',');
    spg_free(row.cells);
    return has_room ? spg_profile_columns(table, error) : spg_out_of_memory(error);
}
