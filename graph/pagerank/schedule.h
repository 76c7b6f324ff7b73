/* How a sweep of Gauss-Seidel goes through the graph: rows make blocks, blocks make runs, and runs
 * are assigned to waves round-robin. One thread relaxes a run. The runs of a wave see none of each
 * other's changes, and the schedule depends only on the graph, so the thread count changes no bit.
 */
#ifndef SPG_GRAPH_PAGERANK_SCHEDULE_H
#define SPG_GRAPH_PAGERANK_SCHEDULE_H

#include "graph/pagerank/gauss_seidel_kernel.h"

typedef struct spg_block_run {
    int64_t first_block, end_block;
    spg_row_block rows;
} spg_block_run;

typedef struct spg_schedule {
    spg_row_block *blocks;
    spg_block_run *runs;
    int64_t block_count, run_count, waves;
    bool backwards; /* most sources come after their targets, and the sweep follows them */
    bool tiled;     /* each run is a panel of graph/pagerank/tiles.h */
    bool is_usable; /* no row is so long that its whole wave would wait for it */
} spg_schedule;

/* Release the schedule whatever the outcome. */
SPG_MUST_USE spg_status spg_schedule_create(const spg_csr *in_edges, spg_schedule *schedule,
                                            spg_error *error);
void spg_schedule_release(spg_schedule *schedule);

#endif
