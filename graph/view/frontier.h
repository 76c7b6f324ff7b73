/* One level of a breadth-first search, taken from either side. */
#ifndef SPG_GRAPH_VIEW_FRONTIER_H
#define SPG_GRAPH_VIEW_FRONTIER_H

#include "graph/view/view.h"

typedef struct spg_frontier {
    int64_t *rows, count; /* those of the latest level, in any order */
    uint64_t *seen;       /* a bit for each row of this level or an earlier one */
    int64_t *next_rows, next_count;
    uint64_t *next_seen;
    uint64_t *barren; /* rows that a pull found to have no entries */
} spg_frontier;

/* Empty, with room for `rows`. Release it whatever the outcome. */
SPG_MUST_USE spg_status spg_frontier_create(int64_t rows, spg_frontier *frontier, spg_error *error);
void spg_frontier_release(spg_frontier *frontier);

/* Puts a row into the level, unless it has been seen. */
void spg_frontier_add(spg_frontier *frontier, int64_t row);

/* Moves on to the unseen columns in the level's rows of `ahead`, which hold `entries`. */
void spg_frontier_push(spg_frontier *frontier, const spg_csr *ahead, int64_t entries);

/* Moves on to the unseen rows of `behind` that have a seen column. Returns the steps it took. */
int64_t spg_frontier_pull(spg_frontier *frontier, const spg_csr *behind);

#endif
