/* Reading labels, from a file of any format. Their rows find their nodes as those of features do.
 */
#include "io/node_data/labels.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "formats/backend/backend.h"
#include "io/formats/format.h"
#include "io/formats/node_list.h"
#include "io/text/numbers.h"

#include <spargo/learning.h>

#include <ctype.h>

bool spg_means_no_label(const spg_read_labels_options *options, spg_text cell)
{
    const bool is_missing = options->are_groups ? cell.length == 0 : spg_is_missing(cell);
    if (is_missing || !options->unlabeled)
        return is_missing;
    const spg_text mark = spg_text_of(options->unlabeled);
    spg_whole own, marked;
    return spg_text_equal(cell, mark) ||
           (spg_parse_whole(mark, &marked) == SPG_WHOLE &&
            spg_parse_whole(cell, &own) == SPG_WHOLE && own == marked);
}

spg_status spg_number_class(spg_label_file *labels, spg_text cell, int64_t *number,
                            spg_error *error)
{
    *number = -1;
    if (!spg_means_no_label(&labels->options, cell))
        SPG_TRY(spg_dictionary_intern(&labels->classes, cell, number, error));
    ++*number;
    return SPG_OK;
}

static spg_status number_values(spg_label_file *labels, const spg_tensor *column, spg_error *error)
{
    const int64_t rows = spg_size_of(column, 0);
    SPG_TRY(spg_empty_matrix(SPG_INT64, rows, 1, &labels->file.values, error));
    int64_t *numbers = spg_elements(labels->file.values);
    const double *values = spg_elements(column);
    for (int64_t row = 0; row < rows; row++) {
        if (!isnan(values[row]) &&
            (values[row] != floor(values[row]) || fabs(values[row]) > 0x1p53))
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "row %" PRId64 " (counted from 1) is %g, but the classes of an array "
                            "are whole numbers up to 2^53",
                            row + 1, values[row]);
        spg_name_buffer buffer;
        const spg_text cell =
            isnan(values[row]) ? spg_text_of("") : spg_format_whole((int64_t)values[row], &buffer);
        SPG_TRY(spg_number_class(labels, cell, &numbers[row], error));
    }
    return SPG_OK;
}

static spg_status read_array(spg_label_file *labels, const spg_format *format, spg_error *error)
{
    spg_status status;
    spg_feature_file *file = &labels->file;
    spg_tensor *stored = NULL, *column = NULL;
    spg_sparse *sparse = NULL;
    SPG_TRY_OR_CLEANUP(format->read_tensor(file->input, &stored, &sparse, error));
    if (sparse || stored->geometry.dims < 1 || stored->geometry.dims > 2 ||
        spg_columns_of(stored) != 1 || spg_dtype_is_complex(stored->dtype))
        SPG_TRY_OR_CLEANUP(SPG_FAIL(error, SPG_ERROR_INPUT,
                                    "labels are one dense column, with each node's class; for "
                                    "one-hot rows, save their argmax"));
    SPG_TRY_OR_CLEANUP(spg_pack_on(SPG_DEVICE_CPU, stored, SPG_FLOAT64, &column, error));
    SPG_TRY_OR_CLEANUP(number_values(labels, column, error));
    if (labels->options.ids != SPG_CHOICE_NO)
        status =
            spg_read_row_keys(file->input, spg_size_of(column, 0), file->graph, &file->keys, error);
cleanup:
    spg_tensor_release(stored);
    spg_tensor_release(column);
    spg_sparse_release(sparse);
    return status;
}

/* "Cat", "cat" and "cat." stay three classes, as they were written, but the user hears of it. */
static spg_status note_lookalikes(const spg_dictionary *classes, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_dictionary seen = {0};
    for (int64_t i = 0; i < classes->count; i++) {
        const spg_text name = spg_dictionary_text(classes, i);
        char folded[256];
        size_t length = 0;
        for (; length < name.length && length < sizeof folded; length++)
            folded[length] = (char)tolower((unsigned char)name.start[length]);
        length -= length > 1 && folded[length - 1] == '.';
        int64_t first;
        SPG_TRY_OR_CLEANUP(spg_dictionary_intern(&seen, (spg_text){folded, length}, &first, error));
        if (first < i) {
            spg_note("\"%.*s\" and \"%.*s\" are different classes",
                     SPG_QUOTED(spg_dictionary_text(classes, first)), SPG_QUOTED(name));
            break;
        }
    }
cleanup:
    spg_dictionary_clear(&seen);
    return status;
}

/* -1 is a true class where the only other one is 1. */
static void note_placeholder(const spg_dictionary *classes)
{
    static const char *const WORDS[] = {"unknown", "unlabeled", "unlabelled", "none", "?",
                                        "-",       "-1",        "-1.0",       NULL};
    const bool are_signs =
        classes->count == 2 && spg_dictionary_find(classes, spg_text_of("1")) >= 0;
    for (int64_t i = 0; i < classes->count; i++) {
        const spg_text name = spg_dictionary_text(classes, i);
        if ((spg_text_among(name, WORDS) >= 0 || spg_is_missing(name)) &&
            !(are_signs && spg_text_is(name, "-1")))
            spg_note("\"%s\" is a class; if it means no label, pass --unlabeled '%s'", name.start,
                     name.start);
    }
}

