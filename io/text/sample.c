#include "io/text/sample.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "graph/names.h"
#include "io/text/numbers.h"

#include <stdio.h>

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
    sample->all_rows = sample->rows = spg_alloc(sample->row_count, sizeof *sample->rows);
    sample->all_cells = spg_alloc(cells, sizeof *sample->all_cells);
    if (!sample->all_rows || !sample->all_cells)
        return spg_out_of_memory(error);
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

/* R's row names have no heading. They are quoted, or count from 1, or name the rows of features. */
static bool lacks_heading_of_row_names(const spg_sample *sample, const spg_row *header,
                                       spg_table_kind kind)
{
    if (sample->row_count == 0 || sample->rows[0].count != header->length + 1)
        return false;
    bool counting = sample->row_count > 1;
    for (int64_t i = 0, number; i < sample->row_count; i++)
        counting = counting && spg_parse_integer(spg_cell(&sample->rows[i], 0), &number) &&
                   number == i + 1;
    return counting || kind == SPG_TABLE_OF_FEATURES || *sample->rows[0].text.start == '"';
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
    return SPG_OK;
}

/* numpy.savetxt writes its header as a comment. Another comment as wide as the rows may be one of
 * them, such as a hashtag's, so the user hears of it. */
static spg_status weigh_last_comment(spg_sample *sample, spg_table_kind kind, spg_error *error)
{
    spg_cursor lines = {sample->preamble.start, spg_text_end(sample->preamble), 1,
                        sample->data.shadow},
               last = {0};
    for (spg_text line; (line = spg_next_line(&lines)).start;)
        if (line.length > 1 && strchr(sample->dialect.comment, *line.start))
            last = (spg_cursor){line.start + 1, spg_text_end(line), lines.line - 1, lines.shadow};
    if (!last.at || kind == SPG_TABLE_OF_NAMES)
        return SPG_OK;
    spg_status status = SPG_OK;
    spg_row row = {.cells = spg_alloc(sample->columns, sizeof *row.cells),
                   .capacity = sample->columns};
    if (!row.cells)
        return spg_out_of_memory(error);
    const bool full = spg_next_row(&last, &sample->dialect, &row, NULL) == SPG_OK &&
                      row.count > 0 && row.count == sample->columns;
    if (full && spg_has_heading_words(&row, kind))
        status = adopt_header(sample, &row, kind, error);
    else if (full && !spg_is_blank(*row.text.start))
        spg_note("line %" PRId64 " taken for a comment (see --comment)", row.line);
    spg_free(row.cells);
    return status;
}

/* Divides the rows into the preamble, the header at `header` unless that is negative, and the data.
 */
static spg_status place_header(spg_sample *sample, spg_cursor start, int64_t header,
                               spg_table_kind kind, spg_error *error)
{
    const spg_row *first = sample->all_rows + spg_max_i64(header, 0);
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

spg_status spg_sample_table(spg_input *input, spg_table_kind kind, const spg_names *nodes,
                            spg_sample *sample, spg_error *error)
{
    const spg_text_options *options = &input->text;
    spg_cursor start;
    SPG_TRY(spg_head_cursor(input, &start, error));
    spg_dialect *dialect = &sample->dialect;
    *dialect = spg_choose_dialect(input, start);
    SPG_TRY(take_rows(input, start, sample, error));

    int64_t header =
        spg_choose_header(sample->rows, sample->row_count, kind, dialect->delimiter != ',', nodes);
    if (options->header == SPG_CHOICE_NO)
        header = -1;
    if (options->header == SPG_CHOICE_YES && header < 0 && sample->row_count > 0)
        header = 0;
    SPG_TRY(place_header(sample, start, header, kind, error));
    if (header < 0 && options->header == SPG_CHOICE_AUTO)
        SPG_TRY(weigh_last_comment(sample, kind, error));
    if (dialect->delimiter != ',')
        dialect->grouping =
            options->decimal_comma || spg_shows_decimal_commas(sample->rows, sample->row_count)
                ? '.'
                : ',';
    dialect->doubt_comments = !options->comment;
    return SPG_OK;
}

void spg_sample_release(spg_sample *sample)
{
    spg_free(sample->header);
    spg_free(sample->all_rows);
    spg_free(sample->all_cells);
    *sample = (spg_sample){0};
}

int64_t spg_headed_column(const spg_sample *sample, const char *const *words)
{
    for (const char *const *word = words; sample->header && *word; word++)
        for (int64_t column = 0; column < sample->columns; column++)
            if (spg_text_is(sample->header[column], *word))
                return column;
    return -1;
}

int64_t spg_count_index_columns(const spg_sample *sample)
{
    int64_t count = 0;
    for (const spg_text *heading = sample->header; heading && count < sample->columns;
         heading++, count++) {
        const bool saved_twice_by_r =
            count == 1 && heading[-1].length == 0 && spg_text_equal(*heading, spg_text_of("X")) &&
            sample->row_count > 0 && spg_text_is(spg_cell(sample->rows, 1), "1");
        if (heading->length > 0 && !spg_text_is(*heading, "index") &&
            !spg_text_starts_with(*heading, "Unnamed: 0") && !saved_twice_by_r)
            break;
    }
    return count;
}

int64_t spg_choose_key_column(const spg_sample *sample, const spg_names *nodes)
{
    for (const char *const *word = SPG_KEY_WORDS; *word; word++) {
        const int64_t column = spg_headed_column(sample, (const char *[]){*word, NULL});
        for (int64_t row = 0; column >= 0 && row < sample->row_count; row++)
            if (spg_names_find_text(nodes, spg_cell(&sample->rows[row], column)) >= 0)
                return column;
    }
    return spg_headed_column(sample, SPG_KEY_WORDS);
}

spg_status spg_chosen_column(const spg_sample *sample, const char *flag, spg_text choice,
                             int64_t *column, spg_error *error)
{
    for (int exact = 1; sample->header && exact >= 0; exact--) {
        for (*column = 0; *column < sample->columns; ++*column) {
            const spg_text heading = sample->header[*column];
            if (heading.length == choice.length &&
                (exact ? strncmp : strncasecmp)(heading.start, choice.start, choice.length) == 0)
                return SPG_OK;
        }
    }
    return spg_numbered_column(sample, flag, choice, column, error);
}

spg_status spg_numbered_column(const spg_sample *sample, const char *flag, spg_text choice,
                               int64_t *column, spg_error *error)
{
    if (spg_parse_integer(choice, column) && *column >= 1 && --*column < sample->columns)
        return SPG_OK;
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "%s %.*s: there is no such column; give a heading%s or a number from 1 to %" PRId64, flag,
        SPG_QUOTED(choice), sample->header ? "" : " (the file seems to have none)",
        sample->columns);
}

spg_column_label spg_label_column(const spg_sample *sample, int64_t column)
{
    spg_column_label label;
    if (sample->header && sample->header[column].length > 0)
        snprintf(label.text, sizeof label.text, "\"%.*s\"", SPG_QUOTED(sample->header[column]));
    else
        snprintf(label.text, sizeof label.text, "%" PRId64, column + 1);
    return label;
}

void spg_list_column(spg_column_list *list, const spg_sample *sample, int64_t column)
{
    const int64_t most_shown = 4;
    const size_t used = strlen(list->text);
    if (list->count <= most_shown)
        snprintf(list->text + used, sizeof list->text - used, "%s%s", used > 0 ? ", " : "",
                 list->count < most_shown ? spg_label_column(sample, column).text : "...");
    list->count++;
}
