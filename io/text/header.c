/* Which row of a table, if any, is its header. */
#include "graph/names/names.h"
#include "io/text/numbers.h"
#include "io/text/sample.h"

static const char *const SOURCE_WORDS[] = {"source", "src", "from", NULL};
static const char *const TARGET_WORDS[] = {"target", "dst", "to", NULL};

enum {
    MOST_TITLE_ROWS = 5,
    MOST_HEADINGS = 64, /* whose words are weighed */
    ROWS_TO_SHOW_A_LIST = 3,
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

/* A date counts as one. */
static bool is_number(const evidence *known, spg_text cell)
{
    double number;
    return spg_parse_number(cell, known->decimal_comma, &number) ||
           spg_type_cell(cell, false).type == SPG_VALUE_TIME;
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

static bool has_digit(spg_text cell)
{
    for (size_t i = 0; i < cell.length; i++)
        if (spg_is_digit(cell.start[i]))
            return true;
    return false;
}

static uint32_t markers_of(const spg_heading *heading)
{
    return (heading->sources | heading->targets) & ~SPG_ORDINAL_OPPOSITIONS;
}

/* The meaning of a cell as a heading; none where the cells below it, as user_7 does below user_1,
 * often mean the same. */
static spg_heading read_as_heading(const evidence *known, const spg_row *row, int64_t column)
{
    const spg_text cell = spg_cell(row, column);
    const spg_heading own = spg_parse_heading(cell);
    int64_t alike = 0;
    for (const spg_row *below = row + 1; (own.topic || markers_of(&own)) && below < known->end;
         below++) {
        const spg_heading other = spg_parse_heading(spg_cell(below, column));
        alike += other.topic == own.topic && other.entity == own.entity &&
                 markers_of(&other) == markers_of(&own) &&
                 has_digit(spg_cell(below, column)) == has_digit(cell);
    }
    return (own.topic || markers_of(&own)) && 4 * alike < known->end - row ? own : (spg_heading){0};
}

typedef struct vocabulary {
    int64_t cells, on_a_topic, of_ids;
    bool names_the_ends;
} vocabulary;

static vocabulary weigh_words(const evidence *known, const spg_row *row)
{
    spg_heading headings[MOST_HEADINGS];
    vocabulary found = {.cells = spg_min_i64(row->count, MOST_HEADINGS)};
    for (int64_t i = 0; i < found.cells; i++) {
        headings[i] = read_as_heading(known, row, i);
        found.on_a_topic += headings[i].topic != SPG_TOPIC_NONE;
        found.of_ids += headings[i].topic == SPG_TOPIC_ID;
    }
    for (const spg_heading *source = headings; source < headings + found.cells; source++)
        for (const spg_heading *target = headings; target < headings + found.cells; target++)
            found.names_the_ends |=
                spg_are_opposed(source, target) && spg_share_a_stem(source, target);
    return found;
}

static bool names_a_node(const evidence *known, const spg_row *row)
{
    for (int64_t column = 0; column < spg_min_i64(row->count, MOST_HEADINGS); column++)
        if (spg_names_find_text(known->nodes, spg_cell(row, column)) >= 0)
            return true;
    return spg_names_find_text(known->nodes, spg_trim(row->text)) >= 0;
}

/* Whether a row of several cells names no node, though all the rows below it do. */
static bool stands_above_nodes(const evidence *known, const spg_row *row)
{
    for (const spg_row *below = row + 1; below < known->end; below++)
        if (!names_a_node(known, below) || spg_text_equal(spg_cell(below, 1), spg_cell(row, 1)))
            return false;
    return row->count > 1 && known->end - row > ROWS_TO_SHOW_A_LIST;
}

/* As in "who,age" above "ann,31". In a list, "New York" may stand above "Route 66". */
static bool heads_numbers_beside_nodes(const evidence *known, const spg_row *row)
{
    if (spg_names_find_text(known->nodes, spg_trim(row[1].text)) >= 0 ||
        !names_a_node(known, row + 1))
        return false;
    for (int64_t column = 0; column < row->count; column++)
        if (is_number(known, spg_cell(row + 1, column)) && !spg_is_missing(spg_cell(row, column)) &&
            (row + 2 == known->end || is_text_above_numbers(known, row, column)))
            return true;
    return false;
}

/* Words that head columns may be names too, so they count only in a row with no numbers and no
 * sign of a node. */
static bool reads_as_headings(const evidence *known, const spg_row *row)
{
    const bool of_edges = known->kind == SPG_TABLE_OF_EDGES;
    if (count_numbers(known, row) > 0 ||
        (of_edges ? recurs_below(known, row) : !known->nodes || names_a_node(known, row)))
        return false;
    const vocabulary words = weigh_words(known, row);
    if (words.on_a_topic >= 2 && 2 * words.on_a_topic >= words.cells)
        return true;
    if (of_edges)
        return words.names_the_ends;
    if (known->kind == SPG_TABLE_OF_NAMES && row->count == 1 && words.on_a_topic > 0 &&
        names_a_node(known, row + 1))
        return true;
    return words.of_ids > 0 ||
           (known->kind == SPG_TABLE_OF_NAMES &&
            (stands_above_nodes(known, row) || heads_numbers_beside_nodes(known, row)));
}

static bool has_plain_words(const spg_row *row, spg_table_kind kind)
{
    return kind == SPG_TABLE_OF_EDGES
               ? holds_word(row, SOURCE_WORDS) && holds_word(row, TARGET_WORDS)
               : holds_word(row, SPG_KEY_WORDS);
}

static bool has_heading_words(const evidence *known, const spg_row *row)
{
    return has_plain_words(row, known->kind) ||
           (row + 1 < known->end && reads_as_headings(known, row));
}

bool spg_has_heading_words(const spg_row *rows, int64_t count, spg_table_kind kind,
                           const spg_names *nodes)
{
    return has_heading_words(&(evidence){rows + count, kind, true, nodes}, rows);
}

/* As the first row of an adjacency table does: it holds the first cell of each row below, where a
 * number follows. */
static bool names_the_rows(const evidence *known, const spg_row *row)
{
    for (const spg_row *below = row + 1; below < known->end; below++) {
        int64_t column = 0;
        while (column < row->count && !spg_text_equal(row->cells[column], spg_cell(below, 0)))
            column++;
        if (column == row->count || spg_type_cell(spg_cell(below, 1), true).type == SPG_VALUE_TEXT)
            return false;
    }
    return known->end - row > ROWS_TO_SHOW_A_LIST && known->end - row <= row->count + 1 &&
           (!is_number(known, spg_cell(row, 0)) &&
            (spg_cell(row, 0).length == 0 || count_numbers(known, row) == 0));
}

/* The names along the top of a matrix may recur down its side. */
static bool has_empty_corner(const evidence *known, const spg_row *row)
{
    return spg_cell(row, 0).length == 0 && row->count > 2 && count_numbers(known, row) == 0 &&
           is_text_above_numbers(known, row, 1) && is_text_above_numbers(known, row, 2);
}

static bool calls_itself_a_header(const evidence *known, const spg_row *row)
{
    /* In an edge list "name" may well be a node. */
    return has_heading_words(known, row) || has_empty_corner(known, row) ||
           (holds_word(row, SPG_KEY_WORDS) && !recurs_below(known, row)) ||
           (known->kind == SPG_TABLE_OF_EDGES && names_the_rows(known, row)) ||
           (known->kind != SPG_TABLE_OF_NAMES && counts_from_zero_after_an_index(row));
}

/* A title is never all numbers. One as long as the header has none at all, and it takes heading
 * words that are no nodes to tell it from a row of data. */
static bool are_titles(const evidence *known, const spg_row *first, const spg_row *header)
{
    const bool unmistakable =
        has_plain_words(header, known->kind) && !recurs_below(known, header) &&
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
    /* Any first line of a list may be a name, except the one in which Excel gives the delimiter. */
    const int64_t titles = kind != SPG_TABLE_OF_NAMES
                               ? MOST_TITLE_ROWS
                               : count > 0 && spg_text_starts_with(rows->text, "sep=");
    const int64_t candidates = spg_min_i64(count, titles + 1);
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
