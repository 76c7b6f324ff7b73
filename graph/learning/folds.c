#include "graph/learning/folds.h"

#include "core/context.h"
#include "core/error.h"

enum {
    FOLDS = 10 /* each costs a propagation, with the labels of its own nodes hidden */
};

typedef struct masking {
    const spg_tensor *labels;
    spg_labels_fn *make;
    const void *state;
    int64_t first_column;
    spg_tensor *result;
} masking;

static spg_status hide_fold(const masking *job, const int64_t *nodes, int64_t count,
                            spg_error *error)
{
    spg_status status;
    spg_tensor *visible = NULL, *rows = NULL;
    SPG_TRY_OR_CLEANUP(spg_clone(job->labels, &visible, error));
    for (int64_t i = 0; i < count; i++)
        ((int64_t *)spg_elements(visible))[nodes[i]] = -1;
    SPG_TRY_OR_CLEANUP(job->make(job->state, visible, &rows, error));
    const int64_t width = spg_size_of(rows, 1), size = (int64_t)spg_dtype_size(rows->dtype);
    for (int64_t i = 0; i < count; i++) {
        const int64_t start = (nodes[i] * width + job->first_column) * size;
        memcpy((char *)spg_elements(job->result) + start, (const char *)spg_elements(rows) + start,
               (width - job->first_column) * size);
    }
cleanup:
    spg_tensor_release(visible);
    spg_tensor_release(rows);
    return status;
}

/* The folds are drawn at random, since neighbours often lie at regular distances in node order. */
spg_status spg_hide_by_folds(const spg_tensor *labels, spg_labels_fn *make, const void *state,
                             int64_t first_column, spg_tensor *result, spg_error *error)
{
    spg_status status;
    const masking job = {labels, make, state, first_column, result};
    const int64_t count = spg_count_labelled(labels), folds = spg_min_i64(FOLDS, count);
    spg_tensor *labelled = NULL, *their_labels = NULL, *order = NULL, *shuffled = NULL;
    SPG_TRY_OR_CLEANUP(spg_list_labelled(labels, count, &labelled, &their_labels, error));
    SPG_TRY_OR_CLEANUP(spg_randperm(SPG_INT64, count, 0, &order, error));
    SPG_TRY_OR_CLEANUP(spg_index_select(labelled, 0, order, &shuffled, error));
    for (int64_t fold = 0; fold < folds; fold++) {
        const int64_t first = spg_share_start(count, fold, folds);
        SPG_TRY_OR_CLEANUP(hide_fold(&job, (const int64_t *)spg_elements(shuffled) + first,
                                     spg_share_start(count, fold + 1, folds) - first, error));
    }
    spg_note("labels hidden in %" PRId64 " fold%s", folds, spg_plural(folds));
cleanup:
    spg_tensor_release(labelled);
    spg_tensor_release(their_labels);
    spg_tensor_release(order);
    spg_tensor_release(shuffled);
    return status;
}
