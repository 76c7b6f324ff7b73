/* What the commands that predict a label share. */
#include "session.h"

#include <stdlib.h>

spg_status begin_predicting(session *self, bool splits)
{
    if (!self->given.learning.labels)
        return fail(&self->error, SPG_ERROR_ARGUMENT, "%s needs --labels FILE",
                    self->command->name);
    TRY(check_result_path(self, self->given.output));
    TRY(read_inputs(self));
    TRY(choose_known_labels(self, splits));
    enter_phase(&self->journal, COMPUTE);
    return SPG_OK;
}

static spg_status report_accuracy(session *self)
{
    static const char *const PARTS[] = {"train", "valid", "test"};
    const label_inputs *labels = &self->labels;
    double shares[PART_COUNT] = {NAN, NAN, NAN};
    for (int part = 0; part < PART_COUNT; part++)
        if (labels->parts[part])
            TRY(spg_accuracy(labels->predicted, labels->classes, spg_table_values(labels->all),
                             spg_table_categories(labels->all), labels->parts[part], &shares[part],
                             &self->error));
    char text[128];
    int length = 0;
    json_t *found[PART_COUNT] = {NULL};
    for (int part = 0; part < PART_COUNT; part++) {
        if (isnan(shares[part]))
            continue;
        found[part] = json_real(shares[part]);
        length += snprintf(text + length, sizeof text - length, "%s %.1f%% %s", length ? "," : "",
                           100 * shares[part], PARTS[part]);
    }
    if (length == 0)
        return SPG_OK;
    say(&self->journal, "accuracy%s", text);
    return record(&self->journal, "accuracy",
                  json_pack("{s:o*, s:o*, s:o*}", PARTS[TRAIN], found[TRAIN], PARTS[VALID],
                            found[VALID], PARTS[TEST], found[TEST]),
                  &self->error);
}

static spg_status name_columns(session *self, int64_t classes)
{
    const char **names = calloc(1 + classes, sizeof *names);
    spg_name_buffer *buffers = calloc(1 + classes, sizeof *buffers);
    for (int64_t i = 0; names && buffers && i <= classes; i++)
        names[i] = i == 0 ? "label" : spg_names_at(self->labels.classes, i - 1, &buffers[i]);
    const spg_status status =
        names && buffers ? spg_names_create(names, 1 + classes, &self->columns, &self->error)
                         : out_of_memory(&self->error);
    free(names);
    free(buffers);
    return status;
}

static spg_status put_label_before_scores(session *self)
{
    spg_tensor *column;
    TRY(spg_unsqueeze(self->labels.predicted, 1, &column, &self->error));
    const spg_status status = spg_cat((const spg_tensor *[]){column, self->labels.scores}, 2, 1,
                                      &self->values, &self->error);
    spg_tensor_release(column);
    return status;
}

spg_status deliver_predictions(session *self, bool with_scores)
{
    label_inputs *labels = &self->labels;
    TRY(spg_decode_labels(labels->scores, &labels->predicted, &self->error));
    say_how_it_ran(self);
    TRY(report_accuracy(self));
    TRY(hint_at_direction(self));
    TRY(name_columns(self, with_scores ? spg_names_count(labels->classes) : 0));
    if (with_scores)
        TRY(put_label_before_scores(self));
    self->categories = spg_names_retain(labels->classes);
    return deliver(self, with_scores ? self->values : labels->predicted, self->given.output);
}

// clang-format off
const flag_group SCORING_FLAGS = {"Measuring accuracy", (const flag[]){
    {"valid", INPUT, SETTING(learning.parts[VALID]), "FILE", .help = "nodes held out for validation"},
    {"test", INPUT, SETTING(learning.parts[TEST]), "FILE", .help = "nodes held out for testing"},
    {0}}};
// clang-format on
