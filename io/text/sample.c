#include "io/text/sample.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/names/names.h"
#include "io/text/numbers.h"

/* A row that cannot be split ends the sample, and is reported when the scan reaches it. */
static void measure_rows(spg_cursor cursor, const spg_dialect *dialect, int64_t *rows,
                         int64_t *cells)
{
    spg_row row = {0};
    for (*rows = *cells = 0; *rows < SPG_SAMPLE_ROWS && *cells <= SPG_MOST_COLUMNS;
         ++*rows, *cells += row.length)
        if (spg_next_row(&cursor, dialect, &row, NULL) != SPG_OK || !row.text.start)
            return;
}

static spg_status take_rows(spg_input *input, spg_cursor cursor, spg_sample *sample,
                            spg_error *error)
{
    spg_row first = {0};
    const spg_status status =
        spg_next_row(&(spg_cursor){cursor.at, cursor.end, cursor.line, cursor.shadow},
                     &sample->dialect, &first, error);
    if (status != SPG_OK) {
        input->fault_line = first.line;
        return status;
    }
    if (first.length > SPG_MOST_COLUMNS)
        return SPG_FAIL_AT(input, first.line, error,
                           "the row has %" PRId64 " cells, past the limit of %d", first.length,
                           SPG_MOST_COLUMNS);
    int64_t cells;
    measure_rows(cursor, &sample->dialect, &sample->row_count, &cells);
    sample->all_rows = spg_alloc(1 + sample->row_count, sizeof *sample->rows);
    sample->all_cells = spg_alloc(cells, sizeof *sample->all_cells);
    if (!sample->all_rows || !sample->all_cells)
        return spg_out_of_memory(error);
    sample->rows = sample->all_rows + 1;
    for (int64_t i = 0, used = 0; i < sample->row_count; used += sample->rows[i++].length) {
        sample->rows[i] = (spg_row){.cells = sample->all_cells + used, .capacity = cells - used};
        SPG_TRY(spg_next_row(&cursor, &sample->dialect, &sample->rows[i], error));
    }
    return SPG_OK;
}

/* A table's width is that of its first row, whose last cells may be missing values. */
static int64_t count_columns(const spg_row *rows, int64_t count)
{
    int64_t columns = 0;
    for (int64_t i = 0; i < count; i++)
        if (rows[i].count <= rows[0].length)
            columns = spg_max_i64(columns, rows[i].count);
    return columns;
}

bool spg_is_all_integers(const spg_row *row)
{
    int64_t number;
    for (int64_t column = 0; column < row->count; column++)
        if (!spg_parse_integer(spg_cell(row, column), &number))
            return false;
    return true;
}

/* R's row names have no heading. They are quoted, or count from 1, or name the rows of features or
 * of a square matrix. */
static bool lacks_heading_of_row_names(const spg_sample *sample, const spg_row *header,
                                       spg_table_kind kind)
{
    if (sample->row_count == 0 || sample->rows[0].count != header->length + 1)
        return false;
    bool counting = sample->row_count > 1;
    for (int64_t i = 0, number; i < sample->row_count; i++)
        counting = counting && spg_parse_integer(spg_cell(&sample->rows[i], 0), &number) &&
                   number == i + 1;
    return counting || kind == SPG_TABLE_OF_FEATURES || *sample->rows[0].text.start == '"' ||
           spg_text_equal(spg_cell(header, 0), spg_cell(sample->rows, 0));
}

static spg_status adopt_header(spg_sample *sample, const spg_row *header, spg_table_kind kind,
                               spg_error *error)
{
    if (spg_is_all_integers(header) && sample->row_count > 0 &&
        header->count != sample->rows[0].count)
        return SPG_OK; /* a line of counts heads no columns */
    const int64_t unheaded = lacks_heading_of_row_names(sample, header, kind);
    sample->columns = unheaded + header->count;
    sample->header_line = header->line;
    if (!(sample->header = spg_alloc(sample->columns, sizeof *sample->header)))
        return spg_out_of_memory(error);
    sample->header[0] = spg_text_of("");
    memcpy(sample->header + unheaded, header->cells, header->count * sizeof *header->cells);
    sample->dialect.header = spg_is_all_integers(header) ? NULL : sample->header;
    return SPG_OK;
}

/* The last comment above the rows, without its mark; `at` is NULL where there is none. */
static spg_cursor find_last_comment(const spg_sample *sample)
{
    spg_cursor lines = {sample->preamble.start, spg_text_end(sample->preamble), 1,
                        sample->data.shadow},
               last = {0};
    for (spg_text line; (line = spg_next_line(&lines)).start;)
        if (line.length > 1 && strchr(sample->dialect.comment, *line.start))
            last = (spg_cursor){line.start + 1, spg_text_end(line), lines.line - 1, lines.shadow};
    return last;
}

static bool shares_a_cell(const spg_sample *sample, const spg_row *comment)
{
    for (const spg_row *row = sample->rows; row < sample->rows + sample->row_count; row++)
        for (int64_t column = 0; column < spg_min_i64(row->count, 2); column++)
            if (spg_text_equal(row->cells[column], spg_cell(comment, 1)) ||
                spg_text_starts_with(row->cells[column], "#"))
                return true;
    return false;
}

