/* Tables that are a matrix, with a cell and not a row for each edge. */
#include "io/columns/edge_roles.h"

#include "io/columns/naming.h"

enum {
    SMALLEST_MATRIX = 3,
    WIDEST_EDGE_LIST = 4 /* a square of numbers up to this size may well be one */
};

#define OR_EDGES "If each row is an edge instead, pass --source-column and --target-column."

/* The numbers in the columns from one on. */
typedef struct block {
    bool is_numeric, is_binary;
    int64_t cells, empty_cells; /* a zero is empty too */
} block;

static block survey_block(const spg_columns *table, int64_t first, int64_t end)
{
    block found = {true, true, 0, 0};
    for (int64_t column = first; column < spg_min_i64(end, table->profiled); column++) {
        const spg_profile *own = spg_profile_of(table, column);
        found.is_numeric &= own->present - own->numbers <= 1; /* the diagonal may have a dash */
        found.is_binary &= own->least >= 0 && own->greatest <= 1 && own->fractions == 0;
        found.cells += table->rows;
        found.empty_cells += table->rows - own->numbers + own->zeros;
    }
    return found;
}

static bool may_be_square(const spg_columns *table, int64_t size)
{
    return size >= SMALLEST_MATRIX && (table->is_whole ? table->rows == size : table->rows <= size);
}

static bool has_empty_diagonal(const spg_columns *table, int64_t first)
{
    for (int64_t row = 0; row < table->rows; row++)
        if (spg_values_of(table, first + row)[row].number != 0)
            return false;
    return true;
}

static bool is_a_heading(const spg_columns *table, spg_text name)
{
    for (int64_t column = 1; column < table->count; column++)
        if (spg_text_equal(table->headings[column], name))
            return true;
    return false;
}

/* pandas heads three rows of a weighted edge list ",0,1,2" too. */
bool spg_is_adjacency_table(const spg_columns *table)
{
    if (!table->headings || !may_be_square(table, table->count - 1) ||
        !survey_block(table, 1, table->count).is_numeric)
        return false;
    for (int64_t row = 0; row < table->rows; row++)
        if (!is_a_heading(table, spg_values_of(table, 0)[row].text))
            return false;
    return table->count > WIDEST_EDGE_LIST || !spg_is_numeric(spg_profile_of(table, 0)) ||
           has_empty_diagonal(table, 1);
}

static bool is_bare_square(const spg_columns *table)
{
    const block all = survey_block(table, 0, table->count);
    return all.is_numeric && spg_is_numeric(spg_profile_of(table, 0)) &&
           may_be_square(table, table->count) &&
           (table->count > WIDEST_EDGE_LIST || all.is_binary || has_empty_diagonal(table, 0));
}

static bool is_sparse(block cells)
{
    return cells.is_numeric && (cells.is_binary || 3 * cells.empty_cells >= cells.cells);
}

/* As a table of members and their clubs is: a name, and then marks or counts. */
static bool is_incidence_table(const spg_columns *table)
{
    const spg_profile *names = spg_profile_of(table, 0);
    const bool is_named =
        names->distinct == table->rows && (table->headings || !spg_is_numeric(names));
    if (table->count == SMALLEST_MATRIX)
        return is_named && !spg_is_numeric(names) && table->rows > SMALLEST_MATRIX &&
               table->headings && survey_block(table, 1, 3).is_numeric &&
               survey_block(table, 1, 3).is_binary;
    return table->rows >= SMALLEST_MATRIX && table->count > SMALLEST_MATRIX &&
           (is_named ? is_sparse(survey_block(table, 1, 3)) &&
                           is_sparse(survey_block(table, 1, table->count))
                     : survey_block(table, 0, table->count).is_binary &&
                           survey_block(table, 0, table->count).is_numeric);
}

spg_status spg_refuse_matrix(const spg_columns *table, spg_error *error)
{
    if (is_bare_square(table))
        return spg_refuse_table(table, "this looks like an adjacency matrix",
                                "To read it as one, pass --format matrix. " OR_EDGES, error);
    if (is_incidence_table(table) && table->is_whole && table->rows == table->count - 1)
        return spg_refuse_table(
            table, "this looks like a matrix whose columns have other names than its rows",
            "Pass --format matrix if they are the same nodes in the same order, and else --format "
            "matrix --bipartite. " OR_EDGES,
            error);
    if (is_incidence_table(table))
        return spg_refuse_table(
            table, "this looks like a matrix whose rows and columns are two kinds of node",
            "To read it as one, pass --format matrix --bipartite. " OR_EDGES, error);
    return SPG_OK;
}
