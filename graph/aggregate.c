/* Neighbour aggregation. Sums and extremes are products on the back end; the others are statistics
 * that the host takes row by row. */
#include "graph/diffusion.h"

#include "core/context.h"
#include "core/error.h"
#include "formats/native/statistics.h"

static const struct {
    const char *name;
    bool is_product;
    spg_reduce reduce;
    spg_statistic statistic;
} AGGREGATIONS[] = {
    [SPG_AGGREGATE_SUM] = {"sum", true, .reduce = SPG_REDUCE_SUM},
    [SPG_AGGREGATE_MEAN] = {"mean", true, .reduce = SPG_REDUCE_MEAN},
    [SPG_AGGREGATE_MIN] = {"min", true, .reduce = SPG_REDUCE_AMIN},
    [SPG_AGGREGATE_MAX] = {"max", true, .reduce = SPG_REDUCE_AMAX},
    [SPG_AGGREGATE_VAR] = {"var", false, .statistic = SPG_STATISTIC_VARIANCE},
    [SPG_AGGREGATE_STD] = {"std", false, .statistic = SPG_STATISTIC_DEVIATION},
    [SPG_AGGREGATE_MEDIAN] = {"median", false, .statistic = SPG_STATISTIC_MEDIAN},
    [SPG_AGGREGATE_WEIGHTED_MEAN] = {"weighted-mean", true, .reduce = SPG_REDUCE_SUM},
};

const char *spg_aggregation_name(spg_aggregation op)
{
    return (unsigned)op < SPG_COUNT_OF(AGGREGATIONS) ? AGGREGATIONS[op].name : NULL;
}

static spg_status aggregate_into(const spg_graph *graph, spg_diffusion *diffusion,
                                 spg_aggregation op, spg_tensor *panel, spg_error *error)
{
    if (!AGGREGATIONS[op].is_product) {
        if (diffusion->inflow.backend->id != SPG_BACKEND_NATIVE)
            spg_note("%s is no product, and ran natively", AGGREGATIONS[op].name);
        return spg_row_statistic(diffusion->inflow.matrix, diffusion->x, AGGREGATIONS[op].statistic,
                                 panel, error);
    }
    const bool by_weight = op == SPG_AGGREGATE_WEIGHTED_MEAN;
    if (by_weight && !diffusion->left)
        SPG_TRY(spg_diffusion_normalize(graph, SPG_NORMALIZATION_MEAN, SPG_LOOPS_NONE, diffusion,
                                        error));
    const spg_step step = {.reduce = AGGREGATIONS[op].reduce,
                           .scale = 1,
                           .left = by_weight ? diffusion->left : NULL,
                           .x = diffusion->x,
                           .y = panel};
    return spg_operator_step(&diffusion->inflow, &step, error);
}

spg_status spg_aggregate(const spg_graph *graph, const spg_tensor *features,
                         const spg_aggregation *ops, int op_count, spg_tensor **result,
                         spg_error *error)
{
    if (op_count < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "at least one aggregation is needed");
    for (int i = 0; i < op_count; i++)
        if (!spg_aggregation_name(ops[i]))
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not an aggregation", (int)ops[i]);

    spg_status status;
    spg_diffusion diffusion = {0};
    spg_tensor *panels = NULL, *panel = NULL;
    SPG_TRY_OR_CLEANUP(spg_diffusion_prepare(graph, features, false, &diffusion, error));
    SPG_TRY_OR_CLEANUP(spg_diffusion_empty(&diffusion, op_count, &panels, error));
    for (int i = 0; i < op_count; i++) {
        SPG_TRY_OR_CLEANUP(spg_progress("aggregating", (double)i / op_count, error));
        SPG_TRY_OR_CLEANUP(spg_diffusion_panel(&diffusion, panels, i, &panel, error));
        SPG_TRY_OR_CLEANUP(aggregate_into(graph, &diffusion, ops[i], panel, error));
        spg_tensor_release(panel);
        panel = NULL;
    }
    status = spg_diffusion_export(panels, features, result, error);
cleanup:
    spg_tensor_release(panel);
    spg_tensor_release(panels);
    spg_diffusion_release(&diffusion);
    return status;
}
