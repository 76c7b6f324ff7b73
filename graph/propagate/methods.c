/* SGC (Wu et al., 2019), SIGN (Frasca et al., 2020), APPNP (Gasteiger et al., 2019) and SSGC (Zhu
 * and Koniusz, 2021). <spargo/jobs.h> has their formulas. */
#include "graph/propagate/methods.h"

#include "core/error.h"

static void appnp_factors(const spg_propagate_options *rules, const spg_series *series,
                          int64_t hops_left, spg_step *step)
{
    (void)series, (void)hops_left;
    step->scale = 1 - rules->restart;
    step->z_scale = rules->restart;
}

static void ssgc_factors(const spg_propagate_options *rules, const spg_series *series,
                         int64_t hops_left, spg_step *step)
{
    step->scale = hops_left > 1 ? 1 : (1 - rules->restart) / (double)series->terms;
    step->z_scale = hops_left > 1 ? 1 : rules->restart;
}

static const spg_method_row *const METHODS[] = {
    [SPG_METHOD_SGC] = &(const spg_method_row){.add_loops = SPG_LOOPS_MISSING},
    [SPG_METHOD_SIGN] = &(const spg_method_row){SPG_LOOPS_NONE, .keeps_every_hop = true},
    [SPG_METHOD_APPNP] = &(const spg_method_row){SPG_LOOPS_MISSING, .set_factors = appnp_factors},
    [SPG_METHOD_SSGC] = &(const spg_method_row){SPG_LOOPS_MISSING, .set_factors = ssgc_factors},
    [SPG_METHOD_HEAT] = &SPG_HEAT_METHOD,
};

const spg_method_row *spg_method_of(const spg_propagate_options *rules)
{
    return METHODS[rules->method];
}

spg_status spg_resolve_propagation(const spg_propagate_options *options,
                                   spg_propagate_options *rules, spg_error *error)
{
    *rules = (spg_propagate_options)SPG_PROPAGATE_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, rules, sizeof *rules, error));
    if ((unsigned)rules->method >= SPG_COUNT_OF(METHODS) ||
        (unsigned)rules->norm > SPG_NORMALIZATION_NONE ||
        (unsigned)rules->add_loops > SPG_LOOPS_NONE)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "method, norm or add_loops is out of range");
    if (rules->hops < 0 || rules->hops > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "hops must be from 0 to %d, not %" PRId64,
                        INT32_MAX, rules->hops);
    if (!(rules->restart >= 0 && rules->restart <= 1))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the restart must be from 0 to 1, not %g",
                        rules->restart);
    if (!(rules->time >= 0))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the time must be at least 0, not %g",
                        rules->time);
    if (rules->dtype != SPG_DTYPE_AUTO &&
        (!spg_dtype_name(rules->dtype) || !spg_dtype_is_floating_point(rules->dtype)))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a propagation needs a real floating dtype");
    if (rules->add_loops == SPG_LOOPS_AUTO)
        rules->add_loops = spg_method_of(rules)->add_loops;
    return SPG_OK;
}

int64_t spg_likely_products(const spg_propagate_options *rules)
{
    const spg_method_row *method = spg_method_of(rules);
    return method->estimate_products ? method->estimate_products(rules) : rules->hops;
}

spg_workload spg_method_workload(const spg_propagate_options *rules, const spg_series *series)
{
    /* No series needs more buffers than several stages of an odd number of hops. */
    static const spg_series MOST_DEMANDING = {.stages = 2, .terms = 3};
    const spg_method_row *method = spg_method_of(rules);
    spg_workload work = {.parts = 1, .products = spg_likely_products(rules), .hops = rules->hops};
    if (method->keeps_every_hop)
        return (spg_workload){.parts = rules->hops + 1, .products = work.products};
    if (method->truncate) {
        series = series ? series : &MOST_DEMANDING;
        work.hops = series->terms;
        work.spares = series->stages > 1;
    }
    work.forgets_x = !method->set_factors && work.spares == 0;
    return work;
}
