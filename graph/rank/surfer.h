/* PageRank's random walk, as one fused step on a back end.
 *
 * With d the damping, v the restart vector and w the out-weights, a step takes the ranks x to
 *
 *     G(x) = d · A · (x / w) + (d · Σ_dangling x + 1 − d) · v.
 *
 * Iterates are kept as shares s = x / w, with w = 1 at dangling nodes, so that the product reads
 * one number an edge. */
#ifndef SPG_GRAPH_RANK_SURFER_H
#define SPG_GRAPH_RANK_SURFER_H

#include "formats/backend.h"
#include "graph/graph.h"

#include <spargo/jobs.h>

/* Starts zeroed. Its tensors are operands of `inflow`, in row order. */
typedef struct spg_surfer {
    const spg_graph *graph;
    const spg_backend_table *backend;
    spg_operator inflow;
    double damping;
    spg_tensor *weights, *inverse_weights;
    spg_tensor *dangling; /* 1 where a node has no out-weight; NULL when there is no such node */
    spg_tensor *restart;
} spg_surfer;

/* Checks the weights, chooses the back end, and makes the restart vector on the host. Release the
 * surfer whatever the outcome. */
SPG_MUST_USE spg_status spg_surfer_prepare(const spg_graph *graph, double damping,
                                           const spg_tensor *personalization, spg_surfer *self,
                                           spg_error *error);
void spg_surfer_release(spg_surfer *self);

/* Brings all that a step needs to the back end. */
SPG_MUST_USE spg_status spg_surfer_load(spg_surfer *self, spg_error *error);

/* The shares of `ranks`, which are in row order; NULL stands for equal ones. */
SPG_MUST_USE spg_status spg_surfer_start(const spg_surfer *self, const spg_tensor *ranks,
                                         spg_tensor **shares, spg_error *error);

SPG_MUST_USE spg_status spg_surfer_step(const spg_surfer *self, const spg_tensor *shares,
                                        spg_tensor *next, spg_error *error);

/* The ranks for some shares, on the host and in node order, with none below 0 and a sum of 1. */
SPG_MUST_USE spg_status spg_surfer_ranks(const spg_surfer *self, spg_tensor *shares,
                                         spg_tensor **ranks, spg_error *error);

/* Reports how far a bound is on its way to the tolerance. */
SPG_MUST_USE spg_status spg_report_ranking(const spg_pagerank_options *options, double error_bound,
                                           spg_error *error);

#endif
