#include "io/arrow/column.h"

#include "core/decimal.h"
#include "core/half.h"

#include <stdio.h>

enum {
    LONGEST_INLINE_VIEW = 12
};

static const char *value_at(spg_arrow_layout layout, spg_arrow_cell cell)
{
    return (const char *)cell.array->buffers[1] + cell.index * layout.width;
}

static double float_at(spg_arrow_layout layout, spg_arrow_cell cell)
{
    double wide;
    float single;
    if (layout.width == sizeof wide) {
        memcpy(&wide, value_at(layout, cell), sizeof wide);
        return wide;
    }
    if (layout.width == sizeof single) {
        memcpy(&single, value_at(layout, cell), sizeof single);
        return single;
    }
    return spg_float16_widen((uint16_t)spg_arrow_integer(layout, cell));
}

/* A decimal's integer is low + high · 2^128. */
static spg_whole unscaled_decimal(spg_arrow_layout layout, spg_arrow_cell cell, long double *high)
{
    spg_whole halves[2] = {0};
    if (layout.width <= 8)
        halves[0] = spg_arrow_integer(layout, cell);
    else
        memcpy(halves, value_at(layout, cell), layout.width);
    *high = layout.width > 16 ? (long double)halves[1] + (halves[0] < 0) : 0;
    return halves[0];
}

/* One division of two exact doubles rounds as reading the decimal's text does. */
static double decimal_at(spg_arrow_layout layout, spg_arrow_cell cell)
{
    long double high;
    const long double low = (long double)unscaled_decimal(layout, cell, &high);
    if (high == 0 && fabsl(low) <= 0x1p53L && layout.scale >= 0 && layout.scale <= 22)
        return (double)low / pow(10, layout.scale);
    return (double)((low + ldexpl(high, 128)) / powl(10, layout.scale));
}

double spg_arrow_real(spg_arrow_layout layout, spg_arrow_cell cell)
{
    if (!cell.array)
        return NAN;
    switch (layout.kind) {
    case SPG_ARROW_FLOAT:
        return float_at(layout, cell);
    case SPG_ARROW_BOOL:
        return spg_arrow_bit(cell.array->buffers[1], cell.index);
    case SPG_ARROW_DECIMAL:
        return decimal_at(layout, cell);
    case SPG_ARROW_UNSIGNED:
        return (double)(uint64_t)spg_arrow_integer(layout, cell);
    default:
        return (double)spg_arrow_integer(layout, cell);
    }
}

spg_arrow_span spg_arrow_span_of(spg_arrow_layout layout, spg_arrow_cell cell)
{
    if (layout.kind == SPG_ARROW_FIXED_LIST)
        return (spg_arrow_span){cell.index * layout.width, layout.width};
    const int64_t first = spg_arrow_integer(layout, cell);
    cell.index++;
    return (spg_arrow_span){first, spg_arrow_integer(layout, cell) - first};
}

static spg_text string_at(spg_arrow_layout layout, spg_arrow_cell cell)
{
    const spg_arrow_span span = spg_arrow_span_of(layout, cell);
    return span.length > 0
               ? (spg_text){(const char *)cell.array->buffers[2] + span.first, (size_t)span.length}
               : spg_text_of("");
}

/* A view is a length, and then the string itself or else its prefix, its buffer and its offset. */
static spg_text view_at(spg_arrow_layout layout, spg_arrow_cell cell)
{
    int32_t view[4];
    const char *at = value_at(layout, cell);
    memcpy(view, at, sizeof view);
    return (spg_text){view[0] <= LONGEST_INLINE_VIEW
                          ? at + sizeof *view
                          : (const char *)cell.array->buffers[2 + view[2]] + view[3],
                      (size_t)view[0]};
}

static spg_text format_uuid(const uint8_t *bytes, spg_name_buffer *buffer)
{
    char *at = buffer->text;
    for (int i = 0; i < 16; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10)
            *at++ = '-';
        *at++ = "0123456789abcdef"[bytes[i] >> 4];
        *at++ = "0123456789abcdef"[bytes[i] & 15];
    }
    return spg_text_between(buffer->text, at);
}

/* Past the whole numbers that a float tells apart, the exponent shows that digits were lost. */
static spg_text format_real(double value, bool is_single, spg_name_buffer *buffer)
{
    if (isnan(value))
        return spg_text_of("");
    if (value != floor(value) || isinf(value))
        return spg_text_between(buffer->text,
                                is_single ? spg_decimal_format_f32(buffer->text, (float)value)
                                          : spg_decimal_format_f64(buffer->text, value));
    if (fabs(value) <= (is_single ? 0x1p24 : 0x1p53))
        return spg_format_whole((int64_t)value, buffer);
    snprintf(buffer->text, sizeof buffer->text, "%.16e", value);
    return spg_text_of(buffer->text);
}

