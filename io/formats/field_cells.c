/* Parsing the cells of fields, which the threads of a scan do. */
#include "io/formats/fields.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/text/numbers.h"

spg_status spg_start_field_piece(spg_field_reader *self, int64_t most_rows, spg_field_piece *own,
                                 spg_error *error)
{
    int64_t texts = 0;
    for (int64_t i = 0; i < self->count; i++)
        texts += self->fields[i].is_text ? most_rows : 0;
    if (self->count == 0)
        return SPG_OK;
    int64_t *cells = spg_arena_take(&self->arena, most_rows, self->count * sizeof *cells + 1);
    if (!cells)
        return spg_out_of_memory(error);
    own->block = (spg_field_block){cells, (int8_t *)(cells + self->count * most_rows), most_rows};
    SPG_TRY(spg_reserve(&own->texts, &own->text_capacity, texts, sizeof *own->texts, error));
    return spg_reserve(&own->buffers, &own->buffer_capacity, self->sample->arrow ? texts : 0,
                       sizeof *own->buffers, error);
}

void spg_field_piece_release(spg_field_piece *own)
{
    spg_free(own->texts);
    spg_free(own->buffers);
}

static int64_t bits_of(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static spg_status put_time(const spg_field *field, spg_time time, int64_t place, int64_t *cell,
                           spg_field_piece *own, spg_error *error)
{
    *cell = time.ticks;
    own->block.digits[place] = (int8_t)time.digits;
    own->has_clock |= time.kind != SPG_CLOCK_DATE;
    return spg_clocks_agree(time.kind, field->model.clock.kind)
               ? SPG_OK
               : SPG_FAIL(error, SPG_ERROR_INPUT,
                          "%s stand beside %s, so their order is not known; write them alike",
                          spg_describe_clock(time.kind),
                          spg_describe_clock(field->model.clock.kind));
}

static spg_status parse_text(const spg_field_reader *self, const spg_field *field, spg_text text,
                             int64_t place, int64_t *cell, spg_field_piece *own, spg_error *error)
{
    const spg_dialect *dialect = &self->sample->dialect;
    spg_time time;
    double value;
    if (spg_looks_grouped(text, dialect->grouping))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "\"%.*s\" %s", SPG_QUOTED(text),
                        spg_grouping_doubt(dialect->grouping));
    if (field->model.role == SPG_ROLE_TIME) {
        SPG_TRY(spg_parse_time(text, self->time_format, &time, error));
        return put_time(field, time, place, cell, own, error);
    }
    if (spg_parse_number(text, dialect->delimiter != ',', &value) && isfinite(value)) {
        *cell = bits_of(value);
        return SPG_OK;
    }
    if (spg_is_missing(text))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the value is missing; fill it in, or leave the column out of --edge-features");
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "\"%.*s\" is not a finite number; mend it, or leave the column out of --edge-features",
        SPG_QUOTED(text));
}

static spg_status in_column(const spg_field_reader *self, const spg_field *field, spg_status status,
                            spg_error *error)
{
    if (status != SPG_OK)
        spg_error_prefix(error, "in column %s, ",
                         spg_label_column(&self->sample->table, field->column).text);
    return status;
}

spg_status spg_take_line_fields(const spg_field_reader *self, const spg_row *row, int64_t place,
                                spg_field_piece *own, spg_error *error)
{
    const int64_t stride = own->block.capacity;
    for (int64_t i = 0, text = place; i < self->count; i++) {
        const spg_field *field = &self->fields[i];
        if (field->is_text)
            own->texts[(text += stride) - stride] = row->cells[field->column];
        else
            SPG_TRY(in_column(self, field,
                              parse_text(self, field, row->cells[field->column], place,
                                         &own->block.cells[i * stride + place], own, error),
                              error));
    }
    return SPG_OK;
}

/* Parts may count their timestamps in different units. */
static int64_t copy_number(const spg_field *field, spg_arrow_layout layout, spg_arrow_cell cell)
{
    if (field->model.type == SPG_ID_FLOAT32 || field->model.type == SPG_ID_FLOAT64)
        return bits_of(spg_arrow_real(layout, cell));
    if (!cell.array)
        return INT64_MIN;
    if (!spg_arrow_is_time(layout))
        return layout.kind == SPG_ARROW_SIGNED ? spg_arrow_integer(layout, cell)
                                               : llround(spg_arrow_real(layout, cell));
    const spg_time time = spg_arrow_time(layout, cell);
    const int digits = field->model.clock.digits;
    return time.digits == digits
               ? time.ticks
               : (int64_t)(time.ticks * spg_power_of_ten(digits) / spg_power_of_ten(time.digits));
}

static spg_status parse_record(const spg_field_reader *self, const spg_field *field,
                               const spg_arrow_column *column, int64_t row, int64_t place,
                               int64_t *result, spg_field_piece *own, spg_error *error)
{
    const spg_arrow_layout layout = column->type.values;
    const spg_arrow_cell cell = spg_arrow_locate(column, row);
    const bool is_time = field->model.role == SPG_ROLE_TIME,
               is_plain = cell.array && (!is_time || !self->time_format);
    if (field->model.role == SPG_ROLE_COPY) {
        *result = copy_number(field, layout, cell);
        return SPG_OK;
    }
    if (is_time && cell.array && spg_arrow_is_time(layout))
        return put_time(field, spg_arrow_time(layout, cell), place, result, own, error);
    if (is_time && is_plain && layout.kind == SPG_ARROW_SIGNED)
        return put_time(field, (spg_time){spg_arrow_integer(layout, cell)}, place, result, own,
                        error);
    if (is_plain && (is_time ? layout.kind == SPG_ARROW_FLOAT : spg_arrow_is_number(layout))) {
        const double value = spg_arrow_real(layout, cell);
        *result = bits_of(value);
        if (isfinite(value))
            return is_time ? put_time(field, (spg_time){*result, SPG_BINARY_TIME}, place, result,
                                      own, error)
                           : SPG_OK;
    }
    spg_name_buffer buffer;
    return parse_text(self, field, spg_arrow_text(column, row, &buffer), place, result, own, error);
}

spg_status spg_take_record_fields(const spg_field_reader *self, const spg_arrow_column *columns,
                                  int64_t row, int64_t place, spg_field_piece *own,
                                  spg_error *error)
{
    const int64_t stride = own->block.capacity;
    for (int64_t i = 0, text = place; i < self->count; i++) {
        const spg_field *field = &self->fields[i];
        if (field->is_text) {
            own->texts[text] = spg_arrow_text(&columns[field->column], row, &own->buffers[text]);
            text += stride;
        } else {
            SPG_TRY(in_column(self, field,
                              parse_record(self, field, &columns[field->column], row, place,
                                           &own->block.cells[i * stride + place], own, error),
                              error));
        }
    }
    return SPG_OK;
}
