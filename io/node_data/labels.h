/* A file of labels on its way to becoming a table in node order. */
#ifndef SPG_IO_NODE_DATA_LABELS_H
#define SPG_IO_NODE_DATA_LABELS_H

#include "io/node_data/features.h"

/* Starts zeroed but for the options, and what `file` needs. */
typedef struct spg_label_file {
    spg_read_labels_options options;
    spg_feature_file file;  /* its values are each row's class counted from 1, or 0 for none */
    spg_dictionary classes; /* in order of appearance */
    spg_id_type type;       /* of their column */
} spg_label_file;

/* Whether a cell is missing, or is the value that was said to mean no label. */
bool spg_means_no_label(const spg_read_labels_options *options, spg_text cell);

/* A cell's class counted from 1, or 0 for none. */
SPG_MUST_USE spg_status spg_number_class(spg_label_file *labels, spg_text cell, int64_t *number,
                                         spg_error *error);

SPG_MUST_USE spg_status spg_read_label_table(spg_label_file *labels, spg_error *error);

/* Where the keys and the labels stand in a table. */
typedef struct spg_label_layout {
    spg_sample sample;
    int64_t key; /* -1 where rows go by position */
    int64_t label;
} spg_label_layout;

/* Release the sample, which starts zeroed, whatever the outcome. */
SPG_MUST_USE spg_status spg_find_label_layout(const spg_label_file *labels,
                                              spg_label_layout *layout, spg_error *error);

#endif
