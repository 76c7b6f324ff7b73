/* Tables of labels: whether there is a header, and which columns hold the keys and the labels. */
#include "io/read/labels.h"

#include "core/context.h"
#include "core/error.h"
#include "io/text/numbers.h"

static bool is_node(const spg_label_file *labels, spg_text name)
{
    const spg_names *rows = labels->options.rows;
    return spg_names_find_text(rows ? rows : labels->file.graph->nodes, name) >= 0;
}

static int64_t count_nodes(const spg_label_file *labels, const spg_sample *sample, int64_t column)
{
    int64_t count = 0;
    for (int64_t row = 0; row < sample->row_count; row++)
        count += is_node(labels, spg_cell(&sample->rows[row], column));
    return count;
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
    if (spg_headed_column(sample, SPG_KEY_WORDS) >= 0 ||
        spg_headed_column(sample, SPG_LABEL_WORDS) >= 0)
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
    return sample->columns > 1 && 2 * count_nodes(labels, sample, 0) > sample->row_count;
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

/* With more than two columns the first may be a feature, whose values happen to name nodes. */
static bool holds_keys(const spg_label_file *labels, const spg_sample *sample, int64_t column)
{
    const int64_t found = count_nodes(labels, sample, column);
    if (sample->columns == 2)
        return found > 0;
    for (int64_t row = 0; row < sample->row_count; row++)
        if (recurs_below(sample, row, column))
            return false;
    return 2 * found > sample->row_count;
}

static int64_t choose_key(const spg_label_file *labels, const spg_label_layout *layout)
{
    const spg_sample *sample = &layout->sample;
    const int64_t headed = spg_choose_key_column(sample, labels->file.graph->nodes);
    if (labels->options.ids == SPG_CHOICE_NO || sample->columns == 1)
        return -1;
    if (headed >= 0 && headed != layout->label)
        return headed;
    const int64_t first = layout->label == 0, after_index = spg_count_index_columns(sample);
    if (labels->options.ids == SPG_CHOICE_YES)
        return first;
    if (after_index > 0 && after_index + 1 < sample->columns && after_index != layout->label &&
        holds_keys(labels, sample, after_index))
        return after_index;
    return holds_keys(labels, sample, first) ? first : -1;
}

static bool holds_only_text(const spg_sample *sample, int64_t column)
{
    bool any = false;
    for (int64_t row = 0; row < sample->row_count; row++) {
        const spg_text cell = spg_cell(&sample->rows[row], column);
        double number;
        if (!spg_is_missing(cell) && spg_parse_number(cell, true, &number))
            return false;
        any |= !spg_is_missing(cell);
    }
    return any;
}

/* The only column besides the key and any index, or else the only one of those that is text. */
static spg_status deduce_label_column(spg_label_layout *layout, spg_error *error)
{
    const spg_sample *sample = &layout->sample;
    int64_t others = 0, texts = 0;
    const int64_t first = spg_min_i64(spg_count_index_columns(sample), sample->columns - 1);
    for (int64_t column = first; column < sample->columns; column++) {
        if (column == layout->key)
            continue;
        const bool is_text = holds_only_text(sample, column);
        layout->label = is_text || others == 0 ? column : layout->label;
        texts += is_text;
        others++;
    }
    if (others == 1 || (texts == 1 && layout->key >= 0))
        return SPG_OK;
    if (layout->key < 0 && sample->columns == 2)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the first column names none of the graph's nodes; check that the files "
                        "belong together, or see --label-ids and --label-column");
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "several columns may hold the labels; choose one with --label-column");
}

/* As in "Neural Networks": one label to a line, which the scanner would split at its blanks. */
static bool is_list_of_phrases(const spg_label_file *labels, const spg_sample *sample)
{
    return sample->dialect.delimiter == SPG_BLANKS && (!sample->header || sample->columns == 1) &&
           !labels->options.column && labels->options.ids != SPG_CHOICE_YES &&
           (sample->columns == 1 ||
            (holds_only_text(sample, 0) && count_nodes(labels, sample, 0) == 0));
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
    }
    layout->label = spg_headed_column(sample, SPG_LABEL_WORDS);
    if (labels->options.column)
        SPG_TRY(spg_chosen_column(sample, "--label-column", spg_text_of(labels->options.column),
                                  &layout->label, error));
    layout->key = choose_key(labels, layout);
    if (layout->label < 0)
        SPG_TRY(deduce_label_column(layout, error));
    if (sample->columns > 1)
        spg_note("labels from column %s", spg_label_column(sample, layout->label).text);
    return SPG_OK;
}