static spg_status read_and_match(spg_label_file *labels, spg_table **matched, spg_error *error)
{
    spg_feature_file *file = &labels->file;
    const spg_format *format = spg_detect_format(file->input);
    SPG_TRY(format->read_tensor ? read_array(labels, format, error)
                                : spg_read_label_table(labels, error));
    const int64_t rows = spg_size_of(file->values, 0), nodes = file->graph->nodes->count;
    if (!file->keys && rows < nodes)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "there are %" PRId64 " labels with no names for %" PRId64
                        " nodes; add a column headed \"node\", or write NA for each that has none",
                        rows, nodes);
    SPG_TRY(note_lookalikes(&labels->classes, error));
    note_placeholder(&labels->classes);
    file->is_partial = true;
    file->options.index_base = labels->options.index_base;
    file->options.extra_rows =
        labels->options.rows ? SPG_EXTRA_ROWS_KEEP : labels->options.extra_rows;
    return spg_match_features(file, matched, error);
}

/* Each of `rows` gets its class's place in order of appearance, or -1. */
static spg_status lay_out(const spg_label_file *labels, const spg_table *matched,
                          const spg_names *rows, int64_t *classes, spg_error *error)
{
    const spg_names *named = spg_table_rows(matched);
    const int64_t *numbers = spg_elements(spg_table_values(matched));
    int64_t *places = spg_alloc(named->count, sizeof *places), strays = 0, stray = 0;
    if (!places)
        return spg_out_of_memory(error);
    spg_names_find_each(rows, named, places);
    memset(classes, -1, rows->count * sizeof *classes);
    for (int64_t i = named->count - 1; i >= 0; i--) {
        if (places[i] >= 0)
            classes[places[i]] = numbers[i] - 1;
        else
            stray = i, strays++;
    }
    spg_free(places);
    spg_name_buffer buffer;
    if (strays > 0 && labels->options.extra_rows == SPG_EXTRA_ROWS_ERROR)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "\"%.80s\" is no node of the graph",
                        spg_names_at(named, stray, &buffer));
    if (strays > 0)
        spg_note("dropped %" PRId64 " with no features either, such as \"%.40s\"", strays,
                 spg_names_at(named, stray, &buffer));
    return SPG_OK;
}

static spg_status make_table(spg_label_file *labels, const spg_table *matched, spg_table **result,
                             spg_error *error)
{
    spg_status status;
    const spg_names *rows = labels->options.rows ? labels->options.rows : spg_table_rows(matched);
    spg_tensor *unsorted = NULL, *sorted = NULL;
    spg_names *appearing = NULL, *classes = NULL, *heading = NULL;
    spg_table *plain = NULL;
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, rows->count, &unsorted, error));
    SPG_TRY_OR_CLEANUP(lay_out(labels, matched, rows, spg_elements(unsorted), error));
    SPG_TRY_OR_CLEANUP(spg_names_adopt_texts(&labels->classes, &appearing, error));
    appearing->type = labels->type;
    SPG_TRY_OR_CLEANUP(spg_keep_labels(unsorted, appearing, NULL, &sorted, &classes, error));
    SPG_TRY_OR_CLEANUP(spg_names_create((const char *[]){"label"}, 1, &heading, error));
    SPG_TRY_OR_CLEANUP(spg_table_create(sorted, rows, heading, &plain, error));
    status = spg_table_with_categories(plain, classes, result, error);
cleanup:
    spg_tensor_release(unsorted);
    spg_tensor_release(sorted);
    spg_names_release(appearing);
    spg_names_release(classes);
    spg_names_release(heading);
    spg_table_release(plain);
    return status;
}

spg_status spg_read_labels(const char *path, const spg_graph *graph,
                           const spg_read_labels_options *options, spg_table **result,
                           spg_error *error)
{
    spg_status status;
    spg_input input;
    spg_table *matched = NULL;
    spg_label_file labels = {
        .options = SPG_READ_LABELS_OPTIONS_INIT,
        .file = {.input = &input, .graph = graph, .options = SPG_READ_FEATURES_OPTIONS_INIT}};
    SPG_TRY(spg_read_options(options, &labels.options, sizeof labels.options, error));
    SPG_TRY_OR_CLEANUP(spg_open_table(path, labels.options.text, &input, error));
    SPG_TRY_OR_CLEANUP(read_and_match(&labels, &matched, error));
    status = make_table(&labels, matched, result, error);
cleanup:
    spg_table_release(matched);
    spg_feature_file_release(&labels.file);
    spg_dictionary_clear(&labels.classes);
    return spg_input_close(&input, status, error);
}
