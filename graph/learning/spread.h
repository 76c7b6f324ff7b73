/* The iteration beneath label propagation and both stages of Correct and Smooth. */
#ifndef SPG_GRAPH_LEARNING_SPREAD_H
#define SPG_GRAPH_LEARNING_SPREAD_H

#include "graph/learning/labels.h"

/* From H = X, `hops` steps of H ← damping·S·H + (1 − damping)·X, with no loops added to S. */
typedef struct spg_spreading {
    const char *task;
    int64_t hops;
    double damping;
    spg_normalization norm;
    /* If set, NaN in X stands for 0, and each step ends by resetting the other cells to X.
     * Otherwise each step ends by clamping H between `lowest` and 1. */
    bool resets;
    double lowest;
} spg_spreading;

SPG_MUST_USE spg_status spg_check_spreading(const spg_spreading *rules, spg_error *error);

SPG_MUST_USE spg_status spg_spread(const spg_graph *graph, const spg_tensor *x,
                                   const spg_spreading *rules, spg_tensor **result,
                                   spg_error *error);

#endif
