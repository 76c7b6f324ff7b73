#include "io/text/sample.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/text/numbers.h"

#include <stdio.h>

/* Counts the rows and cells when the sample has no room for them yet, and else keeps them. A row
 * that cannot be split ends the sample, and is reported when the scan reaches it. */
static int64_t split_rows(spg_cursor cursor, spg_sample *sample, int64_t *cell_count)
{
    int64_t count = 0;
    for (*cell_count = 0; count < SPG_SAMPLE_ROWS && *cell_count <= SPG_MOST_COLUMNS; count++) {
        ++*cell_count; /* room to put a heading in front */
        spg_row row = {.cells = sample->all_cells ? sample->all_cells + *cell_count : NULL,
                       .capacity = sample->all_cells && count < sample->row_count ? INT64_MAX : 0};
        if ((sample->all_cells && count == sample->row_count) ||
            spg_next_row(&cursor, &sample->dialect, &row, NULL) != SPG_OK || !row.text.start)
            break;
        *cell_count += row.length;
        if (sample->all_rows)
            sample->all_rows[count] = row;
    }
    return count;
}

static spg_status take_rows(spg_input *input, spg_cursor start, spg_sample *sample,
                            spg_error *error)
{
    int64_t cells;
    spg_row first = {0};
    spg_cursor probe = start;
    const spg_status status = spg_next_row(&probe, &sample->dialect, &first, error);
    if (status != SPG_OK)
        return input->fault_line = first.line, status;
    if (first.length > SPG_MOST_COLUMNS)
        return SPG_FAIL_AT(input, first.line, error,
                           "the row has %" PRId64 " cells, past the limit of %d", first.length,
                           SPG_MOST_COLUMNS);
    sample->row_count = split_rows(start, sample, &cells);
    sample->all_rows = sample->rows = spg_alloc(sample->row_count, sizeof *sample->rows);
    sample->all_cells = spg_alloc(cells, sizeof *sample->all_cells);
    if (!sample->all_rows || !sample->all_cells)
        return spg_out_of_memory(error);
    split_rows(start, sample, &cells);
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

static void adopt_header(spg_sample *sample, spg_row *header)
{
    const spg_row *next = sample->row_count > 0 ? sample->rows : header;
    if (spg_is_all_integers(header) && header->count != next->count)
        return; /* a line of counts heads no columns */
    /* R quotes the row names, and leaves their heading out. */
    if (next->count == header->length + 1 && *next->text.start == '"') {
        *--header->cells = (spg_text){"", 0};
        header->count = ++header->length;
    }
    sample->header = header->cells;
    sample->header_line = header->line;
    sample->columns = header->count;
}

static void place_header(spg_sample *sample, spg_cursor start, int64_t header)
{
    spg_row *first = sample->all_rows + spg_max_i64(header, 0);
    sample->preamble =
        spg_text_between(start.at, sample->row_count > 0 ? first->text.start : start.end);
    sample->data = start;
    sample->data.at = spg_text_end(sample->preamble);
    sample->data.line = sample->row_count > 0 ? first->line : 1;
    sample->rows += header + 1;
    sample->row_count -= header + 1;
    sample->columns = count_columns(sample->rows, sample->row_count);
    if (header < 0)
        return;
    spg_row again = {0};
    if (spg_next_row(&sample->data, &sample->dialect, &again, NULL) == SPG_OK)
        adopt_header(sample, first);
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
    place_header(sample, start, header);
    dialect->doubt_comments = !options->comment;
    return SPG_OK;
}

void spg_sample_release(spg_sample *sample)
{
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

spg_status spg_judge_commas(spg_input *input, const spg_sample *sample, int64_t column,
                            bool *decimal, spg_error *error)
{
    const spg_row *doubtful = NULL;
    bool has_point = false;
    for (const spg_row *row = sample->rows; row < sample->rows + sample->row_count; row++) {
        const spg_text cell = spg_cell(row, column);
        const char *comma = memchr(cell.start, ',', cell.length);
        *decimal |= comma != NULL;
        has_point |= !comma && memchr(cell.start, '.', cell.length);
        if (comma && spg_text_end(cell) - comma == 4 && !doubtful)
            doubtful = row;
    }
    if (doubtful && has_point)
        return SPG_FAIL_AT(
            input, doubtful->line, error,
            "the comma in \"%.*s\" may separate thousands, since column %s has decimal "
            "points too; save the numbers without such commas",
            SPG_QUOTED(spg_cell(doubtful, column)), spg_label_column(sample, column).text);
    return SPG_OK;
}
