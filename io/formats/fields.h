/* Whole columns of a table, read during a scan: as numbers, as times, or as copies for a result. */
#ifndef SPG_IO_FORMATS_FIELDS_H
#define SPG_IO_FORMATS_FIELDS_H

#include "io/bytes/encoding.h"
#include "io/formats/table_file.h"

typedef struct spg_field {
    int64_t column;
    spg_column model; /* its role says how the cells are read */
    bool is_text;     /* a copy that is kept as positions among `texts` */
    spg_dictionary texts;
} spg_field;

enum {
    SPG_BINARY_TIME = INT8_MAX /* in place of the digits of a time whose cell is a float64 */
};

/* The cells of one chunk: eight bytes each, field by field, and then the digits of each time. */
typedef struct spg_field_block {
    int64_t *cells;
    int8_t *digits;
    int64_t capacity, first_row, rows;
} spg_field_block;

/* Starts zeroed, but for the sample. It reads at most one field of times. */
typedef struct spg_field_reader {
    const spg_sample *sample;
    const char *time_format;
    spg_field *fields;
    int64_t count, capacity;
    spg_arena arena;
    spg_field_block *blocks;
    int64_t block_count, block_capacity, rows;
    spg_utf8_checker checker;
} spg_field_reader;

/* Starts zeroed. */
typedef struct spg_field_piece {
    spg_field_block block;
    spg_text *texts; /* like the block's cells */
    spg_name_buffer *buffers;
    int64_t text_capacity, buffer_capacity;
    bool has_clock; /* a time of day, among dates */
} spg_field_piece;

/* A copy of a column that holds no single values is set aside. With `as_text` even numbers are
 * names. */
SPG_MUST_USE spg_status spg_add_field(spg_field_reader *self, int64_t column, spg_column_role role,
                                      bool as_text, spg_error *error);
void spg_field_reader_release(spg_field_reader *self);

/* The steps of a scan. `place` counts the rows that the piece keeps. */
SPG_MUST_USE spg_status spg_start_field_piece(spg_field_reader *self, int64_t most_rows,
                                              spg_field_piece *own, spg_error *error);
SPG_MUST_USE spg_status spg_take_line_fields(const spg_field_reader *self, const spg_row *row,
                                             int64_t place, spg_field_piece *own, spg_error *error);
SPG_MUST_USE spg_status spg_take_record_fields(const spg_field_reader *self,
                                               const spg_arrow_column *columns, int64_t row,
                                               int64_t place, spg_field_piece *own,
                                               spg_error *error);
SPG_MUST_USE spg_status spg_collect_fields(spg_field_reader *self, spg_field_piece *own,
                                           int64_t rows, spg_error *error);
void spg_field_piece_release(spg_field_piece *own);

/* After the scan, appends a field to a frame. */
SPG_MUST_USE spg_status spg_finish_field(spg_field_reader *self, spg_field *field, spg_frame *frame,
                                         spg_error *error);

/* A column's heading, or else its number after the word "column". */
spg_text spg_heading_of(const spg_sample *sample, int64_t column, spg_name_buffer *buffer);

#endif
