/* Personalised PageRank for a batch of sources: y = s + d·P·y, with a column for each restart
 * vector s.
 *
 * A column is kept as contributions, y / unit. In an unweighted graph a node's unit is its
 * out-degree, so that the SpMM needs no edge values; otherwise it is 1. The dense matrices, or
 * panels, are on the host. */
#ifndef SPG_GRAPH_PAGERANK_PPR_BATCH_H
#define SPG_GRAPH_PAGERANK_PPR_BATCH_H

#include "core/top_k.h"
#include "formats/backend/backend.h"
#include "graph/pagerank/ppr_push.h"

#include <spargo/personalized.h>

enum {
    /* A row of float32 is then two cache lines. Narrower ones are slower, and wider cost memory. */
    SPG_BATCH_WIDTH = 32,
    /* Sweeps that one extrapolation mixes. */
    SPG_BATCH_CYCLE = 7,
    SPG_BATCH_MOST_WAVES = 16
};

/* The result: the `top` best candidates for each query. Candidates are the nodes that may be
 * listed, numbered in the order that breaks ties. */
typedef struct spg_listing {
    const spg_graph *graph;
    const spg_queries *queries;
    const spg_node_map *among; /* NULL where each node is the candidate of its own number */
    const spg_csr *excluded;   /* unless NULL, the seeds and their neighbours here are not listed */
    const bool *sides;         /* of the rows; NULL where both are listed */
    bool lists_other_side;
    int64_t candidates, top;
    int64_t *nodes; /* `top` of these for each query */
    double *ranks;
} spg_listing;

/* Some consecutive rows of P·diag(unit), in float32. */
typedef struct spg_wave {
    int64_t first_row, end_row;
    spg_operator rows;
    spg_tensor *inverse_units; /* on the back end */
} spg_wave;

/* Starts zeroed. */
typedef struct spg_batch {
    int64_t rows, width;
    double damping;
    spg_tensor *units;  /* float64 */
    spg_operator exact; /* P·diag(unit), in float64 */
    int wave_count;
    spg_wave waves[SPG_BATCH_MOST_WAVES];

    spg_tensor *contributions;            /* float64: the solution so far */
    spg_tensor *visits;                   /* one step on from the solution, times the units */
    spg_tensor *latest;                   /* float32: what the latest move added to the solution */
    spg_tensor *changes[SPG_BATCH_CYCLE]; /* float32: what each sweep after that would add */
    /* The latest move was a push or a power step, not a sweep. */
    bool after_plain_step;

    int64_t columns; /* those in use; the others are zero */
    const spg_queries *queries;
    int64_t source_numbers[SPG_BATCH_WIDTH]; /* among those */
    double totals[SPG_BATCH_WIDTH];          /* Σy, or before the first proof a lower bound */
} spg_batch;

/* ppr_operators.c */

/* How many of `sources` a batch takes on this machine. */
int64_t spg_batch_width(const spg_graph *graph, int64_t sources);

/* Release the batch whatever the outcome. */
SPG_MUST_USE spg_status spg_batch_prepare(spg_batch *batch, const spg_graph *graph,
                                          const spg_backend_table *backend, double damping,
                                          int64_t width, spg_error *error);
void spg_batch_release(spg_batch *batch);

/* Fails where a weight is negative or not finite, or a node's out-weight is out of range. */
SPG_MUST_USE spg_status spg_require_walkable(const spg_graph *graph, spg_error *error);

/* ppr_sweep.c */

/* One Gauss-Seidel sweep, in which each wave reads what earlier waves have just written. Replaces
 * `latest` with the next change, and stores that in `change` too. */
SPG_MUST_USE spg_status spg_batch_sweep(spg_batch *batch, spg_tensor *change, spg_error *error);

/* visits = d·P·y */
SPG_MUST_USE spg_status spg_batch_multiply(const spg_batch *batch, spg_error *error);

/* ppr_columns.c: passes over the panels, whose sums do not depend on the thread count. */

typedef double spg_by_column[SPG_BATCH_WIDTH];

/* Makes the push the next column. The first clears the panels. */
void spg_batch_add(spg_batch *batch, const spg_push *push, int64_t source_number);

/* Moves to the best mixture of the latest `count` sweeps. `size` gets the largest change that is
 * left in a column, measured as `spg_batch_measure` does. */
SPG_MUST_USE spg_status spg_batch_extrapolate(spg_batch *batch, int count, double *size,
                                              spg_error *error);

/* Completes the step that `spg_batch_multiply` began, and takes it. With x = y / Σy from before it,
 * and G the step of PageRank, `size` gets the largest ‖G(x) − x‖₁, and `visits` totals·G(x). */
SPG_MUST_USE spg_status spg_batch_measure(spg_batch *batch, double *size, spg_error *error);

/* ppr_result.c */

/* Both of these clear the visits of the nodes that are excluded. */
SPG_MUST_USE spg_status spg_list_push(const spg_listing *listing, spg_push *push, double damping,
                                      int64_t source, spg_error *error);

/* Call it straight after `spg_batch_measure`. */
SPG_MUST_USE spg_status spg_list_batch(const spg_listing *listing, const spg_batch *batch,
                                       spg_error *error);

/* ppr_solve.c */

/* Solves and lists the batch's columns, and leaves it empty. The caller's `progress` goes from the
 * first fraction to the second. */
SPG_MUST_USE spg_status spg_batch_solve(spg_batch *batch, const spg_personalized_options *options,
                                        const spg_listing *listing, const double progress[2],
                                        spg_convergence *convergence, spg_error *error);

#endif
