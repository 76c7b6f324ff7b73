/* The area under the ROC curve, as the Mann-Whitney statistic. */
#include "graph/learning/labels.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"

#include <stdlib.h>

typedef struct scored {
    double margin;
    int64_t label;
} scored;

static int compare_margins(const void *a, const void *b)
{
    const double first = ((const scored *)a)->margin, second = ((const scored *)b)->margin;
    return (first > second) - (first < second);
}

static double area_of(const scored *sorted, int64_t count)
{
    double below[2] = {0, 0}, wins = 0;
    for (int64_t first = 0, end = 0; first < count; first = end) {
        double tied[2] = {0, 0};
        do
            tied[sorted[end].label]++;
        while (++end < count && sorted[end].margin == sorted[first].margin);
        wins += tied[1] * (below[0] + tied[0] / 2);
        below[0] += tied[0];
        below[1] += tied[1];
    }
    return below[0] > 0 && below[1] > 0 ? wins / (below[0] * below[1]) : NAN;
}

static spg_status measure(const spg_tensor *scores, const spg_tensor *labels, double *auc,
                          spg_error *error)
{
    const int64_t *class_of = spg_elements(labels);
    const void *cells = spg_elements(scores);
    scored *list = spg_alloc(spg_count_labelled(labels), sizeof *list);
    int64_t count = 0;
    if (!list)
        return spg_out_of_memory(error);
    for (int64_t node = 0; node < spg_tensor_numel(labels); node++)
        if (class_of[node] >= 0)
            list[count++] = (scored){spg_real_at(cells, scores->dtype, 2 * node + 1) -
                                         spg_real_at(cells, scores->dtype, 2 * node),
                                     class_of[node]};
    qsort(list, count, sizeof *list, compare_margins);
    *auc = area_of(list, count);
    spg_free(list);
    return SPG_OK;
}

spg_status spg_auc(const spg_tensor *scores, const spg_tensor *labels, double *auc,
                   spg_error *error)
{
    spg_status status;
    spg_tensor *matrix, *taken = NULL;
    SPG_TRY(spg_take_scores(scores, &matrix, error));
    SPG_TRY_OR_CLEANUP(
        spg_size_of(matrix, 1) == 2
            ? SPG_OK
            : SPG_FAIL(error, SPG_ERROR_ARGUMENT, "an AUC needs the scores of two classes"));
    SPG_TRY_OR_CLEANUP(spg_take_labels(labels, spg_size_of(matrix, 0), 2, &taken, error));
    status = measure(matrix, taken, auc, error);
cleanup:
    spg_tensor_release(matrix);
    spg_tensor_release(taken);
    return status;
}
