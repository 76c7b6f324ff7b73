#include "io/read/edge_rules.h"

#include "core/context.h"
#include "core/error.h"
#include "io/text/numbers.h"

static const char *const WEIGHT_WORDS[] = {"weight", "value", "w", NULL};
static const char *const TIME_WORDS[] = {"time", "timestamp", "date", "year", "id", NULL};
static const char *const TYPE_WORDS[] = {"type", NULL};
static const char *const DIRECTION_WORDS[] = {"directed", "undirected", NULL};

static const double SMALLEST_TIMESTAMP = 1e8;

enum {
    MOST_UNHEADED_COLUMNS = 4
};

static bool is_headed(const spg_sample *sample, int64_t column, const char *const *words)
{
    return sample->header && spg_text_among(sample->header[column], words) >= 0;
}

static int64_t first_after_index(const spg_sample *sample)
{
    const bool index = sample->columns >= 3 && (is_headed(sample, 0, SPG_INDEX_WORDS) ||
                                                is_headed(sample, 0, (const char *[]){"id", NULL}));
    return index && !is_headed(sample, 1, WEIGHT_WORDS) && !is_headed(sample, 2, WEIGHT_WORDS);
}

static spg_status choose_end(const spg_sample *sample, const char *flag, const char *choice,
                             const char *const *words, int64_t *column, spg_error *error)
{
    *column = spg_headed_column(sample, words);
    return choice ? spg_chosen_column(sample, flag, spg_text_of(choice), column, error) : SPG_OK;
}

static spg_status choose_ends(const spg_sample *sample, const spg_read_graph_options *options,
                              spg_edge_columns *columns, spg_error *error)
{
    SPG_TRY(choose_end(sample, "--source-column", options->source_column, SPG_SOURCE_WORDS,
                       &columns->source, error));
    SPG_TRY(choose_end(sample, "--target-column", options->target_column, SPG_TARGET_WORDS,
                       &columns->target, error));
    const int64_t first = first_after_index(sample);
    if (columns->source < 0)
        columns->source = first + (columns->target == first);
    if (columns->target < 0)
        columns->target = first + (columns->source == first);
    if (columns->source == columns->target)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "column %s is both ends; give both --source-column and --target-column",
                        spg_label_column(sample, columns->source).text);
    return SPG_OK;
}

typedef struct column_survey {
    int64_t numbers, timestamps, texts;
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
        found.timestamps += number && value > SMALLEST_TIMESTAMP && value == floor(value);
        found.texts += !number;
    }
    return found;
}

/* The column that is the weight if it holds numbers, though no heading or flag says so; or -1. */
static int64_t would_be_weight(const spg_sample *sample, const spg_edge_columns *columns)
{
    const int64_t first = first_after_index(sample), third = first + 2;
    const bool ends_lead = columns->source + columns->target == 2 * first + 1 &&
                           columns->source >= first && columns->target >= first;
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
        (found.timestamps == found.numbers || is_headed(sample, candidate, TIME_WORDS) ||
         (sample->header && spg_text_ends_with(sample->header[candidate], "_id"))))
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
                                  .type = spg_headed_column(sample, TYPE_WORDS),
                                  .attributes = spg_text_starts_with(third, "{") &&
                                                spg_text_ends_with(third, "}")};
    if (columns->type >= 0 &&
        spg_text_among(spg_cell(&sample->rows[0], columns->type), DIRECTION_WORDS) < 0)
        columns->type = -1;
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
