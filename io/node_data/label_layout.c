/* Tables of labels: whether there is a header, and which columns hold the keys and the labels. */
#include "io/node_data/labels.h"

#include "core/context.h"
#include "core/error.h"
#include "io/columns/node_roles.h"
#include "io/text/numbers.h"

#include <stdio.h>

static const spg_names *nodes_of(const spg_label_file *labels)
{
    return labels->options.rows ? labels->options.rows : labels->file.graph->nodes;
}

static bool is_node(const spg_label_file *labels, spg_text name)
{
    return spg_names_find_text(nodes_of(labels), name) >= 0;
}

static bool has_a_column_of_nodes(const spg_label_file *labels, const spg_columns *table)
{
    for (int64_t column = 0; column < table->profiled; column++)
        if (2 * spg_count_nodes_in(table, column, nodes_of(labels)) >
            spg_min_i64(table->rows, nodes_of(labels)->count))
            return !is_node(labels, spg_values_of(table, column)->text);
    return false;
}

static bool recurs_below(const spg_sample *sample, int64_t row, int64_t column)
{
    for (int64_t below = row + 1; below < sample->row_count; below++)
        if (spg_text_equal(spg_cell(&sample->rows[row], column),
                           spg_cell(&sample->rows[below], column)))
            return true;
    return false;
}

static spg_status resample(const spg_label_file *labels, spg_sample *sample, spg_error *error)
{
    spg_sample_release(sample);
    return spg_sample_table(labels->file.input, SPG_TABLE_OF_FEATURES, labels->file.graph->nodes,
                            sample, error);
}

/* A class may be a word among numbers, so that alone does not make a header. */
static bool header_is_a_row(const spg_label_file *labels, const spg_sample *sample)
{
    if (spg_headed_column(&sample->table, SPG_KEY_WORDS) >= 0 ||
        spg_headed_column(&sample->table, SPG_LABEL_WORDS) >= 0)
        return false;
    return sample->columns == 1 ? spg_means_no_label(&labels->options, sample->header[0])
                                : is_node(labels, sample->header[0]);
}

/* Labels are often text, and so their heading does not stand out as that of numbers does. */
static bool first_row_is_a_header(const spg_label_file *labels, const spg_sample *sample)
{
    const spg_row *first = sample->rows;
    if (sample->columns > 1 && is_node(labels, spg_cell(first, 0)))
        return false;
    if (sample->columns > 1 && spg_cell(first, 0).length == 0)
        return true; /* above an index */
    for (int64_t column = 0; column < sample->columns; column++) {
        if (spg_text_among(spg_cell(first, column), SPG_LABEL_WORDS) >= 0)
            return true;
        double number;
        if (recurs_below(sample, 0, column) ||
            spg_parse_number(spg_cell(first, column), true, &number))
            return false;
    }
    return sample->columns > 1 && has_a_column_of_nodes(labels, &sample->table);
}

static spg_status settle_header(const spg_label_file *labels, spg_sample *sample, spg_error *error)
{
    spg_text_options *text = &labels->file.input->text;
    if (text->header != SPG_CHOICE_AUTO || sample->row_count == 0 ||
        !(sample->header ? header_is_a_row(labels, sample) : first_row_is_a_header(labels, sample)))
        return SPG_OK;
    text->header = sample->header ? SPG_CHOICE_NO : SPG_CHOICE_YES;
    if (!sample->header)
        spg_note("line %" PRId64 " taken for a header", sample->rows->line);
    return resample(labels, sample, error);
}

/* Distinct numbers that name few nodes are a list of more than the graph, unless there is one for
 * each node, as there would be of a feature. */
static spg_status doubt_key(const spg_label_file *labels, const spg_columns *table, int64_t key,
                            spg_error *error)
{
    const int64_t nodes = nodes_of(labels)->count;
    if (table->count == 2 || !table->is_whole || table->rows != nodes ||
        2 * spg_count_nodes_in(table, key, nodes_of(labels)) > nodes)
        return SPG_OK;
    char remedy[200];
    snprintf(remedy, sizeof remedy,
             "Pass --node-column %s, or --label-ids no to take the rows in order.",
             spg_flag_value(table, key).text);
    return spg_refuse_table(
        table, "a column names some of the nodes, so it may be ids or a feature", remedy, error);
}

static spg_status choose_key(const spg_label_file *labels, spg_label_layout *layout,
                             spg_error *error)
{
    const spg_columns *table = &layout->sample.table;
    const spg_key_request request = {nodes_of(labels), labels->file.input->text.node_column,
                                     layout->label};
    spg_key key;
    layout->key = -1;
    if (labels->options.ids == SPG_CHOICE_NO || layout->sample.columns == 1)
        return SPG_OK;
    SPG_TRY(spg_choose_key(table, request, &key, error));
    const bool is_given = labels->options.ids == SPG_CHOICE_YES || key.certainty == SPG_KEY_CERTAIN;
    const int64_t found = spg_count_nodes_in(table, key.column, request.nodes);
    const bool is_likely =
        table->count == 2 ? found > 0
                          : 2 * found > table->rows &&
                                2 * spg_profile_of(table, key.column)->distinct > table->rows + 1;
    if (is_given || is_likely || key.certainty == SPG_KEY_POSSIBLE)
        layout->key = key.column;
    return !is_given && layout->key >= 0 ? doubt_key(labels, table, key.column, error) : SPG_OK;
}

static bool has_any_node(const spg_label_file *labels, const spg_columns *table)
{
    return spg_count_nodes_in(table, 0, nodes_of(labels)) > 0 ||
           spg_count_nodes_in(table, table->count - 1, nodes_of(labels)) == table->rows;
}

/* As in "Neural Networks": one label to a line, which the scanner would split at its blanks. */
static bool is_list_of_phrases(const spg_label_file *labels, const spg_sample *sample)
{
    return sample->dialect.delimiter == SPG_BLANKS && (!sample->header || sample->columns == 1) &&
           !labels->options.column && labels->options.ids != SPG_CHOICE_YES &&
           (sample->columns == 1 || (spg_profile_of(&sample->table, 0)->numbers == 0 &&
                                     !has_any_node(labels, &sample->table)));
}

spg_status spg_find_label_layout(const spg_label_file *labels, spg_label_layout *layout,
                                 spg_error *error)
{
    spg_sample *sample = &layout->sample;
    SPG_TRY(resample(labels, sample, error));
    SPG_TRY(settle_header(labels, sample, error));
    if (sample->row_count == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "the file holds no labels");
    if (is_list_of_phrases(labels, sample)) {
        sample->dialect.delimiter = SPG_WHOLE_LINE;
        sample->columns = 1;
        *layout = (spg_label_layout){*sample, -1, 0};
        return SPG_OK;
    }
    const spg_columns *table = &sample->table;
    layout->label =
        labels->options.are_groups
            ? spg_headed_column(table, (const char *[]){"community", "group", "cluster", NULL})
            : -1;
    layout->label = layout->label >= 0 ? layout->label : spg_find_headed_labels(table);
    if (labels->options.column)
        SPG_TRY(spg_chosen_column(table, "--label-column", spg_text_of(labels->options.column),
                                  &layout->label, error));
    SPG_TRY(choose_key(labels, layout, error));
    if (layout->label < 0)
        SPG_TRY(spg_deduce_label_column(table, layout->key, &layout->label, error));
    if (layout->key >= 0)
        spg_note("node names from column %s", spg_label_column(table, layout->key).text);
    if (sample->columns > 1)
        spg_note("labels from column %s", spg_label_column(table, layout->label).text);
    return SPG_OK;
}
