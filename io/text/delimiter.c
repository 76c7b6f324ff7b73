/* Which delimiter and which decimal mark a table uses. */
#include "io/text/numbers.h"
#include "io/text/sample.h"

static const char CANDIDATES[] = "\t;|,";
static const char *const LONG_CANDIDATES[] = {"::", "<SEP>", "~|~", "|~|", "->"};

static spg_text without_attributes(spg_text line)
{
    const char *brace = memchr(line.start, '{', line.length);
    return brace && (brace[1] == '\'' || brace[1] == '}') ? spg_text_between(line.start, brace)
                                                          : line;
}

/* A bit for each of the candidates that stands outside quotes, and outside leading tuples. */
static unsigned candidates_in(spg_text line)
{
    unsigned found = 0;
    bool quoted = false, in_tuple = false;
    for (size_t i = 0; i < line.length; i++) {
        const char character = line.start[i], *candidate = strchr(CANDIDATES, character);
        if (character == '"')
            quoted = !quoted && (i == 0 || strchr("\t;|, \"", line.start[i - 1]));
        in_tuple = line.start[0] == '(' && (character == '(' || (in_tuple && character != ')'));
        if (candidate && !quoted && !in_tuple)
            found |= 1U << (candidate - CANDIDATES);
    }
    return found;
}

static spg_text next_data_line(spg_cursor *lines, const char *comment)
{
    spg_text line;
    do
        line = spg_next_line(lines);
    while (line.start && (line.length == 0 || strchr(comment, line.start[0])));
    return line;
}

char spg_choose_delimiter(spg_cursor lines, const char *comment)
{
    int rows = 0, numeric = 0, spaced = 0, holding[sizeof CANDIDATES] = {0};
    for (spg_text line; rows < SPG_SAMPLE_ROWS && (line = next_data_line(&lines, comment)).start;) {
        const unsigned found = candidates_in(without_attributes(line));
        for (size_t i = 0; CANDIDATES[i]; i++)
            holding[i] += (int)(found >> i & 1);
        const bool numbers = spg_is_numbers_between_blanks(line);
        numeric += numbers;
        spaced += numbers && memchr(line.start, ' ', line.length);
        rows++;
    }
    if (2 * numeric > rows) /* any commas are decimal ones */
        return spaced > 0 ? SPG_BLANKS : '\t';
    for (size_t i = 0; CANDIDATES[i]; i++)
        if (2 * holding[i] > rows)
            return CANDIDATES[i];
    return SPG_BLANKS;
}

bool spg_shows_decimal_commas(const spg_row *rows, int64_t count)
{
    bool comma = false, point = false;
    for (const spg_row *row = rows; row < rows + count; row++) {
        for (const spg_text *cell = row->cells; cell < row->cells + row->count; cell++) {
            double number;
            if (!spg_parse_number(*cell, true, &number))
                continue;
            comma |= memchr(cell->start, ',', cell->length) != NULL;
            point |= memchr(cell->start, '.', cell->length) && !spg_looks_grouped(*cell, '.');
        }
    }
    return comma && !point;
}

const char *spg_delimiter_words(const spg_dialect *dialect)
{
    static const char *const WORDS[] = {"tab-separated", "semicolon-separated", "pipe-separated",
                                        "comma-separated"};
    const char *candidate = strchr(CANDIDATES, dialect->delimiter);
    if (dialect->delimiter == SPG_BLANKS)
        return "blank-separated";
    return candidate && dialect->delimiter_tail.length == 0 ? WORDS[candidate - CANDIDATES]
                                                            : "delimited";
}

static void set_delimiter(spg_dialect *dialect, spg_text delimiter)
{
    dialect->delimiter = delimiter.start[0];
    dialect->delimiter_tail = (spg_text){delimiter.start + 1, delimiter.length - 1};
}

/* How many cells each of the first rows has, or 0 where they differ. */
static int64_t count_cells(spg_cursor lines, const spg_dialect *dialect)
{
    spg_row row = {0};
    int64_t cells = 0;
    for (int i = 0; i < SPG_SAMPLE_ROWS && spg_next_row(&lines, dialect, &row, NULL) == SPG_OK &&
                    row.text.start;
         i++) {
        if (i > 0 && row.length != cells)
            return 0;
        cells = row.length;
    }
    return cells;
}

/* A list within a cell, as in 1,Heat,Action|Crime, holds a candidate too, but not evenly. */
static void prefer_even_rows(spg_cursor lines, spg_dialect *dialect)
{
    const char *chosen = strchr(CANDIDATES + 1, dialect->delimiter);
    if (!chosen || count_cells(lines, dialect) > 0)
        return;
    for (spg_dialect trial = *dialect; (trial.delimiter = *++chosen);) {
        if (count_cells(lines, &trial) > 1) {
            *dialect = trial;
            return;
        }
    }
}

/* As in "New York -> Los Angeles", but not in "a -> b 1.5". */
static bool splits_phrases(spg_text line, const spg_dialect *dialect)
{
    return dialect->delimiter == SPG_BLANKS && memmem(line.start, line.length, " -> ", 4) &&
           !spg_is_digit(spg_text_end(line)[-1]);
}

/* Names such as std::map hold "::" too, so it delimits only where no single character does. */
static void try_long_delimiters(spg_cursor lines, spg_dialect *dialect)
{
    const spg_text first =
        next_data_line(&(spg_cursor){lines.at, lines.end, 0, 0}, dialect->comment);
    for (size_t i = 0; first.start && i < SPG_COUNT_OF(LONG_CANDIDATES); i++) {
        const char *candidate = LONG_CANDIDATES[i];
        spg_dialect trial = *dialect;
        set_delimiter(&trial, spg_text_of(candidate));
        if (memmem(first.start, first.length, candidate, strlen(candidate)) &&
            count_cells(lines, &trial) > 1 &&
            (strchr(candidate, dialect->delimiter) || count_cells(lines, dialect) < 2 ||
             splits_phrases(first, dialect))) {
            *dialect = trial;
            return;
        }
    }
}

spg_dialect spg_choose_dialect(const spg_input *input, spg_cursor lines)
{
    const spg_text_options *options = &input->text;
    spg_dialect dialect = {.comment = options->comment ? options->comment : "#%",
                           .guarded = spg_text_ends_with(input->name, ".csv")};
    if (options->delimiter) {
        /* Cells lose the blanks around them anyway. */
        const spg_text trimmed = spg_trim(spg_text_of(options->delimiter));
        set_delimiter(&dialect, trimmed.length > 0 ? trimmed : (spg_text){options->delimiter, 1});
        return dialect;
    }
    dialect.delimiter = spg_choose_delimiter(lines, dialect.comment);
    dialect.has_tuples =
        dialect.delimiter != '\t' &&
        spg_text_starts_with(
            next_data_line(&(spg_cursor){lines.at, lines.end, 0, 0}, dialect.comment), "(");
    prefer_even_rows(lines, &dialect);
    try_long_delimiters(lines, &dialect);
    return dialect;
}
