/* The first rows of a table, and the decisions that are drawn from them: the delimiter, the title
 * and the header. */
#ifndef SPG_IO_TEXT_SAMPLE_H
#define SPG_IO_TEXT_SAMPLE_H

#include "io/columns/naming.h"
#include "io/text/rows.h"

enum {
    SPG_SAMPLE_ROWS = 64,
    SPG_MOST_COLUMNS = 1 << 22
};

typedef enum spg_table_kind {
    SPG_TABLE_OF_EDGES,
    SPG_TABLE_OF_FEATURES,
    SPG_TABLE_OF_NAMES
} spg_table_kind;

/* Starts zeroed. Its texts lie in the input's head. */
typedef struct spg_sample {
    spg_dialect dialect; /* for the rows from `data` on */
    spg_cursor data;
    spg_text preamble; /* the comments and titles above the header or the first row */
    int64_t columns;
    bool is_ragged;   /* rows may have any number of cells, if a reader says so */
    spg_text *header; /* NULL when there is none */
    int64_t header_line;
    spg_row *rows; /* of data; there may be none */
    int64_t row_count;
    spg_columns table; /* more of the data, from which the roles of the columns are chosen */
    spg_row *all_rows; /* the first is room for a comment that may be the header */
    spg_text *all_cells;
    struct spg_arrow_table *arrow; /* holds the rest of a columnar table; NULL for text */
} spg_sample;

/* `nodes`, which may be NULL, are names that a header would not hold. Release the sample whatever
 * the outcome. */
SPG_MUST_USE spg_status spg_sample_text(spg_input *input, spg_table_kind kind,
                                        const spg_names *nodes, spg_sample *sample,
                                        spg_error *error);
void spg_release_text_sample(spg_sample *sample);

static inline spg_text spg_cell(const spg_row *row, int64_t column)
{
    return column < row->length && column < row->capacity ? row->cells[column] : (spg_text){"", 0};
}

bool spg_is_all_integers(const spg_row *row);

/* "comma-separated" and the like. */
const char *spg_delimiter_words(const spg_dialect *dialect);

/* The decisions themselves. */

char spg_choose_delimiter(spg_cursor lines, const char *comment);

/* The same, with what the options and the file's name say. */
spg_dialect spg_choose_dialect(const spg_input *input, spg_cursor lines);

/* Whether some numbers in the rows have a comma, and none has what is clearly a decimal point. */
bool spg_shows_decimal_commas(const spg_row *rows, int64_t count);

/* Which of `rows` is the header, with only titles above it; or -1. */
int64_t spg_choose_header(const spg_row *rows, int64_t count, spg_table_kind kind,
                          bool decimal_comma, const spg_names *nodes);

/* Whether its words make the first of `rows` a header. */
bool spg_has_heading_words(const spg_row *rows, int64_t count, spg_table_kind kind,
                           const spg_names *nodes);

/* Whether the first lines are those of a format that is no table, such as "GML". */
bool spg_text_format_is(const spg_input *input, const char *format);

/* Fails, with the name of its format, for a text that is no table. */
SPG_MUST_USE spg_status spg_refuse_foreign_text(const spg_input *input, spg_cursor lines,
                                                spg_error *error);

/* Fills the sample's `table`. `is_whole` says that the data's cursor reaches the end of the file.
 */
SPG_MUST_USE spg_status spg_type_sample(spg_sample *sample, bool is_whole, spg_error *error);

/* How many rows a `table` with so many columns has at the most. */
int64_t spg_rows_to_sample(int64_t columns);

/* The type of a cell, and its number if it has one. */
spg_value spg_type_cell(spg_text cell, bool decimal_comma);

#endif
