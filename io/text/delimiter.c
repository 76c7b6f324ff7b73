/* Which delimiter and which decimal mark a table uses. */
#include "io/text/numbers.h"
#include "io/text/sample.h"

static const char CANDIDATES[] = "\t;|,";

static spg_text without_attributes(spg_text line)
{
    const char *brace = memchr(line.start, '{', line.length);
    return brace && (brace[1] == '\'' || brace[1] == '}') ? spg_text_between(line.start, brace)
                                                          : line;
}

/* A bit for each of the candidates that stands outside quotes. */
static unsigned candidates_in(spg_text line)
{
    unsigned found = 0;
    bool quoted = false;
    for (size_t i = 0; i < line.length; i++) {
        const char character = line.start[i], *candidate = strchr(CANDIDATES, character);
        if (character == '"')
            quoted = !quoted && (i == 0 || strchr("\t;|, \"", line.start[i - 1]));
        if (candidate && !quoted)
            found |= 1U << (candidate - CANDIDATES);
    }
    return found;
}

char spg_choose_delimiter(spg_cursor lines, const char *comment)
{
    int rows = 0, numeric = 0, spaced = 0, holding[sizeof CANDIDATES] = {0};
    for (spg_text line; rows < SPG_SAMPLE_ROWS && (line = spg_next_line(&lines)).start;) {
        if (line.length == 0 || strchr(comment, line.start[0]))
            continue;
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

const char *spg_delimiter_words(char delimiter)
{
    static const char *const WORDS[] = {"tab-separated", "semicolon-separated", "pipe-separated",
                                        "comma-separated"};
    const char *candidate = strchr(CANDIDATES, delimiter);
    return candidate                 ? WORDS[candidate - CANDIDATES]
           : delimiter == SPG_BLANKS ? "blank-separated"
                                     : "delimited as asked";
}

spg_dialect spg_choose_dialect(const spg_input *input, spg_cursor lines)
{
    const spg_text_options *options = &input->text;
    const char *comment = options->comment ? options->comment : "#%";
    return (spg_dialect){
        .delimiter =
            (char)(options->delimiter ? *options->delimiter : spg_choose_delimiter(lines, comment)),
        .comment = comment,
        .guarded = spg_text_ends_with(input->name, ".csv")};
}
