/* Feature propagation: SGC (Wu et al., 2019), SIGN (Frasca et al., 2020), APPNP (Gasteiger et al.,
 * 2019), SSGC (Zhu and Koniusz, 2021) and the heat kernel. Each is a polynomial in S, which
 * Horner's rule turns into a short loop over the fused step. */
#include "graph/propagate/propagate.h"

#include "core/context.h"
#include "core/error.h"

/* The factors of H ← scale·S·H + z_scale·X, from those of the hop before. */
static void set_factors(const spg_filter *filter, int64_t left_to_go, bool is_first, spg_step *step)
{
    const spg_heat_series *heat = &filter->heat;
    const double restart = filter->rules.restart;
    switch (filter->rules.method) {
    case SPG_METHOD_APPNP:
        step->scale = 1 - restart;
        step->z_scale = restart;
        break;
    case SPG_METHOD_SSGC:
        step->scale = left_to_go > 1 ? 1 : (1 - restart) / (double)filter->rules.hops;
        step->z_scale = left_to_go > 1 ? 1 : restart;
        break;
    case SPG_METHOD_HEAT:
        step->scale = (is_first ? heat->last_weight : 1) / heat->growth;
        step->z_scale = (is_first ? heat->last_weight : step->z_scale) /
                        (heat->stage_time * heat->growth) * (double)left_to_go;
        break;
    default:
        break;
    }
}

static spg_status report(const spg_filter *filter, int64_t products_done, spg_error *error)
{
    const double fraction = (double)products_done / (double)spg_filter_products(filter);
    return filter->is_silent ? SPG_OK : spg_progress("propagating", fraction, error);
}

/* One pass of Horner's rule, which is one stage of heat or the whole of any other method. */
typedef struct pass {
    const spg_tensor *x;
    spg_tensor *result, *spare;
    int64_t hops, hops_before;
    int64_t chains; /* into which its hops are parted */
} pass;

/* Between hops H is kept as diag(right)·H. Scaling each row once as it is written spares the next
 * hop a second random access for every edge. */
static spg_status iterate(const spg_diffusion *diffusion, const spg_filter *filter, pass of,
                          spg_error *error)
{
    spg_step step = spg_plain_hop(diffusion), steps[SPG_MOST_FUSED_HOPS];
    step.x = of.x;
    for (int64_t chain = 0, hop = 0; chain < of.chains; chain++) {
        SPG_TRY(report(filter, of.hops_before + hop, error));
        step.y = of.spare && (of.chains - chain) % 2 == 0 ? of.spare : of.result;
        int length = 0;
        for (; hop < spg_share_start(of.hops, chain + 1, of.chains); hop++) {
            set_factors(filter, of.hops - hop, hop == 0, &step);
            step.z = step.z_scale != 0 ? of.x : NULL;
            step.post = hop < of.hops - 1 ? diffusion->right : NULL;
            steps[length++] = step;
            step.right = NULL;
        }
        SPG_TRY(spg_operator_fused_hops(&diffusion->in_edges, steps, length, error));
        step.x = step.y;
    }
    return SPG_OK;
}

