/* What the algorithms that predict a label share. */
#include "io/job/job.h"

#include <stdlib.h>

static spg_status report_accuracy(spg_job *job)
{
    static const char *const PARTS[] = {"train", "valid", "test"};
    const spg_labels *labels = &job->labels;
    double shares[SPG_PART_COUNT] = {NAN, NAN, NAN};
    for (int part = 0; part < SPG_PART_COUNT; part++)
        if (labels->parts[part])
            SPG_TRY(spg_accuracy(job->result.arrays[SPG_PREDICTED], labels->classes, labels->all,
                                 labels->all_classes, labels->parts[part], &shares[part],
                                 &job->error));
    char text[128];
    int length = 0;
    json_t *found[SPG_PART_COUNT] = {NULL};
    for (int part = 0; part < SPG_PART_COUNT; part++) {
        if (isnan(shares[part]))
            continue;
        found[part] = json_real(shares[part]);
        length += snprintf(text + length, sizeof text - length, "%s %.1f%% %s", length ? "," : "",
                           100 * shares[part], PARTS[part]);
    }
    if (length == 0)
        return SPG_OK;
    spg_report(&job->log, "accuracy%s", text);
    return spg_record(&job->log, "accuracy",
                      json_pack("{s:o*, s:o*, s:o*}", PARTS[SPG_TRAIN], found[SPG_TRAIN],
                                PARTS[SPG_VALID], found[SPG_VALID], PARTS[SPG_TEST],
                                found[SPG_TEST]),
                      &job->error);
}

static spg_status name_columns(spg_job *job, int64_t classes)
{
    const char **names = calloc(1 + classes, sizeof *names);
    spg_name_buffer *buffers = calloc(1 + classes, sizeof *buffers);
    for (int64_t i = 0; names && buffers && i <= classes; i++)
        names[i] = i == 0 ? "label" : spg_names_at(job->labels.classes, i - 1, &buffers[i]);
    const spg_status status =
        names && buffers ? spg_names_create(names, 1 + classes, &job->result.columns, &job->error)
                         : spg_out_of_memory(&job->error);
    free(names);
    free(buffers);
    return status;
}

spg_status spg_predict_from_scores(spg_job *job, bool with_scores)
{
    spg_result *result = &job->result;
    SPG_TRY(
        spg_decode_labels(result->arrays[SPG_SCORES], &result->arrays[SPG_PREDICTED], &job->error));
    SPG_TRY(report_accuracy(job));
    with_scores &= spg_makes_a_table(job);
    SPG_TRY(name_columns(job, with_scores ? spg_names_count(job->labels.classes) : 0));
    result->categories = spg_names_retain(job->labels.classes);
    if (!with_scores) {
        result->values = spg_tensor_retain(result->arrays[SPG_PREDICTED]);
        return SPG_OK;
    }
    spg_tensor *column;
    SPG_TRY(spg_unsqueeze(result->arrays[SPG_PREDICTED], 1, &column, &job->error));
    const spg_status status = spg_cat((const spg_tensor *[]){column, result->arrays[SPG_SCORES]}, 2,
                                      1, &result->values, &job->error);
    spg_tensor_release(column);
    return status;
}
