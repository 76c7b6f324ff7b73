/* PageRank's transition operator, as one fused SpMV on a back end.
 *
 * With d the damping, v the teleport (restart) vector and w the out-weights, a step takes the ranks
 * x to
 *
 *     G(x) = d · A · (x / w) + (d · Σ_dangling x + 1 − d) · v.
 *
 * A dangling node has no out-weight, and its rank teleports. Iterates are kept as contributions x /
 * w, with w = 1 at dangling nodes, so that the SpMV reads one number for each edge. */
#ifndef SPG_GRAPH_PAGERANK_TRANSITION_H
#define SPG_GRAPH_PAGERANK_TRANSITION_H

#include "formats/backend/backend.h"
#include "graph/model/graph.h"

#include <spargo/jobs.h>

/* Starts zeroed. Its tensors are operands of `in_edges`, in row order. */
typedef struct spg_transition {
    const spg_graph *graph;
    const spg_backend_table *backend;
    spg_operator in_edges;
    double damping;
    spg_tensor *weights, *inverse_weights;
    spg_tensor *dangling; /* 1 where a node has no out-weight; NULL when there is no such node */
    spg_tensor *teleport;
} spg_transition;

/* Checks the weights, chooses the back end, and makes the teleport vector on the host. Release
 * `self` whatever the outcome. */
SPG_MUST_USE spg_status spg_transition_prepare(const spg_graph *graph, double damping,
                                               const spg_tensor *personalization,
                                               spg_transition *self, spg_error *error);
void spg_transition_release(spg_transition *self);

/* Brings all that a step needs to the back end. */
SPG_MUST_USE spg_status spg_transition_load(spg_transition *self, spg_error *error);

/* Converts `ranks`, in row order, to contributions. NULL stands for uniform ranks. */
SPG_MUST_USE spg_status spg_transition_start(const spg_transition *self, const spg_tensor *ranks,
                                             spg_tensor **contributions, spg_error *error);

SPG_MUST_USE spg_status spg_transition_step(const spg_transition *self,
                                            const spg_tensor *contributions, spg_tensor *next,
                                            spg_error *error);

/* Converts contributions, which it overwrites, to ranks on the host: in node order, non-negative
 * and with a sum of 1. */
SPG_MUST_USE spg_status spg_transition_ranks(const spg_transition *self, spg_tensor *contributions,
                                             spg_tensor **ranks, spg_error *error);

/* Reports progress: how far the bound has come towards the tolerance, on a logarithmic scale. */
SPG_MUST_USE spg_status spg_report_ranking(const spg_pagerank_options *options, double error_bound,
                                           spg_error *error);

#endif
