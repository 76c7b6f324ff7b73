/* The planner: from a workload to the order of the rows, the column blocks, the fusion of hops and
 * the buffers. It is pure, so `--memory` can ask it about a graph that has not been read. */
#ifndef SPG_GRAPH_PROPAGATE_PLAN_H
#define SPG_GRAPH_PROPAGATE_PLAN_H

#include "formats/native/native.h"

#include <spargo/jobs.h>

enum {
    SPG_MOST_SPARES = 3
};

typedef struct spg_workload {
    /* The job. */
    int64_t parts;    /* results side by side, each as wide as the features */
    int64_t products; /* that it expects to take */
    int64_t hops;     /* consecutive products that may be fused; 0 where it takes its own steps */
    int spares;       /* that it needs itself; the plan adds one where hops must alternate */
    bool forgets_x;   /* only the first hop reads X */

    /* The operands. */
    int64_t rows, entries, columns;
    spg_dtype dtype;
    bool expendable; /* the result may take the features' memory */

    /* The graph. */
    bool stored_order;     /* its rows are not in node order */
    int64_t reorder_bytes; /* a row, of a copy ordered by community; 0 where there can be none */
    bool scattered;        /* most sources lie far from their targets */

    /* A back end whose operands are not in the host's memory. */
    bool on_device;
    int64_t device_cells; /* that fit there */
} spg_workload;

/* A plan with no blocks means that the device has no room for one column. */
spg_propagation_plan spg_plan_propagation(const spg_workload *work);

/* The most `bytes` of any plan for the workload, whatever its `scattered` and `reorder_bytes`. */
double spg_most_planned_bytes(spg_workload work);

/* The width of the next column block, which is at most `widest`. */
int64_t spg_next_block_columns(int64_t columns_left, int64_t widest, spg_dtype dtype);

/* Whether each block is gathered into a buffer in row order, and its results scattered back. */
static inline bool spg_plan_gathers(const spg_propagation_plan *plan, const spg_workload *work)
{
    return plan->order != SPG_ROWS_BY_NODE && !work->on_device;
}

#endif
