/* A propagation method as a polynomial in S, for jobs that apply one again and again. */
#ifndef SPG_GRAPH_PROPAGATE_PROPAGATE_H
#define SPG_GRAPH_PROPAGATE_PROPAGATE_H

#include "graph/propagate/heat.h"
#include "graph/propagate/operator.h"

typedef struct spg_filter {
    spg_propagate_options rules; /* checked, and with no choice left open */
    spg_heat_series heat;
    bool is_silent; /* it is part of a longer job, which reports the progress */
} spg_filter;

/* Checks the options, which may be NULL, and settles what they leave open. */
SPG_MUST_USE spg_status spg_settle_propagation(const spg_propagate_options *options,
                                               spg_propagate_options *rules, spg_error *error);

/* For choices that are made before S is known. */
static inline int64_t spg_likely_products(const spg_propagate_options *rules)
{
    return rules->method == SPG_METHOD_HEAT
               ? (int64_t)fmin(rules->time + 8 * sqrt(rules->time), INT32_MAX)
               : rules->hops;
}

/* Settles the options, and prepares S for the features. Release the diffusion
 * whatever the outcome. */
SPG_MUST_USE spg_status spg_filter_prepare(const spg_graph *graph, const spg_tensor *features,
                                           const spg_propagate_options *options,
                                           spg_diffusion *diffusion, spg_filter *filter,
                                           spg_error *error);

static inline int64_t spg_filter_panels(const spg_filter *filter)
{
    return filter->rules.method == SPG_METHOD_SIGN ? filter->rules.hops + 1 : 1;
}

static inline int64_t spg_filter_products(const spg_filter *filter)
{
    return filter->rules.method == SPG_METHOD_HEAT ? filter->heat.stages * filter->heat.terms
                                                   : filter->rules.hops;
}

/* Rounding adds up over heat's products, and past so many float32 would lose its last digits. */
static inline bool spg_filter_needs_float64(const spg_filter *filter)
{
    enum {
        MOST_PRODUCTS_IN_FLOAT32 = 64
    };
    return filter->rules.method == SPG_METHOD_HEAT &&
           spg_filter_products(filter) > MOST_PRODUCTS_IN_FLOAT32;
}

/* An spg_diffusion_fn whose job is an spg_filter. */
SPG_MUST_USE spg_status spg_filter_apply(const spg_diffusion *diffusion, const void *filter,
                                         spg_tensor *panels, spg_error *error);

/* Y = S·X, with Y still to be set. */
static inline spg_step spg_plain_hop(const spg_diffusion *diffusion)
{
    return (spg_step){.scale = 1,
                      .left = diffusion->left,
                      .loops = diffusion->loops,
                      .right = diffusion->right,
                      .x = diffusion->x,
                      .overflow_remedy = spg_overflow_remedy(diffusion)};
}

#endif
