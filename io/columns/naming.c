#include "io/columns/naming.h"

#include "core/error.h"
#include "graph/names/integer_id.h"

#include <stdio.h>

enum {
    MOST_LISTED = 4,
    SHOWN_ROWS = 3,
    WIDEST_CELL = 16,
    WIDEST_LINE = 100
};

static int64_t find_heading(const spg_columns *table, spg_text choice)
{
    for (int exact = 1; table->headings && exact >= 0; exact--) {
        for (int64_t column = 0; column < table->count; column++) {
            const spg_text heading = table->headings[column];
            if (heading.length == choice.length &&
                (exact ? strncmp : strncasecmp)(heading.start, choice.start, choice.length) == 0)
                return column;
        }
    }
    return -1;
}

spg_status spg_chosen_column(const spg_columns *table, const char *flag, spg_text choice,
                             int64_t *column, spg_error *error)
{
    *column = find_heading(table, choice);
    return *column >= 0 ? SPG_OK : spg_numbered_column(table, flag, choice, column, error);
}

spg_status spg_numbered_column(const spg_columns *table, const char *flag, spg_text choice,
                               int64_t *column, spg_error *error)
{
    spg_whole number;
    if (spg_parse_whole(choice, &number) == SPG_WHOLE && number >= 1 && number <= table->count) {
        *column = (int64_t)number - 1;
        return SPG_OK;
    }
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "%s %.*s: there is no such column; give a heading%s or a number from 1 to %" PRId64, flag,
        SPG_QUOTED(choice), table->headings ? "" : " (the file seems to have none)", table->count);
}

spg_column_label spg_label_column(const spg_columns *table, int64_t column)
{
    spg_column_label label;
    if (table->headings && table->headings[column].length > 0)
        snprintf(label.text, sizeof label.text, "\"%.*s\"", SPG_QUOTED(table->headings[column]));
    else
        snprintf(label.text, sizeof label.text, "%" PRId64, column + 1);
    return label;
}

static bool needs_no_quotes(spg_text heading)
{
    for (size_t i = 0; i < heading.length; i++) {
        const int lower = heading.start[i] | 0x20;
        if (!spg_is_digit(heading.start[i]) && !(lower >= 'a' && lower <= 'z') &&
            heading.start[i] != '_')
            return false;
    }
    return heading.length > 0 && heading.length <= 40;
}

spg_column_label spg_flag_value(const spg_columns *table, int64_t column)
{
    spg_column_label value;
    if (table->headings && needs_no_quotes(table->headings[column]) &&
        find_heading(table, table->headings[column]) == column) {
        snprintf(value.text, sizeof value.text, "%.*s", SPG_QUOTED(table->headings[column]));
        return value;
    }
    snprintf(value.text, sizeof value.text, "%" PRId64, column + 1);
    if (find_heading(table, spg_text_of(value.text)) >= 0) /* a heading would win over the number */
        snprintf(value.text, sizeof value.text, "%" PRId64 ".0", column + 1);
    return value;
}

void spg_list_column(spg_column_list *list, const spg_columns *table, int64_t column)
{
    const size_t used = strlen(list->text);
    if (list->count <= MOST_LISTED)
        snprintf(list->text + used, sizeof list->text - used, "%s%s", used > 0 ? ", " : "",
                 list->count < MOST_LISTED ? spg_label_column(table, column).text : "...");
    list->count++;
}

typedef struct line {
    char text[WIDEST_LINE + WIDEST_CELL + 8];
} line;

/* The start of a cell, up to any control character, and cut between two characters of UTF-8. */
static spg_text shorten(spg_text cell)
{
    size_t length = 0;
    while (length < cell.length && length < WIDEST_CELL && (unsigned char)cell.start[length] >= ' ')
        length++;
    while (length > 0 && length < cell.length && (cell.start[length] & 0xC0) == 0x80)
        length--;
    return (spg_text){cell.start, length};
}

/* Puts the column's number, its heading and its first values at the end of the lines. */
static void show_column(const spg_columns *table, int64_t column, line *lines, int count)
{
    char number[24];
    spg_text cells[2 + SHOWN_ROWS] = {
        {number, snprintf(number, sizeof number, "[%" PRId64 "]", column + 1)}};
    const int first_row = table->headings ? 2 : 1;
    int64_t width = (int64_t)cells[0].length;
    for (int i = 1; i < count; i++) {
        cells[i] = shorten(i < first_row ? table->headings[column]
                                         : spg_values_of(table, column)[i - first_row].text);
        width = spg_max_i64(width, (int64_t)cells[i].length);
    }
    const size_t used = strlen(lines[0].text);
    for (int i = 0; i < count; i++)
        snprintf(lines[i].text + used, sizeof lines[i].text - used, "  %-*.*s", (int)width,
                 SPG_QUOTED(cells[i]));
}

spg_status spg_refuse_table(const spg_columns *table, const char *doubt, const char *remedy,
                            spg_error *error)
{
    line lines[2 + SHOWN_ROWS] = {0};
    const int count = 1 + (table->headings != NULL) + (int)spg_min_i64(SHOWN_ROWS, table->rows);
    for (int64_t column = 0; column < table->count && strlen(lines[0].text) < WIDEST_LINE; column++)
        show_column(table, column, lines, count);
    char shown[sizeof lines + 3 * SPG_COUNT_OF(lines)];
    size_t used = 0;
    for (int i = 0; i < count; i++) {
        used += snprintf(shown + used, sizeof shown - used, "\n  %s", lines[i].text);
        while (used > 3 && shown[used - 1] == ' ' && shown[used - 3] != '\n')
            shown[--used] = '\0';
    }
    return SPG_FAIL(error, SPG_ERROR_INPUT, "%s%s\n  %s", doubt, shown, remedy);
}
