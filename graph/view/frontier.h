/* The frontier of a breadth-first search, which advances a level by a push or by a pull. */
#ifndef SPG_GRAPH_VIEW_FRONTIER_H
#define SPG_GRAPH_VIEW_FRONTIER_H

#include "graph/view/view.h"

typedef struct spg_frontier {
    int64_t *rows, count; /* those of the latest level, in any order */
    uint64_t *seen;       /* a bit for each row of this level or an earlier one */
    int64_t *next_rows, next_count;
    uint64_t *next_seen;
    uint64_t *edgeless; /* rows that a pull found to have no entries */
} spg_frontier;

static inline bool spg_has_bit(const uint64_t *bits, uint64_t position)
{
    return bits[position / 64] >> position % 64 & 1;
}

/* Empty, with room for `rows`. Release it whatever the outcome. */
SPG_MUST_USE spg_status spg_frontier_create(int64_t rows, spg_frontier *frontier, spg_error *error);
void spg_frontier_release(spg_frontier *frontier);

/* Puts a row into the level, unless it has been seen. */
void spg_frontier_add(spg_frontier *frontier, int64_t row);

/* Advances to the level's unseen neighbours in `forward`, where its rows have `entries`. */
void spg_frontier_push(spg_frontier *frontier, const spg_csr *forward, int64_t entries);

/* Advances to the unseen rows with a seen neighbour in `reverse`. Returns the steps it took. */
int64_t spg_frontier_pull(spg_frontier *frontier, const spg_csr *reverse);

#endif
