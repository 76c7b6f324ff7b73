/* The parallel loop over the rows of a view. Its body is called once for each range of rows. */
#ifndef SPG_GRAPH_VIEW_ROW_LOOP_H
#define SPG_GRAPH_VIEW_ROW_LOOP_H

#include "formats/tensor/sparse.h"

/* One thread's scratch space, which lasts from range to range until the loop ends. */
typedef struct spg_scratch {
    void *bytes;
    size_t size;
    bool out_of_memory;
} spg_scratch;

/* At least `size` bytes: all zero where the space had to grow, else as the thread left them. On
 * NULL the body should return, and the loop then fails with SPG_ERROR_MEMORY. */
void *spg_scratch_reserve(spg_scratch *scratch, size_t size);

typedef struct spg_row_range {
    int64_t begin, end;
    spg_scratch *scratch;
} spg_row_range;

/* Returns the range's term of the loop's sum, or 0. */
typedef double (*spg_row_fn)(spg_csr edges, spg_row_range rows, void *state);

/* Any field may be left zero. */
typedef struct spg_row_loop {
    const char *task;     /* as progress names it; without one the loop cannot be cancelled */
    int64_t pass, passes; /* where the task runs several loops: which one this is, from 0 */
    int steps_per_edge;   /* the body's cost in simple operations, which sizes the team */
    double *sum;          /* gets the ranges' terms, added in row order */
    /* Ranges hold about equally many edges and do not follow the thread count, so neither do the
     * sum's bits. `long_ranges` gives that up for a few long ranges on each thread. */
    bool long_ranges;
} spg_row_loop;

SPG_MUST_USE spg_status spg_for_rows(spg_csr edges, spg_row_fn body, void *state, spg_row_loop loop,
                                     spg_error *error);

#endif
