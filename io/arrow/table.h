/* A columnar table that is being read, one record batch at a time: the parts of a Parquet or Arrow
 * IPC table, or a stream that the caller has lent. */
#ifndef SPG_IO_ARROW_TABLE_H
#define SPG_IO_ARROW_TABLE_H

#include "core/arena.h"
#include "io/arrow/column.h"
#include "io/arrow/library.h"
#include "io/text/sample.h"
#include "io/text/scan.h"

typedef struct spg_arrow_field {
    int position, place; /* in the schema, and in the current batch */
    spg_arrow_type type;
    bool is_used;  /* by the pass that is about to start */
    int64_t width; /* the length of its first list, or 1 */
} spg_arrow_field;

typedef struct spg_arrow_table {
    spg_input *input;
    struct ArrowSchema schema; /* of the first part */
    int64_t count;
    spg_text *headings;
    spg_arrow_field *fields;
    spg_arrow_column *columns; /* of the current batch */
    struct ArrowArray batch;
    int64_t rows_before; /* that batch */

    struct ArrowArrayStream part; /* that is being read, unless the stream is lent */
    int64_t parts_opened, batch_rows;
    /* A lent stream cannot start again, so its first pass keeps the batches for the second. */
    struct ArrowArray *kept;
    int64_t kept_count, kept_capacity, replayed;
    int passes;
    bool has_ended, keeps_index;
    spg_arena texts; /* of the sample */
} spg_arrow_table;

/* The index of a pandas table comes first, as in its CSV. One with no name has no heading, and
 * without `keeps_index` is no column. Close the table whatever the outcome. */
SPG_MUST_USE spg_status spg_open_arrow_table(spg_input *input, bool keeps_index,
                                             spg_arrow_table **table, spg_error *error);
void spg_close_arrow_table(spg_arrow_table *table);

/* Starts at the first row, and reads just the fields in use. A lent stream allows two passes. */
void spg_start_arrow_pass(spg_arrow_table *table, int64_t batch_rows);

/* Sets the table's `batch` and `columns`. The batch is empty only at the end. */
SPG_MUST_USE spg_status spg_next_arrow_batch(spg_arrow_table *table, spg_error *error);

/* Marks a column for the next pass, or fails where its cells are not single values. A negative one
 * is passed over. */
SPG_MUST_USE spg_status spg_use_arrow_column(const spg_sample *sample, int64_t column,
                                             spg_error *error);

/* `spg_sample_text` for such a table, which the sample then owns. */
SPG_MUST_USE spg_status spg_sample_arrow(spg_input *input, spg_table_kind kind, spg_sample *sample,
                                         spg_error *error);

/* `spg_scan` for the columns in use. A chunk's lines are rows, which count from 1. */
SPG_MUST_USE spg_status spg_scan_arrow(spg_arrow_table *table, const spg_scan_job *job,
                                       void *reader, spg_error *error);

#endif
