/* Labels as names: sorting the classes, and finding those of one list in another. */
#include "graph/learning/labels.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <stdlib.h>

/* Replaces each label with its entry in `numbers`. */
static void renumber(spg_tensor *labels, const int64_t *numbers)
{
    int64_t *class_of = spg_elements(labels);
    for (int64_t node = 0; node < spg_size_of(labels, 0); node++)
        class_of[node] = class_of[node] < 0 ? -1 : numbers[class_of[node]];
}

/* The classes that occur, in order of appearance, by which the labels are then numbered. */
static spg_status collect_classes(spg_tensor *labels, const spg_names *classes,
                                  spg_dictionary *occurring, spg_error *error)
{
    spg_status status = SPG_OK;
    const int64_t *class_of = spg_elements(labels);
    int64_t *numbers = spg_alloc(classes->count, sizeof *numbers);
    if (!numbers)
        return spg_out_of_memory(error);
    memset(numbers, -1, classes->count * sizeof *numbers);
    for (int64_t node = 0; node < spg_size_of(labels, 0); node++) {
        spg_name_buffer buffer;
        const int64_t own = class_of[node];
        if (own >= 0 && numbers[own] < 0)
            SPG_TRY_OR_CLEANUP(spg_dictionary_intern(
                occurring, spg_names_text(classes, own, &buffer), &numbers[own], error));
    }
    renumber(labels, numbers);
cleanup:
    spg_free(numbers);
    return status;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(((const spg_text *)a)->start, ((const spg_text *)b)->start);
}

static spg_status sort_as_text(spg_tensor *labels, const spg_dictionary *classes,
                               spg_dictionary *sorted, spg_error *error)
{
    spg_status status;
    spg_text *texts = spg_alloc(classes->count, sizeof *texts);
    int64_t *numbers = spg_alloc(classes->count, sizeof *numbers);
    SPG_TRY_OR_CLEANUP(texts && numbers ? SPG_OK : spg_out_of_memory(error));
    for (int64_t i = 0; i < classes->count; i++)
        texts[i] = spg_dictionary_text(classes, i);
    qsort(texts, classes->count, sizeof *texts, compare_texts);
    for (int64_t i = 0; i < classes->count; i++) {
        SPG_TRY_OR_CLEANUP(spg_dictionary_append(sorted, texts[i], error));
        numbers[spg_dictionary_find(classes, texts[i])] = i;
    }
    renumber(labels, numbers);
cleanup:
    spg_free(texts);
    spg_free(numbers);
    return status;
}

spg_status spg_keep_labels(const spg_tensor *labels, const spg_names *classes,
                           const spg_tensor *nodes, spg_tensor **kept, spg_names **kept_classes,
                           spg_error *error)
{
    spg_status status;
    spg_tensor *visible = NULL;
    spg_dictionary occurring = {0}, sorted = {0};
    int64_t *numeric_places = NULL;
    SPG_TRY(spg_refuse_measurements(labels, classes, error));
    SPG_TRY_OR_CLEANUP(spg_hide_labels(labels, classes->count, nodes, &visible, error));
    SPG_TRY_OR_CLEANUP(collect_classes(visible, classes, &occurring, error));
    SPG_TRY_OR_CLEANUP(sort_as_text(visible, &occurring, &sorted, error));
    SPG_TRY_OR_CLEANUP(spg_names_order_ids(&sorted, kept_classes, &numeric_places, error));
    (*kept_classes)->type = classes->type;
    if (numeric_places)
        renumber(visible, numeric_places);
cleanup:
    spg_dictionary_clear(&occurring);
    spg_dictionary_clear(&sorted);
    spg_free(numeric_places);
    return spg_deliver(status, visible, kept);
}

