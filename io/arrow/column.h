/* The cells of one column of a record batch, read where they lie. */
#ifndef SPG_IO_ARROW_COLUMN_H
#define SPG_IO_ARROW_COLUMN_H

#include "io/arrow/types.h"
#include "io/text/times.h"

#include <math.h>

typedef struct spg_arrow_column {
    spg_arrow_type type;
    const struct ArrowArray *array; /* NULL for a column that is not being read */
    int64_t offset;                 /* of the batch's first row in the array */
} spg_arrow_column;

/* A value's place among the buffers of an array. For a null, `array` is NULL. */
typedef struct spg_arrow_cell {
    const struct ArrowArray *array;
    int64_t index;
} spg_arrow_cell;

static inline bool spg_arrow_bit(const void *bits, int64_t index)
{
    return ((const uint8_t *)bits)[index / 8] >> index % 8 & 1;
}

/* The interface only recommends that buffers be aligned. An unsigned value of 2^63 or more wraps.
 */
SPG_INLINE int64_t spg_arrow_integer(spg_arrow_layout layout, spg_arrow_cell cell)
{
    const char *at = (const char *)cell.array->buffers[1] + cell.index * layout.width;
    const bool is_unsigned = layout.kind == SPG_ARROW_UNSIGNED;
    int64_t wide;
    int32_t word;
    int16_t half;
    switch (layout.width) {
    case 8:
        memcpy(&wide, at, sizeof wide);
        return wide;
    case 4:
        memcpy(&word, at, sizeof word);
        return is_unsigned ? (int64_t)(uint32_t)word : word;
    case 2:
        memcpy(&half, at, sizeof half);
        return is_unsigned ? (uint16_t)half : half;
    default:
        return is_unsigned ? (uint8_t)*at : (int8_t)*at;
    }
}

SPG_INLINE spg_arrow_cell spg_arrow_element(const struct ArrowArray *array, int64_t position)
{
    const int64_t index = array->offset + position;
    const bool is_null =
        array->null_count != 0 && array->buffers[0] && !spg_arrow_bit(array->buffers[0], index);
    return (spg_arrow_cell){is_null ? NULL : array, index};
}

/* Looks through a dictionary. */
SPG_INLINE spg_arrow_cell spg_arrow_locate(const spg_arrow_column *column, int64_t row)
{
    if (column->type.values.kind == SPG_ARROW_NULLS)
        return (spg_arrow_cell){0};
    const spg_arrow_cell cell = spg_arrow_element(column->array, column->offset + row);
    if (!cell.array || column->type.indices.width == 0)
        return cell;
    return spg_arrow_element(cell.array->dictionary, spg_arrow_integer(column->type.indices, cell));
}

/* Of a number of any kind; NaN for a null. */
double spg_arrow_real(spg_arrow_layout layout, spg_arrow_cell cell);

/* Of a date or a timestamp that is not null. */
spg_time spg_arrow_time(spg_arrow_layout layout, spg_arrow_cell cell);

/* Any cell but a list, as a name or a message has it; empty for a null and for NaN. Whole numbers
 * are plain digits, and times are ISO 8601. */
spg_text spg_arrow_text(const spg_arrow_column *column, int64_t row, spg_name_buffer *buffer);

/* The elements of a list that is not null are those of its array's child, from `first` on. */
typedef struct spg_arrow_span {
    int64_t first, length;
} spg_arrow_span;
spg_arrow_span spg_arrow_span_of(spg_arrow_layout layout, spg_arrow_cell cell);

/* Whether each of `count` rows holds an integer that fits 32 bits. If so, `ids` has them. */
bool spg_arrow_narrow(const spg_arrow_column *column, int64_t first, int64_t count, int32_t *ids);

#endif
