/* Which row of a table, if any, is its header. */
#include "graph/names.h"
#include "io/text/numbers.h"
#include "io/text/sample.h"

const char *const SPG_SOURCE_WORDS[] = {"source", "src", "from", NULL};
const char *const SPG_TARGET_WORDS[] = {"target", "dst", "to", NULL};
const char *const SPG_KEY_WORDS[] = {"node", "node_id", "id", "name", NULL};

enum {
    MOST_TITLE_ROWS = 5,
    NUMBERS_PER_WORD_AMONG_IDS = 8
};

typedef struct evidence {
    const spg_row *end;
    spg_table_kind kind;
    bool decimal_comma;
    const spg_names *nodes;
} evidence;

static bool holds_word(const spg_row *row, const char *const *words)
{
    for (int64_t column = 0; column < row->count; column++)
        if (spg_text_among(spg_cell(row, column), words) >= 0)
            return true;
    return false;
}

static bool is_number(const evidence *known, spg_text cell)
{
    double number;
    return spg_parse_number(cell, known->decimal_comma, &number);
}

static int64_t count_numbers(const evidence *known, const spg_row *row)
{
    int64_t numbers = 0;
    for (int64_t column = 0; column < row->count; column++)
        numbers += is_number(known, spg_cell(row, column));
    return numbers;
}

/* A stray word further down should be reported as that, so most cells are enough. Ids may well mix
 * words and numbers, so nearly all of theirs must be numbers. */
static bool is_text_above_numbers(const evidence *known, const spg_row *row, int64_t column)
{
    const spg_text cell = spg_cell(row, column);
    if (is_number(known, cell) || spg_is_missing(cell) ||
        (known->nodes && column == 0 && spg_names_find_text(known->nodes, cell) >= 0))
        return false;
    int64_t numbers = 0, texts = 0;
    for (const spg_row *below = row + 1; below < known->end; below++) {
        const bool number = is_number(known, spg_cell(below, column));
        numbers += number;
        texts += !number && !spg_is_missing(spg_cell(below, column));
    }
    if (known->kind == SPG_TABLE_OF_NAMES)
        return numbers > 1 && texts == 0;
    const bool holds_ids = known->kind == SPG_TABLE_OF_EDGES && column < 2;
    return numbers > (holds_ids ? NUMBERS_PER_WORD_AMONG_IDS : 1) * texts;
}

/* Whether either of a row's first two cells is an end of an edge below it. */
static bool recurs_below(const evidence *known, const spg_row *row)
{
    for (const spg_row *below = row + 1; below < known->end; below++)
        for (int own = 0; own < 2; own++)
            for (int other = 0; other < 2; other++)
                if (spg_cell(row, own).length > 0 &&
                    spg_text_equal(spg_cell(row, own), spg_cell(below, other)))
                    return true;
    return false;
}

/* What pandas writes for a frame with no column names: ",0,1,2". */
static bool counts_from_zero_after_an_index(const spg_row *row)
{
    int64_t number;
    for (int64_t column = 1; column < row->count; column++)
        if (!spg_parse_integer(spg_cell(row, column), &number) || number != column - 1)
            return false;
    return row->count > 1 && spg_cell(row, 0).length == 0;
}

static bool has_text_above_numbers(const evidence *known, const spg_row *row)
{
    if (known->kind != SPG_TABLE_OF_FEATURES &&
        (count_numbers(known, row) > 0 || recurs_below(known, row)))
        return false;
    for (int64_t column = 0; column < (known->kind == SPG_TABLE_OF_NAMES ? 1 : row->count);
         column++)
        if (is_text_above_numbers(known, row, column))
            return true;
    return false;
}

bool spg_has_heading_words(const spg_row *row, spg_table_kind kind)
{
    if (kind == SPG_TABLE_OF_EDGES)
        return holds_word(row, SPG_SOURCE_WORDS) && holds_word(row, SPG_TARGET_WORDS);
    return holds_word(row, SPG_KEY_WORDS);
}

static bool calls_itself_a_header(const evidence *known, const spg_row *row)
{
    /* In an edge list "name" may well be a node. */
    return spg_has_heading_words(row, known->kind) ||
           (holds_word(row, SPG_KEY_WORDS) && !recurs_below(known, row)) ||
           (known->kind != SPG_TABLE_OF_NAMES && counts_from_zero_after_an_index(row));
}

/* A title is never all numbers. One as long as the header has none at all, and it takes heading
 * words that are no nodes to tell it from a row of data. */
static bool are_titles(const evidence *known, const spg_row *first, const spg_row *header)
{
    const bool unmistakable =
        spg_has_heading_words(header, known->kind) && !recurs_below(known, header) &&
        (known->kind == SPG_TABLE_OF_EDGES || has_text_above_numbers(known, header));
    for (const spg_row *row = first; row < header; row++) {
        const int64_t numbers = count_numbers(known, row);
        if (numbers == row->count || (row->count == header->count &&
                                      (numbers > 0 || !unmistakable || recurs_below(known, row))))
            return false;
    }
    return true;
}

/* R leaves out the heading of the row names, so a header may be one cell short. */
static bool fits_the_next_row(const evidence *known, const spg_row *row)
{
    return row + 1 == known->end || (row[1].count <= row->count + 1 && row->count <= row[1].length);
}

int64_t spg_choose_header(const spg_row *rows, int64_t count, spg_table_kind kind,
                          bool decimal_comma, const spg_names *nodes)
{
    const evidence known = {rows + count, kind, decimal_comma, nodes};
    const int64_t candidates =
        spg_min_i64(count, kind == SPG_TABLE_OF_NAMES ? 1 : MOST_TITLE_ROWS + 1);
    int64_t header = -1;
    for (const spg_row *row = rows; row < rows + candidates; row++) {
        if (!are_titles(&known, rows, row))
            continue;
        const bool named = calls_itself_a_header(&known, row);
        if (named && fits_the_next_row(&known, row))
            return row - rows;
        if (named || has_text_above_numbers(&known, row))
            header = row - rows;
    }
    return header;
}
