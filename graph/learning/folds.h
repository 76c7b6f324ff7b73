/* Keeping each node's own label out of its row by k-fold masking. */
#ifndef SPG_GRAPH_LEARNING_FOLDS_H
#define SPG_GRAPH_LEARNING_FOLDS_H

#include "graph/learning/labels.h"

/* Makes a contiguous matrix with a row for each node, from some of the labels. */
typedef spg_status spg_labels_fn(const void *state, const spg_tensor *labels, spg_tensor **rows,
                                 spg_error *error);

/* Replaces each labelled node's row of `result`, from `first_column` on, with one that was made
 * without the labels of its fold. `labels` come from `spg_take_labels`. */
SPG_MUST_USE spg_status spg_hide_by_folds(const spg_tensor *labels, spg_labels_fn *make,
                                          const void *state, int64_t first_column,
                                          spg_tensor *result, spg_error *error);

#endif
