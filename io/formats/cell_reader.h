/* What the parsers of a table's cells share: that of lines of text, and that of record batches. */
#ifndef SPG_IO_FORMATS_CELL_READER_H
#define SPG_IO_FORMATS_CELL_READER_H

#include "graph/model/precision.h"
#include "io/bytes/encoding.h"
#include "io/formats/cells.h"

typedef struct spg_cell_block {
    void *values;
    int64_t first_row, rows;
} spg_cell_block;

typedef struct spg_cell_reader {
    const spg_sample *sample;
    int64_t key;
    spg_cells *cells;
    spg_dictionary keys;
    spg_utf8_checker checker;
} spg_cell_reader;

typedef struct spg_keyed_row {
    spg_text key; /* of a line; that of a record stays in its batch */
    int64_t line;
} spg_keyed_row;

typedef struct spg_cell_piece {
    spg_cell_block block;
    spg_text *cells;
    spg_column_facts *facts; /* their lines count from 1 within the chunk */
    spg_keyed_row *rows;
    int64_t row_capacity;
    int64_t *emptied_lines, emptied_count, emptied_capacity;
} spg_cell_piece;

SPG_MUST_USE spg_status spg_prepare_cell_piece(const spg_cell_reader *self, int64_t most_rows,
                                               spg_cell_piece *own, spg_error *error);

/* Each is a scan's `parse`. */
SPG_MUST_USE spg_status spg_parse_cell_lines(void *reader, spg_chunk *chunk, void *piece);
SPG_MUST_USE spg_status spg_parse_cell_records(void *reader, spg_chunk *chunk, void *piece);

/* Returns whether the cells' dtype holds the number. */
static inline bool spg_record_number(spg_column_facts *facts, double value, spg_dtype dtype,
                                     int64_t line)
{
    facts->has_number = true;
    facts->needs_float64 |= spg_needs_float64(value);
    if (!facts->negative_line && value < 0)
        facts->negative_line = line;
    return fabs(value) <= (dtype == SPG_FLOAT32 ? FLT_MAX * (1 + 0x1p-25) : DBL_MAX);
}

void spg_record_non_number(spg_column_facts *facts, spg_text cell, int64_t line);

#endif
