/* A batch of sources, solved side by side: y = eₛ + d·P·y, with a column for each.
 *
 * A column is kept as shares, y / unit. In an unweighted graph a node's unit is its out-degree, so
 * that a product reads nothing for an edge but one row. Panels are on the host. */
#ifndef SPG_GRAPH_PERSONAL_BATCH_H
#define SPG_GRAPH_PERSONAL_BATCH_H

#include "formats/backend.h"
#include "graph/personal/push.h"
#include "graph/personal/shortlist.h"

#include <spargo/personal.h>

enum {
    /* A row of float32 is then two cache lines. Wider ones save no time, and cost memory. */
    SPG_BATCH_WIDTH = 32,
    /* Residuals that one extrapolation mixes. */
    SPG_BATCH_CYCLE = 5
};

/* Starts zeroed. */
typedef struct spg_batch {
    int64_t rows, width;
    double damping;
    spg_operator rough, exact; /* P·diag(unit), in float32 and float64 */
    spg_tensor *units;         /* float64 */
    spg_tensor *inverse_units; /* float32, on the back end */

    spg_tensor *shares;                     /* float64: the solution so far */
    spg_tensor *visits;                     /* float64: one step on from it, and not as shares */
    spg_tensor *residuals[SPG_BATCH_CYCLE]; /* float32: its residual, and d·P times each in turn */
    spg_tensor *mixed;                      /* float32: the residual after an extrapolation */

    int64_t columns; /* those in use; the others are zero */
    int64_t source_rows[SPG_BATCH_WIDTH], source_numbers[SPG_BATCH_WIDTH];
    double totals[SPG_BATCH_WIDTH]; /* Σy, or before the first proof a lower bound */
} spg_batch;

/* operators.c */

/* How many of `sources` a batch takes on this machine. */
int64_t spg_batch_width(const spg_graph *graph, int64_t sources);

/* Release the batch whatever the outcome. */
SPG_MUST_USE spg_status spg_batch_prepare(spg_batch *batch, const spg_graph *graph,
                                          const spg_backend_table *backend, double damping,
                                          int64_t width, spg_error *error);
void spg_batch_release(spg_batch *batch);

/* y = d·P·x: from shares to shares in float32, and from shares to visits in float64. */
SPG_MUST_USE spg_status spg_batch_multiply(const spg_batch *batch, const spg_tensor *x,
                                           spg_tensor *y, spg_error *error);

/* Fails where a weight, or a node's sum of them, will not do for a walk. */
SPG_MUST_USE spg_status spg_require_walkable(const spg_graph *graph, spg_error *error);

/* columns.c: passes over the panels, whose sums do not depend on the thread count. */

typedef double spg_by_column[SPG_BATCH_WIDTH];

/* Makes the push the next column. The first clears the panels. */
void spg_batch_add(spg_batch *batch, const spg_push *push, int64_t source_number);

/* Moves `shares` to the best mixture of the first `count` residuals, and leaves its residual in
 * `mixed`. `size` gets the largest of its columns, measured as `spg_batch_measure` does. */
SPG_MUST_USE spg_status spg_batch_extrapolate(spg_batch *batch, int count, double *size,
                                              spg_error *error);

/* With d·P·shares in `visits`: completes that step, and sets the first residual and the totals.
 * `size` gets the largest ‖G(x) − x‖₁, where x = y / Σy and G is the step of PageRank, and
 * `visits` becomes Σy·G(x). */
SPG_MUST_USE spg_status spg_batch_measure(spg_batch *batch, double *size, spg_error *error);

/* solve.c */

/* Solves and lists the batch's columns, and leaves it empty. The caller's `progress` goes from the
 * first fraction to the second. */
SPG_MUST_USE spg_status spg_batch_solve(spg_batch *batch, const spg_personalized_options *options,
                                        const spg_listing *listing, const double progress[2],
                                        spg_convergence *convergence, spg_error *error);

#endif
