/* Columns of names and numbers as an Arrow stream. */
#ifndef SPG_IO_ARROW_EXPORT_H
#define SPG_IO_ARROW_EXPORT_H

#include "io/arrow/types.h"

/* With both, each value is an int64 position among the names, and any other is a null. */
typedef struct spg_export_column {
    char *heading;      /* from spg_alloc */
    spg_names *names;   /* may be NULL */
    spg_tensor *values; /* a vector of int64, float32 or float64; may be NULL */
    spg_id_type type;   /* that it is written in */
} spg_export_column;

/* Copies the heading, and shares the rest. */
SPG_MUST_USE spg_status spg_set_export_column(spg_export_column *column, spg_text heading,
                                              const spg_names *names, const spg_tensor *values,
                                              spg_error *error);

/* Takes over `columns`, which came zeroed from spg_alloc, even where `status` is a failure. */
SPG_MUST_USE spg_status spg_export_columns(spg_status status, spg_export_column *columns,
                                           int64_t count, int64_t rows,
                                           struct ArrowArrayStream *stream, spg_error *error);

/* encode.c */

/* The names' own type if all of them fit it, and else int64 or strings. */
spg_id_type spg_choose_id_type(const spg_names *names);

/* Fills the length, the null count and the buffers of an array, which come from spg_alloc. */
SPG_MUST_USE bool spg_encode_rows(const spg_export_column *column, int64_t first, int64_t count,
                                  struct ArrowArray *array);

#endif
