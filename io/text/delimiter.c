/* Which delimiter a table uses. */
#include "io/text/numbers.h"
#include "io/text/sample.h"

static const char CANDIDATES[] = "\t;|,";

static spg_text without_attributes(spg_text line)
{
    const char *brace = memchr(line.start, '{', line.length);
    return brace && (brace[1] == '\'' || brace[1] == '}') ? spg_text_between(line.start, brace)
                                                          : line;
}

/* Tools that align numbers mix spaces and tabs freely, but two tabs in a row may be an empty cell.
 */
static bool is_numbers_between_blanks(spg_text line)
{
    int count = 0;
    double number;
    for (spg_text rest = line, word; (word = spg_next_word(&rest)).length > 0; count++)
        if (!spg_parse_number(word, true, &number) || word.start[word.length - 1] == ',' ||
            word.start[0] == ',')
            return false;
    return count >= 2 && !memmem(line.start, line.length, "\t\t", 2);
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
    int rows = 0, numeric = 0, holding[sizeof CANDIDATES] = {0};
    bool empty_tab_cell = false;
    for (const char *start = lines.at; rows < SPG_SAMPLE_ROWS && start < lines.end;
         start = lines.at) {
        const spg_text line = spg_next_line(&lines);
        if (line.length == 0 || strchr(comment, line.start[0]))
            continue;
        const unsigned found = candidates_in(without_attributes(line));
        for (size_t i = 0; CANDIDATES[i]; i++)
            holding[i] += (int)(found >> i & 1);
        numeric += is_numbers_between_blanks(line);
        empty_tab_cell |=
            found & 1 && (*start == '\t' || memmem(line.start, line.length, "\t\t", 2));
        rows++;
    }
    if (numeric == rows && !empty_tab_cell)
        return SPG_BLANKS;
    for (size_t i = 0; CANDIDATES[i]; i++) {
        /* Under a header, tabs alone keep headings with spaces whole. */
        const bool decimal_commas = CANDIDATES[i] == ',' && 2 * numeric > rows;
        const bool mixed_blanks =
            CANDIDATES[i] == '\t' && 2 * numeric > rows && holding[i] < numeric;
        if (2 * holding[i] > rows && !decimal_commas && !mixed_blanks)
            return CANDIDATES[i];
    }
    return SPG_BLANKS;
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
