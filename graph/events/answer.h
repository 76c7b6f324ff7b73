/* One pass over the rows of the result, for one feature in one direction. */
#ifndef SPG_GRAPH_EVENTS_ANSWER_H
#define SPG_GRAPH_EVENTS_ANSWER_H

#include "graph/events/messages.h"
#include "graph/events/windows.h"

typedef struct spg_row_pass {
    const spg_neighbor_options *options;
    const spg_windows *windows;
    const spg_messages *messages;
    /* The rows by node, so that a list is in the cache for all of its rows. Both are NULL where row
     * r is node r. */
    const int64_t *nodes, *rows;
    int64_t row_count;
    int64_t feature, feature_count; /* the counts go with feature 0, even where there is none */
    double *cells;                  /* the first of this direction in the result */
    int64_t stride;
    double progress, progress_step; /* of all passes */
} spg_row_pass;

/* The result's columns for one direction and one hop. */
int64_t spg_count_hop_columns(const spg_neighbor_options *options, int64_t features, int windows);

SPG_MUST_USE spg_status spg_answer_rows(const spg_row_pass *pass, spg_error *error);

#endif