static spg_status run_passes(const spg_diffusion *diffusion, const spg_filter *filter,
                             spg_tensor *result, spg_error *error)
{
    spg_status status = SPG_OK;
    const bool is_heat = filter->rules.method == SPG_METHOD_HEAT;
    const int64_t passes = is_heat ? filter->heat.stages : 1;
    pass next = {.x = diffusion->x, .hops = spg_filter_products(filter) / passes};
    spg_tensor *between = NULL;
    const spg_step model = {.x = diffusion->x, .y = result};
    next.chains =
        next.hops == 1
            ? 1
            : spg_ceil_div(next.hops, spg_operator_most_fused_hops(&diffusion->in_edges, &model));
    /* A chain may write over its X, but a single step may not. */
    if (next.chains > 1 && next.hops / next.chains == 1)
        SPG_TRY(spg_diffusion_empty(diffusion, 1, &next.spare, error));
    if (passes > 1)
        SPG_TRY_OR_CLEANUP(spg_diffusion_empty(diffusion, 1, &between, error));
    for (int64_t left_to_go = passes; left_to_go > 0; left_to_go--) {
        next.result = left_to_go % 2 == 1 ? result : between;
        SPG_TRY_OR_CLEANUP(iterate(diffusion, filter, next, error));
        /* Heat that grows may have very many stages left, so overflow must end it at once. */
        if (is_heat && filter->heat.growth > 1)
            SPG_TRY_OR_CLEANUP(spg_require_no_overflow(next.x, next.result,
                                                       spg_overflow_remedy(diffusion), error));
        next.x = next.result;
        next.hops_before += next.hops;
    }
cleanup:
    spg_tensor_release(next.spare);
    spg_tensor_release(between);
    return status;
}

/* Panel 0 is X, and each later one is S times the one before it. */
static spg_status keep_every_hop(const spg_diffusion *diffusion, const spg_filter *filter,
                                 spg_tensor *panels, spg_error *error)
{
    spg_status status;
    spg_tensor *previous = NULL, *current = NULL;
    spg_step step = spg_plain_hop(diffusion);
    SPG_TRY_OR_CLEANUP(spg_diffusion_panel(diffusion, panels, 0, &current, error));
    SPG_TRY_OR_CLEANUP(spg_operator_copy(&diffusion->in_edges, current, diffusion->x, error));
    for (int64_t hop = 1; hop < spg_filter_panels(filter); hop++) {
        spg_tensor_release(previous);
        previous = current;
        current = NULL;
        SPG_TRY_OR_CLEANUP(spg_diffusion_panel(diffusion, panels, hop, &current, error));
        SPG_TRY_OR_CLEANUP(report(filter, hop - 1, error));
        step.y = current;
        SPG_TRY_OR_CLEANUP(spg_operator_step(&diffusion->in_edges, &step, error));
        step.x = current;
    }
cleanup:
    spg_tensor_release(previous);
    spg_tensor_release(current);
    return status;
}

spg_status spg_filter_apply(const spg_diffusion *diffusion, const void *filter, spg_tensor *panels,
                            spg_error *error)
{
    if (spg_filter_panels(filter) > 1 || spg_filter_products(filter) == 0)
        return keep_every_hop(diffusion, filter, panels, error);
    return run_passes(diffusion, filter, panels, error);
}

static spg_status check_options(const spg_propagate_options *options, spg_error *error)
{
    if ((unsigned)options->method > SPG_METHOD_HEAT ||
        (unsigned)options->norm > SPG_NORMALIZATION_NONE ||
        (unsigned)options->add_loops > SPG_LOOPS_NONE)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "method, norm or add_loops is out of range");
    if (options->hops < 0 || options->hops > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "hops must be from 0 to %d, not %" PRId64,
                        INT32_MAX, options->hops);
    if (!(options->restart >= 0 && options->restart <= 1))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the restart must be from 0 to 1, not %g",
                        options->restart);
    if (!(options->time >= 0))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the time must be at least 0, not %g",
                        options->time);
    return SPG_OK;
}

spg_status spg_settle_propagation(const spg_propagate_options *options,
                                  spg_propagate_options *rules, spg_error *error)
{
    *rules = (spg_propagate_options)SPG_PROPAGATE_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, rules, sizeof *rules, error));
    if (rules->add_loops == SPG_LOOPS_AUTO)
        rules->add_loops = rules->method == SPG_METHOD_SIGN ? SPG_LOOPS_NONE : SPG_LOOPS_MISSING;
    return check_options(rules, error);
}

