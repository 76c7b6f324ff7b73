/* PageRank's random walk, as one fused step on a back end.
 *
 * With d the damping, v the restart vector and w the out-weights, a step takes the ranks x to
 *
 *     G(x) = d · A · (x / w) + (d · Σ_dangling x + 1 − d) · v.
 *
 * Iterates are kept as shares s = x / w, with w = 1 at dangling nodes, so that the product reads
 * one number an edge. */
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
    spg_tensor *restart;
} spg_transition;

/* Checks the weights, chooses the back end, and makes the restart vector on the host. Release the
 * transition operator whatever the outcome. */
SPG_MUST_USE spg_status spg_transition_prepare(const spg_graph *graph, double damping,
                                               const spg_tensor *personalization,
                                               spg_transition *self, spg_error *error);
void spg_transition_release(spg_transition *self);

/* Brings all that a step needs to the back end. */
SPG_MUST_USE spg_status spg_transition_load(spg_transition *self, spg_error *error);

/* The shares of `ranks`, which are in row order; NULL stands for equal ones. */
SPG_MUST_USE spg_status spg_transition_start(const spg_transition *self, const spg_tensor *ranks,
                                             spg_tensor **shares, spg_error *error);

SPG_MUST_USE spg_status spg_transition_step(const spg_transition *self, const spg_tensor *shares,
                                            spg_tensor *next, spg_error *error);

/* The ranks for some shares, on the host and in node order, with none below 0 and a sum of 1. */
SPG_MUST_USE spg_status spg_transition_ranks(const spg_transition *self, spg_tensor *shares,
                                             spg_tensor **ranks, spg_error *error);

/* Reports how far a bound is on its way to the tolerance. */
SPG_MUST_USE spg_status spg_report_ranking(const spg_pagerank_options *options, double error_bound,
                                           spg_error *error);

#endif
