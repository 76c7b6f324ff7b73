#include "io/text/rows.h"

#include "core/error.h"
#include "io/text/numbers.h"

spg_status spg_head_cursor(spg_input *input, spg_cursor *cursor, spg_error *error)
{
    const spg_byte_block *head = &input->head;
    if (spg_input_starts_with(input, "\xFF\xFE", 2) || spg_input_starts_with(input, "\xFE\xFF", 2))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the text starts as UTF-16 does; pass --encoding UTF-16");
    if (memchr(head->bytes, '\0', head->length))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "this is not UTF-8 text, since it holds NUL bytes; export a spreadsheet as CSV, give "
            "an archive its extension, or name the encoding with --encoding");
    const char *start =
        head->bytes + (spg_input_starts_with(input, SPG_BYTE_ORDER_MARK, 3) ? 3 : 0);
    const char *end = head->bytes + head->length - !head->last; /* a CR there may be half a CRLF */
    while (!head->last && end > start &&
           !(spg_is_line_end(end[-1]) && spg_past_line_end(end - 1) == end))
        end--;
    if (!head->last && end == start)
        return SPG_FAIL_AT(input, 1, error, "the line is longer than the limit of %d MiB",
                           SPG_LONGEST_LINE >> 20);
    *cursor = (spg_cursor){start, end, 1, spg_shadow_distance(head)};
    return SPG_OK;
}

