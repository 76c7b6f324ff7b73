/* Propagating labels as features, with each node's own label kept out of its row. The first two
 * hops are corrected exactly (two_hops.c), and further hops by k-fold masking. */
#include "graph/learning/two_hops.h"

#include "core/error.h"
#include "dense/reals.h"
#include "graph/learning/folds.h"
#include "graph/propagate/propagate.h"

typedef struct label_job {
    const spg_graph *graph;
    spg_tensor *labels;
    int64_t classes;
    spg_dtype dtype;
    spg_propagate_options rules;
    spg_tensor *result; /* contiguous */
} label_job;

static spg_status propagate_one_hot(const void *state, const spg_tensor *labels,
                                    spg_tensor **result, spg_error *error)
{
    const label_job *job = state;
    spg_tensor *one_hot;
    SPG_TRY(spg_encode_labels(labels, job->classes, job->dtype, &one_hot, error));
    const spg_status status =
        spg_propagate_overwriting(job->graph, one_hot, &job->rules, result, error);
    spg_tensor_release(one_hot);
    return status;
}

/* The method's polynomial in S, of at most two hops. A node's own X is hidden, so has no term. */
static double combine_hops(const spg_propagate_options *rules, const double *by_hop)
{
    const spg_method_row *method = spg_method_of(rules);
    if (rules->hops == 0 || !method->set_factors)
        return by_hop[rules->hops];
    const spg_series series = {.stages = 1, .terms = rules->hops};
    spg_step first = {0};
    method->set_factors(rules, &series, rules->hops, &first);
    if (rules->hops == 1)
        return first.scale * by_hop[1];
    spg_step second = first;
    method->set_factors(rules, &series, 1, &second);
    return second.scale * (first.scale * by_hop[2] + first.z_scale * by_hop[1]);
}

/* Hiding a node's label changes only the column of its class. For SIGN this corrects the first two
 * hops. */
static spg_status hide_exactly(const label_job *job, spg_error *error)
{
    spg_tensor *own;
    SPG_TRY(spg_own_class_by_hop(job->graph, job->labels, job->classes, &job->rules, &own, error));
    const bool every_hop = spg_method_of(&job->rules)->keeps_every_hop;
    const int64_t last_panel = every_hop ? spg_min_i64(job->rules.hops, SPG_MOST_EXACT_HOPS) : 0;
    const int64_t *class_of = spg_elements(job->labels), width = spg_size_of(job->result, 1);
    for (int64_t node = 0; node < spg_size_of(job->labels, 0); node++) {
        const double *by_hop = (const double *)spg_elements(own) + node * spg_size_of(own, 1);
        for (int64_t panel = 0; class_of[node] >= 0 && panel <= last_panel; panel++)
            spg_set_float(spg_elements(job->result), job->result->dtype,
                          node * width + panel * job->classes + class_of[node],
                          every_hop ? by_hop[panel] : combine_hops(&job->rules, by_hop));
    }
    spg_tensor_release(own);
    return SPG_OK;
}

static spg_status hide_own_labels(const label_job *job, spg_error *error)
{
    const spg_method_row *method = spg_method_of(&job->rules);
    if (!method->truncate && job->rules.hops <= SPG_MOST_EXACT_HOPS)
        return hide_exactly(job, error);
    if (!method->keeps_every_hop)
        return spg_hide_by_folds(job->labels, propagate_one_hot, job, 0, job->result, error);
    SPG_TRY(hide_exactly(job, error));
    return spg_hide_by_folds(job->labels, propagate_one_hot, job,
                             (SPG_MOST_EXACT_HOPS + 1) * job->classes, job->result, error);
}

spg_status spg_propagate_labels(const spg_graph *graph, const spg_tensor *labels, int64_t classes,
                                spg_dtype dtype, const spg_propagate_options *options,
                                spg_tensor **result, spg_error *error)
{
    spg_status status;
    label_job job = {.graph = graph, .classes = classes, .dtype = dtype};
    SPG_TRY(spg_resolve_propagation(options, &job.rules, error));
    SPG_TRY(spg_take_labels(labels, graph->nodes->count, classes, &job.labels, error));
    SPG_TRY_OR_CLEANUP(propagate_one_hot(&job, job.labels, &job.result, error));
    if (spg_count_labelled(job.labels) > 0)
        status = hide_own_labels(&job, error);
cleanup:
    spg_tensor_release(job.labels);
    return spg_deliver(status, job.result, result);
}
