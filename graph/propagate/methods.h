/* The table of propagation methods. Each is a polynomial in S, which Horner's rule evaluates by
 * hops of the form H ← scale·S·H + z_scale·X, from H = X. */
#ifndef SPG_GRAPH_PROPAGATE_METHODS_H
#define SPG_GRAPH_PROPAGATE_METHODS_H

#include "graph/propagate/operator.h"

/* A polynomial of `terms` hops, applied `stages` times. */
typedef struct spg_series {
    int64_t stages, terms;
    double growth;                  /* at least 1, and no power of S grows faster */
    double stage_time, last_weight; /* τ and q_terms in heat.c */
} spg_series;

typedef struct spg_method_row {
    spg_loops add_loops;  /* what SPG_LOOPS_AUTO stands for */
    bool keeps_every_hop; /* the result is X, S·X, ... side by side */
    /* Sets a hop's scale and z_scale; `step` has those of the hop before. `hops_left` counts this
     * hop. NULL leaves H ← S·H. */
    void (*set_factors)(const spg_propagate_options *rules, const spg_series *series,
                        int64_t hops_left, spg_step *step);
    /* For an infinite series, whose length depends on S rather than on `hops`: an estimate of its
     * products from the options alone, and its truncation. Else both are NULL. */
    int64_t (*estimate_products)(const spg_propagate_options *rules);
    spg_status (*truncate)(const spg_diffusion *diffusion, const spg_propagate_options *rules,
                           spg_series *series, spg_error *error);
} spg_method_row;

extern const spg_method_row SPG_HEAT_METHOD;

/* Checks the options, which may be NULL, and fills in what they leave open. The functions below
 * take such rules. */
SPG_MUST_USE spg_status spg_resolve_propagation(const spg_propagate_options *options,
                                                spg_propagate_options *rules, spg_error *error);

const spg_method_row *spg_method_of(const spg_propagate_options *rules);

/* For choices that are made before S is known. */
int64_t spg_likely_products(const spg_propagate_options *rules);

/* The job's part of a workload. `series` may be NULL before S is known. */
spg_workload spg_method_workload(const spg_propagate_options *rules, const spg_series *series);

#endif
