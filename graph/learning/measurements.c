/* Telling measurements, such as prices, from classes that are numbers, such as ratings. */
#include "graph/learning/labels.h"

#include "core/decimal.h"
#include "core/error.h"
#include "core/memory.h"

enum {
    FEW_CLASSES = 5,   /* up to this many values are classes, even if none recurs */
    MOST_RATINGS = 50, /* more values are measurements, even if they recur, as rounded ones do */
    LONGEST_NUMBER = 64
};

/* Accepts a decimal point or a decimal comma. */
static bool parse_number(spg_text name, double *value)
{
    char text[LONGEST_NUMBER];
    if (name.length == 0 || name.length > sizeof text)
        return false;
    memcpy(text, name.start, name.length);
    char *comma = memchr(text, ',', name.length);
    if (comma)
        *comma = '.';
    return spg_decimal_parse(text, text + name.length, value) == text + name.length;
}

static spg_status check_classes(const spg_names *classes, const bool *occurs, int64_t labelled,
                                spg_error *error)
{
    int64_t distinct = 0, numbers = 0, fraction = -1;
    spg_name_buffer buffer;
    for (int64_t i = 0; i < classes->count; i++) {
        double value;
        distinct += occurs[i];
        if (occurs[i] && parse_number(spg_names_text(classes, i, &buffer), &value)) {
            numbers++;
            fraction = fraction < 0 && fabs(value - trunc(value)) > 0 ? i : fraction;
        }
    }
    const bool too_many =
        distinct > MOST_RATINGS || (distinct > FEW_CLASSES && 2 * distinct > labelled);
    if (fraction < 0 || 2 * numbers <= distinct || !too_many)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the labels look like measurements, not classes: %" PRId64
                    " different values, such as %.40s, among %" PRId64
                    "; bin them into a few classes, pick another --label-column, or estimate them "
                    "with impute; if they are codes, put a letter before each",
                    distinct, spg_names_at(classes, fraction, &buffer), labelled);
}

spg_status spg_refuse_measurements(const spg_tensor *labels, const spg_names *classes,
                                   spg_error *error)
{
    spg_status status;
    spg_tensor *taken = NULL;
    bool *occurs = spg_alloc_zeroed(classes->count, sizeof *occurs);
    SPG_TRY_OR_CLEANUP(occurs ? SPG_OK : spg_out_of_memory(error));
    SPG_TRY_OR_CLEANUP(spg_take_labels(labels, -1, classes->count, &taken, error));
    const int64_t *class_of = spg_elements(taken);
    for (int64_t node = 0; node < spg_size_of(taken, 0); node++)
        if (class_of[node] >= 0)
            occurs[class_of[node]] = true;
    status = check_classes(classes, occurs, spg_count_labelled(taken), error);
cleanup:
    spg_tensor_release(taken);
    spg_free(occurs);
    return status;
}
