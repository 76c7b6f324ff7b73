/* The cells in Arrow record batches. */
#include "io/formats/cell_reader.h"

#include "core/decimal.h"
#include "core/error.h"
#include "dense/reals.h"
#include "io/text/numbers.h"

SPG_INLINE void store(const spg_cell_reader *self, spg_cell_piece *own, int64_t column, int64_t row,
                      int64_t element, double value)
{
    const spg_cells *cells = self->cells;
    spg_name_buffer buffer;
    if (isnan(value) || !spg_record_number(&own->facts[column], value, cells->dtype, row + 1))
        spg_record_non_number(&own->facts[column],
                              isnan(value) ? spg_text_of("")
                                           : spg_text_between(buffer.text, spg_decimal_format_f64(
                                                                               buffer.text, value)),
                              row + 1);
    spg_set_real(own->block.values, cells->dtype,
                 row * cells->starts[cells->columns] + cells->starts[column] + element, value);
}

static spg_status parse_list(const spg_cell_reader *self, spg_chunk *chunk, int64_t column,
                             int64_t row, spg_cell_piece *own)
{
    const spg_arrow_type type = chunk->columns[column].type;
    const spg_arrow_cell list = spg_arrow_locate(&chunk->columns[column], chunk->first_row + row);
    const int64_t width = spg_width_of(self->cells, column);
    const spg_arrow_span span =
        list.array ? spg_arrow_span_of(type.values, list) : (spg_arrow_span){0, width};
    chunk->fault_line = row;
    if (span.length != width)
        return SPG_FAIL(&chunk->error, SPG_ERROR_INPUT,
                        "the list in column %s has %" PRId64 " numbers, but each needs %" PRId64
                        "; mend the row",
                        spg_label_column(&self->sample->table, column).text, span.length, width);
    for (int64_t i = 0; i < width; i++)
        store(self, own, column, row, i,
              list.array ? spg_arrow_real(type.elements, spg_arrow_element(list.array->children[0],
                                                                           span.first + i))
                         : NAN);
    return SPG_OK;
}

/* Strings may spell numbers, as where a table was loaded from text with no schema. */
static void parse_scalar(const spg_cell_reader *self, const spg_chunk *chunk, int64_t column,
                         int64_t row, spg_cell_piece *own)
{
    const spg_arrow_column *cells = &chunk->columns[column];
    double value;
    spg_name_buffer buffer;
    if (spg_arrow_is_number(cells->type.values)) {
        value = spg_arrow_real(cells->type.values, spg_arrow_locate(cells, chunk->first_row + row));
    } else {
        const spg_text text = spg_arrow_text(cells, chunk->first_row + row, &buffer);
        if (!spg_parse_number(text, false, &value)) {
            spg_record_non_number(&own->facts[column], text, row + 1);
            value = NAN;
        }
    }
    store(self, own, column, row, 0, value);
}

spg_status spg_parse_cell_records(void *reader, spg_chunk *chunk, void *piece)
{
    const spg_cell_reader *self = reader;
    spg_cell_piece *own = piece;
    SPG_TRY(spg_prepare_cell_piece(self, chunk->lines, own, &chunk->error));
    for (int64_t column = 0; column < self->cells->columns; column++) {
        const bool is_list = spg_arrow_is_list(self->sample->arrow->fields[column].type.values);
        for (int64_t row = 0; chunk->columns[column].array && row < chunk->lines; row++)
            if (is_list)
                SPG_TRY(parse_list(self, chunk, column, row, own));
            else
                parse_scalar(self, chunk, column, row, own);
    }
    for (; own->block.rows < chunk->lines; own->block.rows++)
        own->rows[own->block.rows].line = own->block.rows;
    return SPG_OK;
}
