#include "io/read/edge_rules.h"

#include "core/context.h"
#include "core/error.h"
#include "io/text/numbers.h"

static const char *const WEIGHT_WORDS[] = {"weight", "value", "w", NULL};
static const char *const TIME_WORDS[] = {"time", "timestamp", "date", "year", "id", "key", NULL};
static const char *const TYPE_WORDS[] = {"type", NULL};
static const char *const DIRECTION_WORDS[] = {"directed", "undirected", NULL};

static const double SMALLEST_TIMESTAMP = 1e8;
static const double LATEST_IN_SECONDS = 4e9; /* since 1970; such times may have fractions */

enum {
    MOST_UNHEADED_COLUMNS = 4
};

static bool is_headed(const spg_sample *sample, int64_t column, const char *const *words)
{
    return sample->header && spg_text_among(sample->header[column], words) >= 0;
}

/* An index counts only with two more columns after it that are no weight. */
static int64_t first_after_index(const spg_sample *sample)
{
    int64_t first = spg_count_index_columns(sample);
    first += first < sample->columns &&
             is_headed(sample, first, (const char *[]){"id", "edge_id", NULL});
    while (first > 0 && (first + 2 > sample->columns || is_headed(sample, first + 1, WEIGHT_WORDS)))
        first--;
    return first;
}

/* The first column after any index that is neither `taken` nor, while there is a choice, a weight.
 */
static int64_t next_free_column(const spg_sample *sample, int64_t taken)
{
    const int64_t first = first_after_index(sample);
    int64_t column = first;
    while (column == taken || (column + 1 < sample->columns && first + 2 < sample->columns &&
                               is_headed(sample, column, WEIGHT_WORDS)))
        column++;
    return column;
}

static spg_status choose_ends(const spg_sample *sample, const spg_read_graph_options *options,
                              spg_edge_columns *columns, spg_error *error)
{
    columns->source = spg_headed_column(sample, SPG_SOURCE_WORDS);
    columns->target = spg_headed_column(sample, SPG_TARGET_WORDS);
    if (options->source_column)
        SPG_TRY(spg_chosen_column(sample, "--source-column", spg_text_of(options->source_column),
                                  &columns->source, error));
    if (options->target_column)
        SPG_TRY(spg_chosen_column(sample, "--target-column", spg_text_of(options->target_column),
                                  &columns->target, error));
    /* Alone and further right, "source" says where the row came from. */
    const bool alone = (columns->source < 0) != (columns->target < 0) && !options->source_column &&
                       !options->target_column;
    if (alone && spg_max_i64(columns->source, columns->target) >= first_after_index(sample) + 2)
        columns->source = columns->target = -1;
    if (columns->source < 0)
        columns->source = next_free_column(sample, columns->target);
    if (columns->target < 0)
        columns->target = next_free_column(sample, columns->source);
    if (columns->source == columns->target ||
        spg_max_i64(columns->source, columns->target) >= sample->columns)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the ends need two different columns; give both --source-column and --target-column");
    return SPG_OK;
}

/* A square table with the same names along the top and down the side. */
static bool is_adjacency_table(const spg_sample *sample)
{
    const int64_t rows = sample->row_count;
    bool alike =
        sample->header && rows >= 3 &&
        (rows == sample->columns - 1 || (rows >= SPG_SAMPLE_ROWS - 1 && rows < sample->columns));
    for (int64_t i = 0; alike && i < rows; i++)
        alike = spg_text_equal(sample->header[i + 1], spg_cell(&sample->rows[i], 0));
    return alike;
}

static int64_t find_type_column(const spg_sample *sample)
{
    const int64_t column = spg_headed_column(sample, TYPE_WORDS);
    for (int64_t i = 0; column >= 0 && i < sample->row_count; i++)
        if (spg_text_among(spg_cell(&sample->rows[i], column), DIRECTION_WORDS) >= 0)
            return column;
    return -1;
}

typedef struct column_survey {
    int64_t numbers, timestamps, zeros, texts;
} column_survey;

static column_survey survey_column(const spg_sample *sample, int64_t column)
{
    column_survey found = {0};
    for (int64_t i = 0; i < sample->row_count; i++) {
        const spg_text cell = spg_cell(&sample->rows[i], column);
        double value;
        if (spg_is_missing(cell))
            continue;
        const bool number = spg_parse_number(cell, sample->dialect.delimiter != ',', &value);
        found.numbers += number;
        found.zeros += number && value == 0;
        found.timestamps += number && value > SMALLEST_TIMESTAMP &&
                            (value == floor(value) || value < LATEST_IN_SECONDS);
        found.texts += !number;
    }
    return found;
}