static spg_text format_decimal(spg_arrow_layout layout, spg_arrow_cell cell,
                               spg_name_buffer *buffer)
{
    long double high;
    spg_whole value = unscaled_decimal(layout, cell, &high);
    int scale = layout.scale;
    for (; scale > 0 && value % 10 == 0; scale--)
        value /= 10;
    const bool is_whole = scale == 0 && high == 0 && fabsl((long double)value) < 0x1p127L;
    return is_whole ? spg_format_whole(value, buffer)
                    : format_real(decimal_at(layout, cell), false, buffer);
}

spg_time spg_arrow_time(spg_arrow_layout layout, spg_arrow_cell cell)
{
    const int64_t ticks = spg_arrow_integer(layout, cell);
    if (layout.kind == SPG_ARROW_DATE)
        return (spg_time){ticks * SPG_SECONDS_PER_DAY, 0, SPG_CLOCK_DATE};
    return (spg_time){ticks, layout.scale, layout.has_zone ? SPG_CLOCK_UTC : SPG_CLOCK_LOCAL};
}

static spg_text format_time(spg_time time, spg_name_buffer *buffer)
{
    return spg_format_time(time.ticks, &(spg_clock){time.kind, time.digits}, buffer);
}

spg_text spg_arrow_text(const spg_arrow_column *column, int64_t row, spg_name_buffer *buffer)
{
    const spg_arrow_layout layout = column->type.values;
    const spg_arrow_cell cell = spg_arrow_locate(column, row);
    switch (cell.array ? layout.kind : SPG_ARROW_NULLS) {
    case SPG_ARROW_STRING:
        return string_at(layout, cell);
    case SPG_ARROW_STRING_VIEW:
        return view_at(layout, cell);
    case SPG_ARROW_UUID:
        return format_uuid((const uint8_t *)value_at(layout, cell), buffer);
    case SPG_ARROW_SIGNED:
        return spg_format_whole(spg_arrow_integer(layout, cell), buffer);
    case SPG_ARROW_UNSIGNED:
        return spg_format_whole((uint64_t)spg_arrow_integer(layout, cell), buffer);
    case SPG_ARROW_FLOAT:
        return format_real(float_at(layout, cell), layout.width < 8, buffer);
    case SPG_ARROW_DECIMAL:
        return format_decimal(layout, cell, buffer);
    case SPG_ARROW_BOOL:
        return spg_text_of(spg_arrow_real(layout, cell) ? "true" : "false");
    case SPG_ARROW_DATE:
    case SPG_ARROW_TIMESTAMP:
        return format_time(spg_arrow_time(layout, cell), buffer);
    default:
        return spg_text_of("");
    }
}

/* With a constant width and no nulls to look for, the compiler makes vector code of the loop. */
SPG_INLINE bool narrow_plain(const spg_arrow_column *column, int width, int64_t first,
                             int64_t count, int32_t *restrict ids)
{
    const spg_arrow_layout layout = {SPG_ARROW_SIGNED, width};
    const int64_t start = column->array->offset + column->offset + first;
    int64_t lost = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t id = spg_arrow_integer(layout, (spg_arrow_cell){column->array, start + i});
        lost |= id ^ (ids[i] = (int32_t)id);
    }
    return lost == 0;
}

bool spg_arrow_narrow(const spg_arrow_column *column, int64_t first, int64_t count, int32_t *ids)
{
    const spg_arrow_layout layout = column->type.values;
    if (layout.kind == SPG_ARROW_SIGNED && layout.width >= 4 && column->array->null_count == 0 &&
        column->type.indices.width == 0)
        return layout.width == 4 ? narrow_plain(column, 4, first, count, ids)
                                 : narrow_plain(column, 8, first, count, ids);
    if (!spg_arrow_is_number(layout) || layout.kind == SPG_ARROW_BOOL)
        return false;
    const double largest = layout.id_type == SPG_ID_FLOAT32 ? 0x1p24 : INT32_MAX;
    for (int64_t i = 0; i < count; i++) {
        const double id = spg_arrow_real(layout, spg_arrow_locate(column, first + i));
        if (!(fabs(id) <= largest) || (ids[i] = (int32_t)id) != id)
            return false;
    }
    return true;
}