spg_text spg_trim(spg_text text)
{
    while (text.length > 0 && spg_is_blank(text.start[0]))
        text = (spg_text){text.start + 1, text.length - 1};
    while (text.length > 0 && spg_is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

spg_text spg_next_word(spg_text *text)
{
    const char *end = spg_text_end(*text), *start = text->start;
    while (start < end && spg_is_blank(*start))
        start++;
    const char *stop = start;
    while (stop < end && !spg_is_blank(*stop))
        stop++;
    *text = spg_text_between(stop, end);
    return spg_text_between(start, stop);
}

static const char *find_line_end(const char *at)
{
    while (!spg_is_line_end(*at))
        at++;
    return at;
}

spg_text spg_next_line(spg_cursor *cursor)
{
    if (cursor->at >= cursor->end)
        return (spg_text){NULL, 0};
    const spg_text line = spg_text_between(cursor->at, find_line_end(cursor->at));
    cursor->at = spg_past_line_end(spg_text_end(line));
    cursor->line++;
    return spg_trim(line);
}

bool spg_looks_like_formula(spg_text name)
{
    double number;
    size_t first = 0;
    while (first < name.length && name.start[first] == '\'')
        first++;
    const spg_text rest = {name.start + first, name.length - first};
    return rest.length > 0 && strchr("=+-@", rest.start[0]) &&
           !spg_parse_number(rest, false, &number);
}

static const char *skip_padding(const char *at, char delimiter)
{
    while (*at == ' ' || (*at == '\t' && delimiter != '\t'))
        at++;
    return at;
}

static bool ends_cell(const char *at, const spg_dialect *dialect)
{
    const spg_text tail = dialect->delimiter_tail;
    if (*at == dialect->delimiter)
        return tail.length == 0 || memcmp(at + 1, tail.start, tail.length) == 0;
    return spg_is_line_end(*at) || (*at == '\t' && dialect->delimiter == SPG_BLANKS);
}

/* Sixteen bytes at a time: a cell's length is what the processor cannot predict. */
static const char *find_delimiter(const char *at, char delimiter)
{
    typedef char bytes __attribute__((vector_size(16)));
    const char other = (char)(delimiter == SPG_BLANKS ? '\t' : delimiter);
    for (;; at += sizeof(bytes)) {
        bytes chunk;
        uint64_t halves[2];
        memcpy(&chunk, at, sizeof chunk);
        const bytes ends =
            (bytes)((chunk == delimiter) | (chunk == other) | (chunk == '\n') | (chunk == '\r'));
        memcpy(halves, &ends, sizeof halves);
        if (halves[0] | halves[1])
            return at +
                   (halves[0] ? __builtin_ctzll(halves[0]) : 64 + __builtin_ctzll(halves[1])) / 8;
    }
}

static const char *find_cell_end(const char *at, const spg_dialect *dialect)
{
    if (dialect->has_tuples && *at == '(')
        at += strcspn(at, ")\r\n");
    at = find_delimiter(at, dialect->delimiter);
    while (dialect->delimiter_tail.length > 0 && !ends_cell(at, dialect))
        at = find_delimiter(at + 1, dialect->delimiter);
    return at;
}

static spg_text undouble_quotes(spg_text cell, char *room)
{
    char *next = room;
    for (size_t i = 0; i < cell.length; i += 1 + (cell.start[i] == '"'))
        *next++ = cell.start[i];
    return spg_text_between(room, next);
}

/* Leaves `cell` NULL where the quotes turn out to be part of a name, as in: "Weird Al" Yankovic. */
static spg_status take_quoted_cell(spg_cursor *cursor, const spg_dialect *dialect, spg_text *cell,
                                   spg_error *error)
{
    const char *first = cursor->at + 1, *at = first, delimiter = dialect->delimiter;
    int64_t lines = 0;
    bool doubled = false;
    for (; at < cursor->end && (*at != '"' || at[1] == '"'); at += 1 + (*at == '"')) {
        doubled |= *at == '"';
        lines += spg_is_line_end(*at) && spg_past_line_end(at) == at + 1;
    }
    const char *after = at >= cursor->end         ? NULL
                        : delimiter == SPG_BLANKS ? at + 1
                                                  : skip_padding(at + 1, delimiter);
    if (after && ends_cell(after, dialect)) {
        *cell = doubled
                    ? undouble_quotes(spg_text_between(first, at), (char *)first + cursor->shadow)
                    : spg_text_between(first, at);
        cursor->at = after;
        cursor->line += lines;
    } else if (!after || lines > 0) {
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a quote opens and never closes; close it, and write a quote within a name as \"\"");
    }
    return SPG_OK;
}

/* NetworkX ends a row with the edge's attributes, as in {'weight': 2, 'kind': 'road'}. */
static bool starts_attributes(const char *at, int64_t position)
{
    return at[0] == '{' && position == 2 && (at[1] == '\'' || at[1] == '}');
}

static spg_status take_cell(spg_cursor *cursor, const spg_dialect *dialect, int64_t position,
                            spg_text *cell, spg_error *error)
{
    const char *start = cursor->at;
    *cell = (spg_text){NULL, 0};
    if (*start == '"')
        SPG_TRY(take_quoted_cell(cursor, dialect, cell, error));
    if (!cell->start) {
        cursor->at = starts_attributes(start, position) ? find_line_end(start)
                                                        : find_cell_end(start, dialect);
        *cell = spg_text_between(start, cursor->at);
        while (cell->length > 0 && spg_is_blank(start[cell->length - 1]))
            cell->length--;
    }
    if (dialect->guarded && cell->start[0] == '\'' && spg_looks_like_formula(*cell))
        *cell = (spg_text){cell->start + 1, cell->length - 1};
    return SPG_OK;
}

static spg_status split_row(spg_cursor *cursor, const spg_dialect *dialect, spg_row *row,
                            spg_error *error)
{
    const char delimiter = dialect->delimiter;
    row->count = row->length = 0;
    row->text.start = cursor->at;
    for (;; cursor->at += 1 + dialect->delimiter_tail.length) {
        spg_text cell;
        cursor->at = skip_padding(cursor->at, delimiter);
        if (delimiter == SPG_BLANKS && spg_is_line_end(*cursor->at))
            break;
        SPG_TRY(take_cell(cursor, dialect, row->length, &cell, error));
        if (row->length < row->capacity)
            row->cells[row->length] = cell;
        row->length++;
        row->count = cell.length > 0 ? row->length : row->count;
        if (spg_is_line_end(*cursor->at))
            break;
    }
    row->text = spg_text_between(row->text.start, cursor->at);
    cursor->at = spg_past_line_end(cursor->at);
    cursor->line++;
    return SPG_OK;
}

/* A spreadsheet writes #N/A where a look-up found nothing. */
static bool starts_comment(const spg_dialect *dialect, const char *line)
{
    for (const char *mark = dialect->comment; *mark; mark++)
        if (*mark == *line)
            return strncmp(line, "#N/A", 4) != 0;
    return false;
}

static bool starts_word(char first)
{
    const int lower = first | 0x20;
    return spg_is_digit(first) || (lower >= 'a' && lower <= 'z') || first == '_' ||
           (signed char)first < 0;
}

spg_status spg_next_row(spg_cursor *cursor, const spg_dialect *dialect, spg_row *row,
                        spg_error *error)
{
    while (cursor->at < cursor->end) {
        if (memcmp(cursor->at, SPG_BYTE_ORDER_MARK, 3) == 0) /* where files were joined */
            cursor->at += 3;
        const char *first = skip_padding(cursor->at, dialect->delimiter);
        row->line = cursor->line;
        row->doubtful = starts_comment(dialect, first);
        if (row->doubtful && !(dialect->doubt_comments && starts_word(first[1]))) {
            spg_next_line(cursor);
            continue;
        }
        SPG_TRY(split_row(cursor, dialect, row, error));
        if (row->count > 0)
            return SPG_OK;
        if (!row->emptied_line && spg_trim(row->text).length > 0)
            row->emptied_line = row->line + 1;
    }
    row->text = (spg_text){NULL, 0};
    row->count = row->length = 0;
    return SPG_OK;
}

spg_status spg_first_row(spg_input *input, const spg_dialect *dialect, spg_cursor *cursor,
                         spg_row *row, spg_error *error)
{
    SPG_TRY(spg_head_cursor(input, cursor, error));
    const spg_status status = spg_next_row(cursor, dialect, row, error);
    input->fault_line = row->line;
    return status == SPG_OK && !row->text.start ? SPG_FAIL_AT(input, 0, error, "the file is empty")
                                                : status;
}

static bool has_columns(const spg_row *row, int64_t columns)
{
    return row->count <= columns && columns <= row->length;
}

static bool repeats_header(const spg_row *row, const spg_text *header, int64_t columns)
{
    for (int64_t column = 0; column < columns; column++)
        if (row->cells[column].length != header[column].length ||
            strncasecmp(row->cells[column].start, header[column].start, header[column].length) != 0)
            return false;
    return true;
}

spg_status spg_next_full_row(spg_cursor *cursor, const spg_dialect *dialect, int64_t columns,
                             spg_row *row, spg_error *error)
{
    bool full;
    do {
        SPG_TRY(spg_next_row(cursor, dialect, row, error));
        full = has_columns(row, columns);
        if (!full && dialect->delimiter == '\t' && row->text.start &&
            spg_is_numbers_between_blanks(row->text)) {
            spg_cursor again = {row->text.start, spg_text_end(row->text), row->line, 0};
            SPG_TRY(split_row(&again, &(spg_dialect){.delimiter = SPG_BLANKS}, row, error));
            full = has_columns(row, columns);
        }
    } while (row->text.start && row->doubtful && !full);
    if (row->text.start && row->doubtful)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "\"%.*s\" may be a comment or a row; pass --comment '%c' or --comment none",
                        SPG_QUOTED(row->text), spg_trim(row->text).start[0]);
    const int64_t found = row->count > columns ? row->count : row->length;
    if (row->text.start && !full)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "\"%.*s\" has %" PRId64 " cell%s, but the rows before it have %" PRId64
                        "; mend the row, or see --delimiter (for features, --feature-delimiter)",
                        SPG_QUOTED(row->text), found, spg_plural(found), columns);
    if (row->text.start && dialect->header && repeats_header(row, dialect->header, columns))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the header stands here again, as where files were joined; remove this line");
    return SPG_OK;
}

bool spg_is_numbers_between_blanks(spg_text line)
{
    int count = 0;
    double number;
    for (spg_text rest = line, word; (word = spg_next_word(&rest)).length > 0; count++)
        if (!spg_parse_number(word, true, &number) || word.start[word.length - 1] == ',' ||
            word.start[0] == ',')
            return false;
    return count >= 2 && !memmem(line.start, line.length, "\t\t", 2);
}