/* A comment such as "#go,ann" may be a row whose first name is a hashtag, unless ids are numbers.
 */
static spg_status doubt_comment(spg_input *input, const spg_sample *sample, const spg_row *comment,
                                spg_error *error)
{
    const bool is_among_names =
        spg_type_cell(spg_cell(sample->rows, 0), false).type == SPG_VALUE_TEXT;
    if (!input->text.comment && is_among_names && comment->count > 1 &&
        (sample->dialect.delimiter != SPG_BLANKS || shares_a_cell(sample, comment)))
        return SPG_FAIL_AT(input, comment->line, error,
                           "this may be a comment, a row or the header; pass --comment '%c', "
                           "--comment none or --header",
                           comment->text.start[-1]);
    spg_note("line %" PRId64 " taken for a comment (see --comment)", comment->line);
    return SPG_OK;
}

/* SNAP, STRING and numpy.savetxt write the header as a comment, which is then as wide as the rows.
 */
static spg_status weigh_last_comment(spg_input *input, spg_sample *sample, spg_table_kind kind,
                                     const spg_names *nodes, spg_error *error)
{
    spg_cursor last = find_last_comment(sample);
    if (!last.at || sample->row_count == 0 || (kind == SPG_TABLE_OF_NAMES && sample->columns < 2))
        return SPG_OK;
    spg_status status = SPG_OK;
    spg_row *row = sample->all_rows;
    *row = (spg_row){.cells = spg_alloc(sample->columns, sizeof *row->cells),
                     .capacity = sample->columns};
    if (!row->cells)
        return spg_out_of_memory(error);
    const bool full =
        spg_next_row(&last, &sample->dialect, row, NULL) == SPG_OK && row->count == sample->columns;
    const bool is_attached = full && !spg_is_blank(*row->text.start);
    const bool is_delimited = sample->dialect.delimiter != SPG_BLANKS && !spg_is_all_integers(row);
    if (full && (spg_has_heading_words(row, 1 + sample->row_count, kind, nodes) ||
                 (input->text.header == SPG_CHOICE_YES && (is_attached || is_delimited))))
        status = adopt_header(sample, row, kind, error);
    else if (is_attached && input->text.header == SPG_CHOICE_AUTO)
        status = doubt_comment(input, sample, row, error);
    spg_free(row->cells);
    return status;
}

/* Divides the rows into the preamble, the header at `header` unless that is negative, and the data.
 */
static spg_status place_header(spg_sample *sample, spg_cursor start, int64_t header,
                               spg_table_kind kind, spg_error *error)
{
    const spg_row *first = sample->rows + spg_max_i64(header, 0);
    sample->preamble =
        spg_text_between(start.at, sample->row_count > 0 ? first->text.start : start.end);
    sample->data = start;
    sample->data.at = spg_text_end(sample->preamble);
    sample->data.line = sample->row_count > 0 ? first->line : 1;
    sample->rows += header + 1;
    sample->row_count -= header + 1;
    sample->columns = count_columns(sample->rows, sample->row_count);
    if (header < 0)
        return SPG_OK;
    SPG_TRY(spg_next_row(&sample->data, &sample->dialect, &(spg_row){0}, error));
    return adopt_header(sample, first, kind, error);
}

static spg_status settle_header(spg_input *input, spg_sample *sample, spg_cursor start,
                                spg_table_kind kind, const spg_names *nodes, spg_error *error)
{
    const spg_choice choice = input->text.header;
    const int64_t header = choice == SPG_CHOICE_NO
                               ? -1
                               : spg_choose_header(sample->rows, sample->row_count, kind,
                                                   sample->dialect.delimiter != ',', nodes);
    SPG_TRY(place_header(sample, start, header, kind, error));
    if (header >= 0 || choice == SPG_CHOICE_NO)
        return SPG_OK;
    SPG_TRY(weigh_last_comment(input, sample, kind, nodes, error));
    return choice == SPG_CHOICE_YES && !sample->header && sample->row_count > 0
               ? place_header(sample, start, 0, kind, error)
               : SPG_OK;
}

spg_status spg_sample_text(spg_input *input, spg_table_kind kind, const spg_names *nodes,
                           spg_sample *sample, spg_error *error)
{
    const spg_text_options *options = &input->text;
    spg_cursor start;
    SPG_TRY(spg_head_cursor(input, &start, error));
    SPG_TRY(spg_refuse_foreign_text(input, start, error));
    spg_dialect *dialect = &sample->dialect;
    *dialect = spg_choose_dialect(input, start);
    SPG_TRY(take_rows(input, start, sample, error));
    SPG_TRY(settle_header(input, sample, start, kind, nodes, error));
    if (dialect->delimiter != ',')
        dialect->grouping =
            options->decimal_comma || spg_shows_decimal_commas(sample->rows, sample->row_count)
                ? '.'
                : ',';
    SPG_TRY(spg_type_sample(sample, input->head.last, error));
    dialect->doubt_comments = !options->comment;
    return SPG_OK;
}

void spg_release_text_sample(spg_sample *sample)
{
    spg_columns_release(&sample->table);
    spg_free(sample->header);
    spg_free(sample->all_rows);
    spg_free(sample->all_cells);
    *sample = (spg_sample){0};
}
