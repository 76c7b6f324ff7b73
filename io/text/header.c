/* Which row of a table, if any, is its header. */
#include "graph/names.h"
#include "io/text/numbers.h"
#include "io/text/sample.h"

const char *const SPG_SOURCE_WORDS[] = {"source", "src", "from", NULL};
const char *const SPG_TARGET_WORDS[] = {"target", "dst", "to", NULL};
const char *const SPG_KEY_WORDS[] = {"node", "id", "name", NULL};
const char *const SPG_INDEX_WORDS[] = {"", "index", "Unnamed: 0", NULL};

enum {
    MOST_TITLE_ROWS = 5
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

/* A stray word far down should be reported as that, so it takes only most cells below. */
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
    return numbers > (known->kind == SPG_TABLE_OF_EDGES && column < 2 ? 8 * texts : texts);
}

bool spg_recurs_below(const spg_row *row, const spg_row *end)
{
    for (const spg_row *below = row + 1; below < end; below++)
        for (int64_t pair = 0; pair < 4; pair++)
            if (spg_cell(row, pair / 2).length > 0 &&
                spg_text_equal(spg_cell(row, pair / 2), spg_cell(below, pair % 2)))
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
    if (known->kind == SPG_TABLE_OF_NAMES ||
        (known->kind == SPG_TABLE_OF_EDGES &&
         (count_numbers(known, row) > 0 || spg_recurs_below(row, known->end))))
        return false;
    for (int64_t column = 0; column < row->count; column++)
        if (is_text_above_numbers(known, row, column))
            return true;
    return false;
}

static bool has_heading_words(const evidence *known, const spg_row *row)
{
    if (known->kind == SPG_TABLE_OF_EDGES && holds_word(row, SPG_SOURCE_WORDS) &&
        holds_word(row, SPG_TARGET_WORDS))
        return true;
    /* In an edge list "name" may well be a node. */
    const bool may_be_data = known->kind == SPG_TABLE_OF_EDGES && spg_recurs_below(row, known->end);
    return (holds_word(row, SPG_KEY_WORDS) && !may_be_data) ||
           (known->kind != SPG_TABLE_OF_NAMES && counts_from_zero_after_an_index(row));
}

/* A title has no column of its own below it: it is of another length than the header, or stands
 * above a header that is itself above numbers. */
static bool are_titles(const evidence *known, const spg_row *first, const spg_row *header)
{
    for (const spg_row *row = first; row < header; row++) {
        const bool same_length = row->count == header->count;
        if (count_numbers(known, row) == row->count ||
            (same_length && (count_numbers(known, row) > 0 || !has_heading_words(known, header) ||
                             !has_text_above_numbers(known, header))))
            return false;
    }
    return true;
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
        const bool fits_next =
            row + 1 == known.end || (row[1].count <= row->count + 1 && row->count <= row[1].length);
        if (has_heading_words(&known, row) && fits_next)
            return row - rows;
        if (has_text_above_numbers(&known, row) || has_heading_words(&known, row))
            header = row - rows;
    }
    return header;
}
