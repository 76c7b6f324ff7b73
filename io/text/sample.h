/* The first rows of a table, and the decisions that are drawn from them: the delimiter, the title
 * and the header. */
#ifndef SPG_IO_TEXT_SAMPLE_H
#define SPG_IO_TEXT_SAMPLE_H

#include "io/text/rows.h"

enum {
    SPG_SAMPLE_ROWS = 64,
    SPG_MOST_COLUMNS = 1 << 22
};

/* The words that head the special columns; each list ends with NULL. */
extern const char *const SPG_SOURCE_WORDS[], *const SPG_TARGET_WORDS[], *const SPG_KEY_WORDS[];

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
    spg_text *header; /* NULL when there is none */
    int64_t header_line;
    spg_row *rows; /* of data; there may be none */
    int64_t row_count;
    spg_row *all_rows;
    spg_text *all_cells;
} spg_sample;

/* `nodes`, which may be NULL, are names that a header would not hold. Release the sample whatever
 * the outcome. */
SPG_MUST_USE spg_status spg_sample_table(spg_input *input, spg_table_kind kind,
                                         const spg_names *nodes, spg_sample *sample,
                                         spg_error *error);
void spg_sample_release(spg_sample *sample);

static inline spg_text spg_cell(const spg_row *row, int64_t column)
{
    return column < row->length && column < row->capacity ? row->cells[column] : (spg_text){"", 0};
}

/* The first column that is headed by one of `words`, or -1. */
int64_t spg_headed_column(const spg_sample *sample, const char *const *words);

/* The columns that pandas and R put in front for their row numbers, once for each saving. */
int64_t spg_count_index_columns(const spg_sample *sample);

/* Of several key headings, as in "id,name", the first whose column names any of `nodes`; or -1. */
int64_t spg_choose_key_column(const spg_sample *sample, const spg_names *nodes);

/* The column that the user chose with `flag`: by its heading, or counted from 1. */
SPG_MUST_USE spg_status spg_chosen_column(const spg_sample *sample, const char *flag,
                                          spg_text choice, int64_t *column, spg_error *error);

/* The same, for a choice that is known to be no heading. */
SPG_MUST_USE spg_status spg_numbered_column(const spg_sample *sample, const char *flag,
                                            spg_text choice, int64_t *column, spg_error *error);

/* For a message: the heading in quotes, else the column's number. */
typedef struct spg_column_label {
    char text[96];
} spg_column_label;
spg_column_label spg_label_column(const spg_sample *sample, int64_t column);

/* For a message: the labels of the first few columns that were added. Starts zeroed. */
typedef struct spg_column_list {
    int64_t count;
    char text[400];
} spg_column_list;
void spg_list_column(spg_column_list *list, const spg_sample *sample, int64_t column);

bool spg_is_all_integers(const spg_row *row);

/* "comma-separated" and the like. */
const char *spg_delimiter_words(char delimiter);

/* The decisions themselves. */

char spg_choose_delimiter(spg_cursor lines, const char *comment);

/* The same, with what the options and the file's name say. */
spg_dialect spg_choose_dialect(const spg_input *input, spg_cursor lines);

/* Whether some numbers in the rows have a comma, and none has what is clearly a decimal point. */
bool spg_shows_decimal_commas(const spg_row *rows, int64_t count);

/* Which of `rows` is the header, with only titles above it; or -1. */
int64_t spg_choose_header(const spg_row *rows, int64_t count, spg_table_kind kind,
                          bool decimal_comma, const spg_names *nodes);

/* Whether a row holds a source and a target word, or where that suits the kind a key word. */
bool spg_has_heading_words(const spg_row *row, spg_table_kind kind);

#endif