/* The column that is the weight if it holds numbers, though no heading or flag says so; or -1. */
static int64_t would_be_weight(const spg_sample *sample, const spg_edge_columns *columns)
{
    const int64_t first = first_after_index(sample), third = first + 2;
    const bool ends_lead = spg_min_i64(columns->source, columns->target) == first &&
                           spg_max_i64(columns->source, columns->target) == first + 1;
    return ends_lead && third < sample->columns &&
                   sample->columns <= (sample->header ? third + 1 : MOST_UNHEADED_COLUMNS)
               ? third
               : -1;
}

static spg_status refuse_unheaded_extras(const spg_sample *sample, spg_error *error)
{
    if (sample->columns > MOST_UNHEADED_COLUMNS)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the rows have %" PRId64
                        " columns and no header; say which are the ends with --source-column "
                        "and --target-column, or pass --format adjlist",
                        sample->columns);
    const column_survey third = survey_column(sample, 2);
    if (third.numbers == 0 && third.texts > 0)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the third column holds text, so either it or the second may be the target; pass "
            "--target-column 2 or --target-column 3, or --delimiter if names hold spaces");
    return SPG_OK;
}

static bool is_headed_as_time(const spg_sample *sample, int64_t column)
{
    static const char *const ENDINGS[] = {"_id", "_at", "_date"};
    for (size_t i = 0; sample->header && i < SPG_COUNT_OF(ENDINGS); i++)
        if (spg_text_ends_with(sample->header[column], ENDINGS[i]))
            return true;
    return is_headed(sample, column, TIME_WORDS);
}

static spg_status choose_weight(const spg_sample *sample, spg_edge_columns *columns,
                                spg_error *error)
{
    columns->weight = spg_headed_column(sample, WEIGHT_WORDS);
    if (columns->weight == columns->source || columns->weight == columns->target)
        columns->weight = -1;
    const int64_t candidate = would_be_weight(sample, columns);
    if (columns->weight >= 0 || candidate < 0)
        return SPG_OK;
    const column_survey found = survey_column(sample, candidate);
    if (found.numbers > 0 &&
        ((found.timestamps > found.zeros && found.timestamps + found.zeros == found.numbers) ||
         is_headed_as_time(sample, candidate)))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "column %s looks like a time or an id, not a weight; pass --unweighted to "
                        "ignore it, or "
                        "--weight-column %" PRId64,
                        spg_label_column(sample, candidate).text, candidate + 1);
    columns->weight = found.numbers > 0 ? candidate : -1;
    return SPG_OK;
}

spg_status spg_choose_edge_columns(const spg_sample *sample, const spg_read_graph_options *options,
                                   bool unweighted, spg_edge_columns *columns, spg_error *error)
{
    if (sample->columns < 2)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "a row has one cell, but an edge needs a source and a target; see --delimiter");
    const spg_text third = spg_cell(&sample->rows[0], 2);
    *columns = (spg_edge_columns){.weight = -1,
                                  .type = find_type_column(sample),
                                  .attributes = spg_text_starts_with(third, "{") &&
                                                spg_text_ends_with(third, "}")};
    if (is_adjacency_table(sample) && !options->source_column)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "the rows and the columns have the same names, as in an adjacency table; save that as "
            ".npy or as an edge list, or if this is one, give --source-column");
    SPG_TRY(choose_ends(sample, options, columns, error));
    if (columns->attributes) {
        columns->weight = unweighted ? -1 : 2;
        return SPG_OK;
    }
    if (!sample->header && !options->source_column && !options->target_column &&
        !options->weight_column)
        SPG_TRY(refuse_unheaded_extras(sample, error));
    if (unweighted)
        return SPG_OK;
    if (options->weight_column)
        return spg_chosen_column(sample, "--weight-column", spg_text_of(options->weight_column),
                                 &columns->weight, error);
    return choose_weight(sample, columns, error);
}

