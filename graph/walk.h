/* PageRank's random walk, as one fused step on a back end.
 *
 * With d the damping, v the restart vector and w the out-weights, a step takes the ranks x to
 *
 *     G(x) = d · A · (x / w) + (d · Σ_dangling x + 1 − d) · v.
 *
 * Iterates are kept as shares s = x / w, with w = 1 at dangling nodes, so that the product reads
 * one number an edge. */
#ifndef SPG_GRAPH_WALK_H
#define SPG_GRAPH_WALK_H

#include "formats/backend.h"
#include "graph/graph.h"

/* Starts zeroed. Its tensors are operands of `inflow`. */
typedef struct spg_walk {
    spg_operator inflow;
    double damping;
    spg_tensor *weights, *inverse_weights;
    spg_tensor *dangling; /* 1 where a node has no out-weight; NULL when there is no such node */
    spg_tensor *restart;
} spg_walk;

/* Release the walk whatever the outcome. */
SPG_MUST_USE spg_status spg_walk_prepare(const spg_graph *graph, double damping,
                                         const spg_tensor *personalization, spg_walk *walk,
                                         spg_error *error);
void spg_walk_release(spg_walk *walk);

/* The shares of the restart vector, or else of equal ranks. */
SPG_MUST_USE spg_status spg_walk_start(const spg_walk *walk, bool from_restart, spg_tensor **shares,
                                       spg_error *error);

SPG_MUST_USE spg_status spg_walk_step(const spg_walk *walk, const spg_tensor *shares,
                                      spg_tensor *next, spg_error *error);

/* The ranks for some shares, on the host, with none below 0 and a sum of 1. */
SPG_MUST_USE spg_status spg_walk_ranks(const spg_walk *walk, spg_tensor *shares, spg_tensor **ranks,
                                       spg_error *error);

#endif
