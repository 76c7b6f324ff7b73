/* How a classifier compares with chance. */
#include "io/job/job.h"

#include <stdlib.h>

/* Above this, the probabilities rank the nodes usefully, whatever the accuracy. */
static const double USEFUL_AUC = 0.6;

typedef struct figures {
    double accuracy, baseline, auc; /* NaN where there is none */
} figures;

spg_status spg_labels_of_part(spg_job *job, spg_split_part part, spg_tensor **labels)
{
    const spg_labels *given = &job->labels;
    const spg_tensor *listed = given->parts[part];
    const int64_t *class_of = spg_elements(given->all), nodes = spg_tensor_numel(given->all);
    SPG_TRY(spg_empty_vector(SPG_INT64, nodes, labels, &job->error));
    int64_t *found = spg_elements(*labels),
            *positions = calloc(given->all_classes->count + 1, sizeof *positions);
    if (!positions)
        return spg_out_of_memory(&job->error);
    spg_names_find_each(given->classes, given->all_classes, positions);
    for (int64_t node = 0; node < nodes; node++)
        found[node] = SPG_OUTSIDE_PART;
    for (int64_t i = 0; listed && i < spg_tensor_numel(listed); i++) {
        const bool is_a_mask = listed->dtype == SPG_BOOL;
        const int64_t node = is_a_mask ? i : ((const int64_t *)spg_elements(listed))[i];
        if (class_of[node] >= 0 && (!is_a_mask || ((const bool *)spg_elements(listed))[i]))
            found[node] = positions[class_of[node]];
    }
    free(positions);
    return SPG_OK;
}

static spg_status find_majority(spg_job *job, int64_t *majority)
{
    const int64_t *known = spg_elements(job->labels.known), classes = job->labels.classes->count;
    int64_t *counts = calloc(classes, sizeof *counts);
    *majority = 0;
    if (!counts)
        return spg_out_of_memory(&job->error);
    for (int64_t node = 0; node < spg_tensor_numel(job->labels.known); node++)
        counts[spg_max_i64(known[node], 0)] += known[node] >= 0;
    for (int64_t i = 0; i < classes; i++)
        *majority = counts[i] > counts[*majority] ? i : *majority;
    free(counts);
    return SPG_OK;
}

static spg_status measure_part(spg_job *job, spg_split_part part, int64_t majority, figures *found)
{
    spg_status status;
    spg_tensor *labels = NULL;
    int64_t count = 0, right = 0, usual = 0;
    SPG_TRY_OR_CLEANUP(spg_labels_of_part(job, part, &labels));
    const int64_t *class_of = spg_elements(labels),
                  *predicted = spg_elements(job->result.arrays[SPG_PREDICTED]);
    for (int64_t node = 0; node < spg_tensor_numel(labels); node++) {
        count += class_of[node] != SPG_OUTSIDE_PART;
        right += class_of[node] >= 0 && class_of[node] == predicted[node];
        usual += class_of[node] == majority;
    }
    *found = (figures){count > 0 ? (double)right / (double)count : NAN,
                       count > 0 ? (double)usual / (double)count : NAN, NAN};
    if (job->labels.classes->count == 2)
        status = spg_auc(job->result.arrays[SPG_SCORES], labels, &found->auc, &job->error);
cleanup:
    spg_tensor_release(labels);
    return status;
}

/* json_real gives NULL for a NaN, and its key is then left out. */
static spg_status record(spg_job *job, const char *key, double valid, double test)
{
    return isnan(valid) && isnan(test)
               ? SPG_OK
               : spg_record(
                     &job->log, key,
                     json_pack("{s:o*, s:o*}", "valid", json_real(valid), "test", json_real(test)),
                     &job->error);
}

spg_status spg_compare_with_chance(spg_job *job)
{
    int64_t majority;
    figures valid, test;
    SPG_TRY(find_majority(job, &majority));
    SPG_TRY(measure_part(job, SPG_VALID, majority, &valid));
    SPG_TRY(measure_part(job, SPG_TEST, majority, &test));
    const figures shown = isnan(test.baseline) ? valid : test;
    const char *part = isnan(test.baseline) ? "valid" : "test";
    if (!isnan(shown.baseline))
        spg_report(&job->log, "the commonest class alone %.1f%% %s", 100 * shown.baseline, part);
    if (!isnan(shown.auc))
        spg_report(&job->log, "AUC %.3f %s", shown.auc, part);
    if (shown.accuracy <= shown.baseline && shown.baseline < 1)
        spg_warn(&job->log,
                 "the labels are no more accurate than always naming the commonest class; %s",
                 shown.auc > USEFUL_AUC ? "rank the nodes by their --probabilities instead"
                                        : "the features and the graph say little of them");
    SPG_TRY(record(job, "baseline", valid.baseline, test.baseline));
    return record(job, "auc", valid.auc, test.auc);
}
