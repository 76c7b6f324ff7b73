/* How much of the series for exp(−t(I − S)) is needed. */
#ifndef SPG_GRAPH_PROPAGATE_HEAT_H
#define SPG_GRAPH_PROPAGATE_HEAT_H

#include "graph/propagate/operator.h"

/* Each stage covers the time τ = t / stages, by Σ q_k·(S / growth)^k for k = 0..terms, where
 * q_k = e^(−τ)·(τ·growth)^k / k!. */
typedef struct spg_heat_series {
    int64_t stages, terms;
    double growth; /* at least 1, and no power of S grows faster */
    double stage_time;
    double last_weight; /* q_terms */
} spg_heat_series;

/* Keeps enough terms for the bound that <spargo/jobs.h> states. */
SPG_MUST_USE spg_status spg_plan_heat(const spg_diffusion *diffusion,
                                      const spg_propagate_options *rules, spg_heat_series *series,
                                      spg_error *error);

#endif
