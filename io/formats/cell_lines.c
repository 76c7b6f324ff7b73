/* The cells in lines of text. */
#include "io/formats/cell_reader.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"
#include "io/text/numbers.h"
#include "io/text/vectors.h"

SPG_INLINE double parse_cell(const spg_cell_reader *self, spg_text cell, int64_t line,
                             spg_column_facts *facts)
{
    const spg_dialect *dialect = &self->sample->dialect;
    double value = 0;
    const bool number = spg_parse_number(cell, dialect->delimiter != ',', &value) && !isnan(value);
    if (!number || !spg_record_number(facts, value, self->cells->dtype, line) ||
        spg_looks_grouped(cell, dialect->grouping))
        spg_record_non_number(facts, cell, line);
    return number ? value : NAN;
}

static spg_status parse_vector(const spg_cell_reader *self, const spg_row *row, int64_t column,
                               int64_t first, spg_cell_piece *own, spg_error *error)
{
    const int64_t width = spg_width_of(self->cells, column);
    const bool is_missing = spg_is_missing(row->cells[column]);
    spg_text rest = is_missing ? spg_text_of("") : row->cells[column];
    bool is_short = false;
    for (int64_t i = 0; i < width; i++) {
        const spg_text element = spg_next_element(&rest);
        is_short |= element.length == 0 && !is_missing;
        spg_set_real(own->block.values, self->cells->dtype, first + i,
                     parse_cell(self, element, row->line + 1, &own->facts[column]));
    }
    if (is_short || spg_next_element(&rest).length > 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the vector in column %s does not have %" PRId64
                        " numbers, as those above it do; mend the row",
                        spg_label_column(&self->sample->table, column).text, width);
    return SPG_OK;
}

static spg_status parse_row(const spg_cell_reader *self, const spg_row *row, spg_cell_piece *own,
                            spg_error *error)
{
    const int64_t columns = self->cells->columns, *starts = self->cells->starts;
    const int64_t first = own->block.rows * starts[columns];
    for (int64_t column = 0; column < columns; column++) {
        if (spg_width_of(self->cells, column) > 1)
            SPG_TRY(parse_vector(self, row, column, first + starts[column], own, error));
        else
            spg_set_real(own->block.values, self->cells->dtype, first + starts[column],
                         parse_cell(self, row->cells[column], row->line + 1, &own->facts[column]));
    }
    own->rows[own->block.rows++] =
        (spg_keyed_row){row->cells[spg_max_i64(self->key, 0)], row->line};
    return SPG_OK;
}

/* Records the rows of empty cells among the lines that were passed over on the way to `next`. */
static spg_status record_emptied(const spg_dialect *dialect, spg_cursor passed, const spg_row *next,
                                 spg_cell_piece *own, spg_error *error)
{
    while (!next->text.start || passed.line < next->line) {
        spg_cursor line = passed;
        spg_row row = {0};
        if (!spg_next_line(&passed).start)
            break;
        line.end = passed.at;
        SPG_TRY(spg_next_row(&line, dialect, &row, error));
        SPG_TRY(spg_reserve(&own->emptied_lines, &own->emptied_capacity, own->emptied_count + 1,
                            sizeof *own->emptied_lines, error));
        if (row.emptied_line)
            own->emptied_lines[own->emptied_count++] = row.emptied_line - 1;
    }
    return SPG_OK;
}

spg_status spg_parse_cell_lines(void *reader, spg_chunk *chunk, void *piece)
{
    const spg_cell_reader *self = reader;
    spg_cell_piece *own = piece;
    /* A row takes a byte for each column at the least, however many lines are empty. */
    const int64_t most_rows = spg_min_i64(
        chunk->lines, (chunk->cursor.end - chunk->cursor.at) / self->cells->columns + 1);
    SPG_TRY(spg_prepare_cell_piece(self, most_rows, own, &chunk->error));
    for (spg_row row = {.cells = own->cells, .capacity = self->cells->columns};;) {
        const spg_cursor before = chunk->cursor;
        const spg_status status = spg_next_full_row(&chunk->cursor, &self->sample->dialect,
                                                    row.capacity, &row, &chunk->error);
        chunk->fault_line = row.line;
        if (status == SPG_OK && row.emptied_line)
            SPG_TRY(record_emptied(&self->sample->dialect, before, &row, own, &chunk->error));
        if (status != SPG_OK || !row.text.start)
            return status;
        row.emptied_line = 0;
        SPG_TRY(parse_row(self, &row, own, &chunk->error));
    }
}