spg_status spg_filter_prepare(const spg_graph *graph, const spg_tensor *features,
                              const spg_propagate_options *options, spg_diffusion *diffusion,
                              spg_filter *filter, spg_error *error)
{
    *filter = (spg_filter){0};
    const spg_propagate_options *rules = &filter->rules;
    SPG_TRY(spg_settle_propagation(options, &filter->rules, error));
    SPG_TRY(spg_diffusion_prepare(graph, features, SPG_PRECISION_COMPACT, rules->row_normalize,
                                  spg_likely_products(rules), diffusion, error));
    SPG_TRY(spg_diffusion_normalize(graph, rules->norm, rules->add_loops, diffusion, error));
    return rules->method == SPG_METHOD_HEAT ? spg_plan_heat(diffusion, rules, &filter->heat, error)
                                            : SPG_OK;
}

static spg_status run_filter(spg_diffusion *diffusion, const spg_filter *filter,
                             spg_tensor **result, spg_error *error)
{
    if (filter->rules.method == SPG_METHOD_HEAT)
        spg_note("%" PRId64 " products in %s", spg_filter_products(filter),
                 spg_dtype_name(spg_sparse_dtype(diffusion->in_edges.matrix)));
    diffusion->extra_spares = filter->heat.stages > 1;
    /* Only SGC never looks at X again. An odd number of single steps could not end in it. */
    diffusion->fills_over_x = filter->rules.method == SPG_METHOD_SGC && filter->rules.hops > 0 &&
                              filter->rules.hops % 2 == 0;
    return spg_diffusion_run(diffusion, spg_filter_apply, filter, spg_filter_panels(filter), result,
                             error);
}

/* Works in float64, for a result in float32. */
static spg_status propagate_widely(const spg_graph *graph, const spg_tensor *features,
                                   const spg_propagate_options *options, spg_tensor **result,
                                   spg_error *error)
{
    spg_status status;
    const spg_device home = spg_tensor_device(features);
    spg_diffusion diffusion = {0};
    spg_filter filter;
    spg_tensor *wide_features = NULL, *wide = NULL, *narrow = NULL;
    SPG_TRY_OR_CLEANUP(spg_pack_on(home, features, SPG_FLOAT64, &wide_features, error));
    SPG_TRY_OR_CLEANUP(
        spg_filter_prepare(graph, wide_features, options, &diffusion, &filter, error));
    SPG_TRY_OR_CLEANUP(run_filter(&diffusion, &filter, &wide, error));
    SPG_TRY_OR_CLEANUP(spg_pack_on(home, wide, SPG_FLOAT32, &narrow, error));
    status = spg_require_no_overflow(wide, narrow, spg_overflow_remedy(&diffusion), error);
cleanup:
    spg_diffusion_release(&diffusion);
    spg_tensor_release(wide_features);
    spg_tensor_release(wide);
    return spg_deliver(status, narrow, result);
}

static spg_status propagate(const spg_graph *graph, const spg_tensor *features, bool expendable,
                            const spg_propagate_options *options, spg_tensor **result,
                            spg_error *error)
{
    spg_diffusion diffusion = {0};
    spg_filter filter;
    spg_status status = spg_filter_prepare(graph, features, options, &diffusion, &filter, error);
    const bool widens = status == SPG_OK && spg_filter_needs_float64(&filter) &&
                        spg_sparse_dtype(diffusion.in_edges.matrix) == SPG_FLOAT32;
    diffusion.features_expendable |= expendable;
    if (status == SPG_OK && !widens)
        status = run_filter(&diffusion, &filter, result, error);
    spg_diffusion_release(&diffusion);
    return status == SPG_OK && widens ? propagate_widely(graph, features, options, result, error)
                                      : status;
}

spg_status spg_propagate(const spg_graph *graph, const spg_tensor *features,
                         const spg_propagate_options *options, spg_tensor **result,
                         spg_error *error)
{
    return propagate(graph, features, false, options, result, error);
}

spg_status spg_propagate_overwriting(const spg_graph *graph, spg_tensor *features,
                                     const spg_propagate_options *options, spg_tensor **result,
                                     spg_error *error)
{
    return propagate(graph, features, true, options, result, error);
}
