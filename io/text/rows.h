/* The scanner that all text formats share: text into rows, and rows into cells. */
#ifndef SPG_IO_TEXT_ROWS_H
#define SPG_IO_TEXT_ROWS_H

#include "io/bytes/input.h"

#define SPG_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Two delimiters that are no single character. */
enum {
    SPG_BLANKS = ' ',     /* any run of spaces and tabs */
    SPG_WHOLE_LINE = '\n' /* none: the line is one cell */
};

typedef struct spg_dialect {
    char delimiter;
    spg_text delimiter_tail; /* what follows that byte in a longer one, such as "::" */
    bool has_tuples;         /* what stands in parentheses is one cell */
    const spg_text *header;  /* a full row that repeats it is an error; may be NULL */
    const char *comment;     /* the characters that start one */
    bool doubt_comments;     /* "#word" may be a name, so it is handed over as a row */
    char grouping; /* what may separate thousands: the one of ',' and '.' that is not the decimal
                      mark */
    bool guarded;  /* an apostrophe before = + - or @ only protects a spreadsheet */

} spg_dialect;

/* A line ends with LF, CRLF or CR, and one of those stands at or before `end`. */
typedef struct spg_cursor {
    const char *at, *end;
    int64_t line;   /* of `at` */
    int64_t shadow; /* see spg_shadow_distance */
} spg_cursor;

typedef struct spg_row {
    spg_text *cells;  /* the caller's; without their quotes and the spaces around them */
    int64_t capacity; /* further cells are only counted */
    int64_t count;    /* up to the last cell that is not empty */
    int64_t length;   /* all cells */
    int64_t line;
    spg_text text;        /* as it stands in the file; NULL once the rows have ended */
    int64_t emptied_line; /* one past the first row passed over that had cells, all empty; or 0 */
    int64_t shadow;       /* of its cursor, where `spg_for_each_row` gives the row */
    bool doubtful;        /* it starts as a comment does */
} spg_row;

static inline bool spg_is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static inline bool spg_is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

/* The start of the line after the one whose end is at `at`. */
static inline const char *spg_past_line_end(const char *at)
{
    return at + 1 + (at[0] == '\r' && at[1] == '\n');
}

/* Over the whole lines of the head, past a byte-order mark. Fails for a file that is not text. */
SPG_MUST_USE spg_status spg_head_cursor(spg_input *input, spg_cursor *cursor, spg_error *error);

/* The next line without the blanks around it; NULL at the end. */
spg_text spg_next_line(spg_cursor *cursor);

/* Passes over comments and empty rows. After a failure `row->line` says where. */
SPG_MUST_USE spg_status spg_next_row(spg_cursor *cursor, const spg_dialect *dialect, spg_row *row,
                                     spg_error *error);

/* The first row of a file, at whose line later failures are then placed. Fails where there is none.
 */
SPG_MUST_USE spg_status spg_first_row(spg_input *input, const spg_dialect *dialect,
                                      spg_cursor *cursor, spg_row *row, spg_error *error);

/* `spg_next_row` for a table in which every row has `columns` cells. */
SPG_MUST_USE spg_status spg_next_full_row(spg_cursor *cursor, const spg_dialect *dialect,
                                          int64_t columns, spg_row *row, spg_error *error);

/* The next run of characters other than blanks, which it takes off `text`; empty at the end. */
spg_text spg_next_word(spg_text *text);

spg_text spg_trim(spg_text text);

/* Whether a line is two or more numbers with only blanks between them. Tools that align numbers mix
 * spaces and tabs freely, but two tabs in a row may be an empty cell. */
bool spg_is_numbers_between_blanks(spg_text line);

/* Whether a spreadsheet would take the name, past any apostrophes, for a formula. */
bool spg_looks_like_formula(spg_text name);

#endif
