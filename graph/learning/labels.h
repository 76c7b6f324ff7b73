/* Taking in the labels and the sets of nodes that <spargo/learning.h> describes. */
#ifndef SPG_GRAPH_LEARNING_LABELS_H
#define SPG_GRAPH_LEARNING_LABELS_H

#include "formats/backend/backend.h"
#include "graph/model/graph.h"

#include <spargo/learning.h>

/* As contiguous int64 on the host, once each is known to be below `classes`. There must be `nodes`
 * of them, unless that is negative. */
SPG_MUST_USE spg_status spg_take_labels(const spg_tensor *labels, int64_t nodes, int64_t classes,
                                        spg_tensor **taken, spg_error *error);

/* An int64 copy in which only `nodes` have labels. */
SPG_MUST_USE spg_status spg_hide_labels(const spg_tensor *labels, int64_t classes,
                                        const spg_tensor *nodes, spg_tensor **visible,
                                        spg_error *error);

/* By the rule that `spg_keep_labels` states. */
SPG_MUST_USE spg_status spg_refuse_measurements(const spg_tensor *labels, const spg_names *classes,
                                                spg_error *error);

/* Of labels that were taken. */
int64_t spg_count_labelled(const spg_tensor *labels);
SPG_MUST_USE spg_status spg_require_labelled(const spg_tensor *labels, spg_error *error);

/* The positions that have labels, and those labels. Both are filled up to `length`: with the first
 * position again, and no label. Release them whatever the outcome. */
SPG_MUST_USE spg_status spg_list_labelled(const spg_tensor *labels, int64_t length,
                                          spg_tensor **positions, spg_tensor **their_labels,
                                          spg_error *error);

/* As a contiguous float32 or float64 matrix on the host. */
SPG_MUST_USE spg_status spg_take_scores(const spg_tensor *scores, spg_tensor **taken,
                                        spg_error *error);

static inline spg_dtype spg_dtype_of_work(spg_dtype given)
{
    return given == SPG_FLOAT64 ? SPG_FLOAT64 : SPG_FLOAT32;
}

#endif
