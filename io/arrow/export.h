/* Frames as Arrow streams. */
#ifndef SPG_IO_ARROW_EXPORT_H
#define SPG_IO_ARROW_EXPORT_H

#include "graph/model/frame.h"
#include "io/arrow/types.h"

/* Takes over a frame that is not shared, even where `status` is a failure. Its numbers are int64,
 * float32 or float64. */
SPG_MUST_USE spg_status spg_export_frame(spg_status status, spg_frame *frame,
                                         struct ArrowArrayStream *stream, spg_error *error);

/* encode.c */

/* The column's own type if all of its cells fit it. Other names are int64 or strings. */
spg_id_type spg_choose_export_type(const spg_column *column);

/* Fills the length, the null count and the buffers of an array, which come from spg_alloc. The
 * column has the type that it is written in. */
SPG_MUST_USE bool spg_encode_rows(const spg_column *column, int64_t first, int64_t count,
                                  struct ArrowArray *array);

/* Whether it is written as Arrow's dates or timestamps. */
static inline bool spg_is_calendar(const spg_column *column)
{
    return column->clock.kind != SPG_CLOCK_NUMBER && column->values->dtype == SPG_INT64;
}

#endif