spg_status spg_accuracy(const spg_tensor *predicted, const spg_names *predicted_classes,
                        const spg_tensor *labels, const spg_names *classes, const spg_tensor *nodes,
                        double *accuracy, spg_error *error)
{
    spg_status status;
    spg_tensor *truth = NULL, *guess = NULL;
    int64_t *numbers = spg_alloc(classes->count, sizeof *numbers);
    SPG_TRY_OR_CLEANUP(numbers ? SPG_OK : spg_out_of_memory(error));
    SPG_TRY_OR_CLEANUP(spg_hide_labels(labels, classes->count, nodes, &truth, error));
    SPG_TRY_OR_CLEANUP(
        spg_take_labels(predicted, spg_size_of(truth, 0), predicted_classes->count, &guess, error));
    const int64_t labelled = spg_count_labelled(truth);
    spg_names_find_each(predicted_classes, classes, numbers);
    renumber(truth, numbers);
    const int64_t *wanted = spg_elements(truth), *given = spg_elements(guess);
    int64_t right = 0;
    for (int64_t node = 0; node < spg_size_of(truth, 0); node++)
        right += wanted[node] >= 0 && wanted[node] == given[node];
    *accuracy = labelled > 0 ? (double)right / (double)labelled : NAN;
cleanup:
    spg_tensor_release(truth);
    spg_tensor_release(guess);
    spg_free(numbers);
    return status;
}

/* The first of `classes` that `columns` lacks, or -1. `found` counts those that it has. */
static int64_t find_columns(const spg_names *columns, const spg_names *classes, int64_t *numbers,
                            int64_t *found)
{
    int64_t lacking = -1;
    spg_names_find_each(columns, classes, numbers);
    *found = 0;
    for (int64_t i = classes->count - 1; i >= 0; i--) {
        *found += numbers[i] >= 0;
        lacking = numbers[i] < 0 ? i : lacking;
    }
    return lacking;
}

/* The headings 0, 1, ... are what pandas gives to columns that have none. */
static bool are_mere_positions(const spg_names *headings)
{
    for (int64_t column = 0; column < headings->count; column++) {
        spg_name_buffer own, position;
        if (!spg_text_equal(spg_names_text(headings, column, &own),
                            spg_format_whole(column, &position)))
            return false;
    }
    return true;
}

static spg_status name_columns(const spg_names *classes, const spg_names *headings,
                               int64_t *numbers, spg_names **columns, spg_error *error)
{
    int64_t found;
    const int64_t lacking = find_columns(headings, classes, numbers, &found);
    const bool unnamed = found == 0 || are_mere_positions(headings);
    if (lacking < 0) {
        *columns = spg_names_retain(headings);
        return SPG_OK;
    }
    if (unnamed && headings->count == classes->count) {
        spg_note("columns taken for the classes in order");
        *columns = spg_names_retain(classes);
    } else if (unnamed && spg_names_find(classes, "0") >= 0) {
        spg_note("columns taken for the classes 0 to %" PRId64, headings->count - 1);
        SPG_TRY(spg_names_range(0, headings->count, columns, error));
    }
    const int64_t unplaced = *columns ? find_columns(*columns, classes, numbers, &found) : lacking;
    spg_name_buffer buffer;
    if (unplaced >= 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the predictions have %" PRId64 " columns for %" PRId64
                        " classes, and none for \"%.80s\"; head each column with its class",
                        headings->count, classes->count, spg_names_at(classes, unplaced, &buffer));
    return SPG_OK;
}

spg_status spg_align_labels(const spg_tensor *labels, const spg_names *classes,
                            const spg_names *headings, spg_tensor **aligned,
                            spg_names **column_classes, spg_error *error)
{
    spg_status status;
    spg_tensor *copy = NULL;
    spg_names *columns = NULL;
    int64_t *numbers = spg_alloc(classes->count, sizeof *numbers);
    SPG_TRY_OR_CLEANUP(numbers ? SPG_OK : spg_out_of_memory(error));
    SPG_TRY_OR_CLEANUP(spg_hide_labels(labels, classes->count, NULL, &copy, error));
    SPG_TRY_OR_CLEANUP(name_columns(classes, headings, numbers, &columns, error));
    renumber(copy, numbers);
    *column_classes = spg_names_retain(columns);
cleanup:
    spg_names_release(columns);
    spg_free(numbers);
    return spg_deliver(status, copy, aligned);
}
