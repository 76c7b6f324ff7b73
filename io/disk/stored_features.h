/* Features that stay in their .npy file, matched to nodes, and are read a panel at a time. */
#ifndef SPG_IO_DISK_STORED_FEATURES_H
#define SPG_IO_DISK_STORED_FEATURES_H

#include "io/node_data/feature_array.h"

/* Starts zeroed, and is open once its input has a path. */
typedef struct spg_stored_features {
    spg_input input;
    spg_feature_array array;
    spg_tensor *feature_rows; /* each node's, counted from 1, or 0; NULL where rows are nodes */
} spg_stored_features;

/* `nodes` gets the graph's, and any that the file brings. It gets NULL, and nothing is open, where
 * the file is no plain .npy. Close the features whatever the outcome. */
SPG_MUST_USE spg_status spg_open_stored_features(const char *path, const spg_graph *graph,
                                                 const spg_read_features_options *options,
                                                 spg_stored_features *self, spg_names **nodes,
                                                 spg_error *error);
void spg_close_stored_features(spg_stored_features *self);

/* Some columns, with a row for each node. Each call reads the whole file. */
SPG_MUST_USE spg_status spg_read_stored_panel(const spg_stored_features *self, int64_t first_column,
                                              int64_t width, spg_tensor **panel, spg_error *error);

/* Replaces a panel in the file's order with one in node order. */
SPG_MUST_USE spg_status spg_gather_panel(const spg_tensor *feature_rows, spg_tensor **panel,
                                         spg_error *error);

#endif