void spg_note_edge_columns(const spg_sample *sample, const spg_edge_columns *columns)
{
    if (sample->header || columns->source != 0 || columns->target != 1)
        spg_note("edges from column %s to %s", spg_label_column(sample, columns->source).text,
                 spg_label_column(sample, columns->target).text);
    if (columns->weight >= 0)
        spg_note("weights from column %s", spg_label_column(sample, columns->weight).text);
    spg_column_list ignored = {0};
    for (int64_t column = 0; column < sample->columns; column++)
        if (column != columns->source && column != columns->target && column != columns->weight &&
            column != columns->type)
            spg_list_column(&ignored, sample, column);
    if (ignored.count > 0)
        spg_note("ignored column%s %s", spg_plural(ignored.count), ignored.text);
}

/* The largest end of any edge but the first, and whether either end of the first is among them. */
static int64_t survey_later_edges(const spg_edge_list *edges, bool stop_at_recurrence, bool *recurs)
{
    int64_t seen = 0, first[2] = {0}, largest = INT64_MIN;
    *recurs = false;
    for (const spg_entry_run *run = edges->runs; run < edges->runs + edges->run_count; run++) {
        for (int64_t i = 0; i < 2 * run->count; i++, seen++) {
            const int64_t end = spg_index_at(i % 2 ? run->columns : run->rows, run->wide, i / 2);
            if (seen < 2) {
                first[seen] = end;
                continue;
            }
            largest = spg_max_i64(largest, end);
            *recurs |= end == first[0] || end == first[1];
        }
        if (edges->spill)
            edges->spill->evict(edges->spill);
        if (*recurs && stop_at_recurrence)
            break;
    }
    return largest;
}

bool spg_stands_above_rows_as_counts(const spg_sample *sample)
{
    const spg_row *rows = sample->rows;
    if (sample->row_count < 3 || rows[0].count > 3 || !spg_is_all_integers(&rows[0]))
        return false;
    for (int64_t i = 1; i < sample->row_count; i++)
        if (rows[i].count != rows[1].count || rows[i].length == rows[0].length)
            return false;
    return true;
}

bool spg_looks_like_count_line(const spg_sample *sample, const spg_edge_list *integer_edges)
{
    const spg_row *first = &sample->rows[0];
    int64_t bound, other_bound, rows;
    bool recurs;
    if (first->count > 3 || integer_edges->count < 3 ||
        !spg_parse_integer(spg_cell(first, 0), &bound) ||
        !spg_parse_integer(spg_cell(first, first->count - 2), &other_bound) ||
        !spg_parse_integer(spg_cell(first, first->count - 1), &rows))
        return false;
    return rows == integer_edges->count - 1 && bound == other_bound &&
           survey_later_edges(integer_edges, false, &recurs) <= bound;
}

bool spg_looks_like_unknown_header(const spg_sample *sample, const spg_edge_list *named_edges)
{
    double number;
    bool recurs;
    for (int64_t column = 0; column < sample->columns; column++)
        if (spg_parse_number(spg_cell(&sample->rows[0], column), true, &number))
            return false;
    survey_later_edges(named_edges, true, &recurs);
    return named_edges->count >= 3 && !recurs;
}

void spg_heed_comments(spg_text preamble, spg_graph_options *rules)
{
    spg_cursor cursor = {.at = preamble.start, .end = spg_text_end(preamble)};
    for (spg_text line; (line = spg_next_line(&cursor)).start;) {
        if (line.length == 0 || (line.start[0] != '#' && line.start[0] != '%'))
            continue;
        spg_text rest = spg_trim((spg_text){line.start + 1, line.length - 1});
        const bool konect = line.start[0] == '%' && cursor.line == 1;
        rules->undirected |= spg_text_starts_with(rest, "Undirected graph");
        const spg_text word = spg_next_word(&rest);
        rules->undirected |= konect && spg_text_is(word, "sym");
        rules->bipartite |= konect && spg_text_is(word, "bip");
    }
}

const char *spg_name_foreign_format(spg_text start)
{
    static const char *const SIGNS[][2] = {{"<?xml", "XML, such as GraphML or GEXF"},
                                           {"<graphml", "GraphML"},
                                           {"graph [", "GML"},
                                           {"*vertices", "Pajek"},
                                           {"{\"", "JSON"}};
    for (size_t i = 0; i < SPG_COUNT_OF(SIGNS); i++)
        if (spg_text_starts_with(start, SIGNS[i][0]))
            return SIGNS[i][1];
    return NULL;
}
