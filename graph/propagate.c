/* Feature propagation: SGC (Wu et al., 2019), SIGN (Frasca et al., 2020) and APPNP (Gasteiger et
 * al., 2019), each a short loop over the fused step. */
#include "graph/diffusion.h"

#include "core/context.h"
#include "core/error.h"

static spg_step plain_hop(const spg_diffusion *diffusion)
{
    return (spg_step){.scale = 1,
                      .left = diffusion->left,
                      .loops = diffusion->loops,
                      .right = diffusion->right,
                      .x = diffusion->x};
}

/* H ← (1 − α)·S·H + α·X, of which SGC is the case α = 0.
 *
 * Between hops H is kept as diag(right)·H. Scaling each row once as it is written spares the next
 * hop a second random access for every edge. */
static spg_status iterate(const spg_diffusion *diffusion, int64_t hops, double restart,
                          spg_tensor *result, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_tensor *spare = NULL;
    if (hops > 1)
        SPG_TRY(spg_diffusion_empty(diffusion, 1, &spare, error));
    spg_step step = plain_hop(diffusion);
    step.scale = 1 - restart;
    step.z_scale = restart;
    step.z = restart != 0 ? diffusion->x : NULL;
    for (int64_t left_to_go = hops; left_to_go > 0; left_to_go--) {
        step.y = left_to_go % 2 == 1 ? result : spare;
        step.post = left_to_go > 1 ? diffusion->right : NULL;
        SPG_TRY_OR_CLEANUP(
            spg_progress("propagating", 1 - (double)left_to_go / (double)hops, error));
        SPG_TRY_OR_CLEANUP(spg_operator_step(&diffusion->inflow, &step, error));
        step.x = step.y;
        step.right = NULL;
    }
cleanup:
    spg_tensor_release(spare);
    return status;
}

/* Panel 0 is X, and each later one is S times the one before it. */
static spg_status keep_every_hop(const spg_diffusion *diffusion, int64_t hops, spg_tensor *panels,
                                 spg_error *error)
{
    spg_status status;
    spg_tensor *previous = NULL, *current = NULL;
    spg_step step = plain_hop(diffusion);
    SPG_TRY_OR_CLEANUP(spg_diffusion_panel(diffusion, panels, 0, &current, error));
    SPG_TRY_OR_CLEANUP(spg_operator_copy(&diffusion->inflow, current, diffusion->x, error));
    for (int64_t hop = 1; hop <= hops; hop++) {
        spg_tensor_release(previous);
        previous = current;
        current = NULL;
        SPG_TRY_OR_CLEANUP(spg_diffusion_panel(diffusion, panels, hop, &current, error));
        SPG_TRY_OR_CLEANUP(spg_progress("propagating", (double)(hop - 1) / (double)hops, error));
        step.y = current;
        SPG_TRY_OR_CLEANUP(spg_operator_step(&diffusion->inflow, &step, error));
        step.x = current;
    }
cleanup:
    spg_tensor_release(previous);
    spg_tensor_release(current);
    return status;
}

static spg_status propagate(const spg_diffusion *diffusion, const void *job, spg_tensor *panels,
                            spg_error *error)
{
    const spg_propagate_options *rules = job;
    if (rules->method == SPG_METHOD_SIGN || rules->hops == 0)
        return keep_every_hop(diffusion, rules->hops, panels, error);
    return iterate(diffusion, rules->hops, rules->method == SPG_METHOD_APPNP ? rules->restart : 0,
                   panels, error);
}

static spg_status check_options(const spg_propagate_options *options, spg_error *error)
{
    if ((unsigned)options->method > SPG_METHOD_APPNP ||
        (unsigned)options->norm > SPG_NORMALIZATION_NONE ||
        (unsigned)options->add_loops > SPG_LOOPS_NONE)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "method, norm or add_loops is out of range");
    if (options->hops < 0 || options->hops > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "hops must be from 0 to %d, not %" PRId64,
                        INT32_MAX, options->hops);
    if (!(options->restart >= 0 && options->restart <= 1))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the restart must be from 0 to 1, not %g",
                        options->restart);
    return SPG_OK;
}

spg_status spg_propagate(const spg_graph *graph, const spg_tensor *features,
                         const spg_propagate_options *options, spg_tensor **result,
                         spg_error *error)
{
    spg_status status;
    spg_propagate_options rules = SPG_PROPAGATE_OPTIONS_INIT;
    SPG_TRY(spg_read_options(options, &rules, sizeof rules, error));
    SPG_TRY(check_options(&rules, error));
    const bool every_hop = rules.method == SPG_METHOD_SIGN;
    if (rules.add_loops == SPG_LOOPS_AUTO)
        rules.add_loops = every_hop ? SPG_LOOPS_NONE : SPG_LOOPS_MISSING;

    spg_diffusion diffusion = {0};
    SPG_TRY_OR_CLEANUP(
        spg_diffusion_prepare(graph, features, rules.row_normalize, rules.hops, &diffusion, error));
    SPG_TRY_OR_CLEANUP(
        spg_diffusion_normalize(graph, rules.norm, rules.add_loops, &diffusion, error));
    status = spg_diffusion_run(&diffusion, propagate, &rules, every_hop ? rules.hops + 1 : 1,
                               result, error);
cleanup:
    spg_diffusion_release(&diffusion);
    return status;
}
