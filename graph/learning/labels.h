/* Taking in the labels and the sets of nodes that <spargo/learning.h> describes. */
#ifndef SPG_GRAPH_LEARNING_LABELS_H
#define SPG_GRAPH_LEARNING_LABELS_H

#include "formats/backend/backend.h"
#include "graph/model/graph.h"

#include <spargo/learning.h>

/* Checks that each label is below `classes`, and gives them as contiguous int64 on the host. There
 * must be `nodes` of them, unless `nodes` is negative. */
SPG_MUST_USE spg_status spg_take_labels(const spg_tensor *labels, int64_t nodes, int64_t classes,
                                        spg_tensor **taken, spg_error *error);

/* An int64 copy in which only `nodes` have labels. */
SPG_MUST_USE spg_status spg_hide_labels(const spg_tensor *labels, int64_t classes,
                                        const spg_tensor *nodes, spg_tensor **visible,
                                        spg_error *error);

/* Fails where the labels look like measurements, by the rule that `spg_keep_labels` states. */
SPG_MUST_USE spg_status spg_refuse_measurements(const spg_tensor *labels, const spg_names *classes,
                                                spg_error *error);

/* The number of nodes with a label, in labels from `spg_take_labels`. */
int64_t spg_count_labelled(const spg_tensor *labels);
SPG_MUST_USE spg_status spg_require_labelled(const spg_tensor *labels, spg_error *error);

/* The positions that have labels, and those labels. Both are padded to `length`, with the first
 * position and no label. Release both whatever the outcome. */
SPG_MUST_USE spg_status spg_list_labelled(const spg_tensor *labels, int64_t length,
                                          spg_tensor **positions, spg_tensor **their_labels,
                                          spg_error *error);

/* Gives the scores as a contiguous float32 or float64 matrix on the host. */
SPG_MUST_USE spg_status spg_take_scores(const spg_tensor *scores, spg_tensor **taken,
                                        spg_error *error);

static inline spg_dtype spg_dtype_of_work(spg_dtype given)
{
    return given == SPG_FLOAT64 ? SPG_FLOAT64 : SPG_FLOAT32;
}

#endif
