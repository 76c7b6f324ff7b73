/* Labels along a path that ends at their own type, with each node's own label kept out of its row.
 */
#include "graph/typed/path.h"

#include "core/error.h"
#include "dense/reals.h"
#include "graph/learning/folds.h"
#include "graph/learning/two_hops.h"

typedef struct label_path {
    const spg_typed_graph *graph;
    const spg_path *path;
    int64_t classes;
    spg_dtype dtype;
} label_path;

static spg_status propagate_one_hot(const void *state, const spg_tensor *labels,
                                    spg_tensor **result, spg_error *error)
{
    const label_path *self = state;
    spg_tensor *one_hot;
    SPG_TRY(spg_encode_labels(labels, self->classes, self->dtype, &one_hot, error));
    const spg_status status =
        spg_product_along(self->graph, self->path, one_hot, self->dtype, result, error);
    spg_tensor_release(one_hot);
    return status;
}

/* Hiding a node's label changes only the column of its class. */
static spg_status hide_exactly(const label_path *self, const spg_tensor *labels, spg_tensor *result,
                               spg_error *error)
{
    const spg_sparse *matrices[SPG_MOST_EXACT_HOPS];
    spg_tensor *own;
    for (int i = 0; i < self->path->length; i++)
        SPG_TRY(spg_step_matrix(self->graph, self->path->steps[i], &matrices[i], error));
    SPG_TRY(
        spg_own_class_by_means(matrices, self->path->length, labels, self->classes, &own, error));
    const int64_t *class_of = spg_elements(labels);
    for (int64_t node = 0; node < spg_size_of(labels, 0); node++)
        if (class_of[node] >= 0)
            spg_set_float(spg_elements(result), result->dtype,
                          node * self->classes + class_of[node],
                          ((const double *)spg_elements(own))[node]);
    spg_tensor_release(own);
    return SPG_OK;
}

spg_status spg_labels_along(const spg_typed_graph *graph, const spg_path *path,
                            const spg_tensor *labels, int64_t classes, spg_dtype dtype,
                            spg_tensor **result, spg_error *error)
{
    spg_status status;
    const label_path self = {graph, path, classes, dtype};
    spg_tensor *taken, *found = NULL;
    SPG_TRY(
        spg_take_labels(labels, graph->types[path->first].nodes->count, classes, &taken, error));
    SPG_TRY_OR_CLEANUP(propagate_one_hot(&self, taken, &found, error));
    if (spg_last_type(path) == path->first && spg_count_labelled(taken) > 0)
        status = path->length <= SPG_MOST_EXACT_HOPS
                     ? hide_exactly(&self, taken, found, error)
                     : spg_hide_by_folds(taken, propagate_one_hot, &self, 0, found, error);
cleanup:
    spg_tensor_release(taken);
    return spg_deliver(status, found, result);
}
