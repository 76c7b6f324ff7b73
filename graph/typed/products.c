/* A path is applied a step at a time, from its features outwards. */
#include "graph/typed/path.h"

#include "core/context.h"
#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "graph/propagate/operator.h"

static spg_status check_features(const spg_node_type *type, const spg_tensor *features,
                                 spg_error *error)
{
    const int dims = features->geometry.dims;
    if (dims < 1 || dims > 2 || spg_dtype_is_complex(features->dtype) ||
        spg_size_of(features, 0) != type->nodes->count)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the features need a row of real numbers for each of the %" PRId64
                        " nodes of %s",
                        type->nodes->count, type->name);
    return SPG_OK;
}

spg_status spg_take_features(const spg_node_type *type, const spg_tensor *features, spg_dtype dtype,
                             spg_precision precision, spg_tensor **taken, spg_error *error)
{
    spg_status status;
    spg_tensor *matrix = NULL, *cast = NULL;
    SPG_TRY(check_features(type, features, error));
    if (dtype == SPG_DTYPE_AUTO)
        SPG_TRY(spg_choose_dtype(features, false, precision, &dtype, error));
    if (!spg_dtype_is_floating_point(dtype) ||
        (spg_is_half(dtype) && spg_get_backend() > SPG_BACKEND_NATIVE))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the work is in float32 or float64, or on the native back end in a half");
    SPG_TRY(spg_reshape(features, 2, (int64_t[]){type->nodes->count, spg_columns_of(features)},
                        &matrix, error));
    SPG_TRY_OR_CLEANUP(spg_is_half(dtype) && matrix->dtype != dtype
                           ? spg_narrow_features(matrix, dtype, false, &cast, error)
                           : spg_pack_on(SPG_DEVICE_CPU, matrix, dtype, &cast, error));
    if (dtype == SPG_FLOAT32 && matrix->dtype == SPG_FLOAT64)
        status = spg_require_no_overflow(matrix, cast, SPG_RESCALING_REMEDY, error);
    if (dtype == SPG_FLOAT16)
        status = spg_require_normal_columns(cast, "features", error);
cleanup:
    spg_tensor_release(matrix);
    return spg_deliver(status, cast, taken);
}

static spg_status take_mean(const spg_typed_graph *graph, spg_path_step step, const spg_tensor *x,
                            spg_tensor **y, spg_error *error)
{
    const spg_sparse *matrix;
    spg_status status = spg_require_weights_within(
        step.relation->edges, 0, x->dtype == SPG_FLOAT64 ? DBL_MAX : FLT_MAX,
        "a mean needs finite weights that are not negative; see --unweighted", error);
    if (status == SPG_OK)
        status = spg_step_matrix(graph, step, &matrix, error);
    if (status == SPG_OK)
        status = spg_aggregate_rows(matrix, x, &(spg_aggregation){SPG_AGGREGATE_WEIGHTED_MEAN}, 1,
                                    y, error);
    if (status == SPG_ERROR_INPUT)
        spg_error_prefix(error, "along %s, ", step.relation->name);
    return status;
}

static int count_shared_steps(const spg_path *a, const spg_path *b)
{
    int shared = 0;
    while (shared < a->length && shared < b->length &&
           a->steps[shared].relation == b->steps[shared].relation &&
           a->steps[shared].backwards == b->steps[shared].backwards)
        shared++;
    return shared;
}

static void forget(spg_tensor **product)
{
    spg_tensor_release(*product);
    *product = NULL;
}

/* products[k] is that of the path's first k steps. Those past `done` are made, and those past
 * `kept` last only until the next is. */
static spg_status complete_path(const spg_typed_graph *graph, const spg_path *path, int done,
                                int kept, spg_tensor **products, spg_error *error)
{
    if (path->length == 0) { /* the product must not be the caller's own features */
        spg_tensor *features = *products;
        SPG_TRY(spg_clone(features, products, error));
        spg_tensor_release(features);
    }
    for (int length = done; length < path->length; length++) {
        SPG_TRY(
            take_mean(graph, path->steps[length], products[length], &products[length + 1], error));
        if (length > kept)
            forget(&products[length]);
    }
    return products[path->length]->dtype == SPG_FLOAT16
               ? spg_require_normal_columns(products[path->length], "result", error)
               : SPG_OK;
}

spg_status spg_multiply_along(const spg_typed_graph *graph, const spg_path *paths, int64_t count,
                              const spg_tensor *features, spg_dtype dtype, spg_product_fn *visit,
                              void *state, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_tensor *products[SPG_MOST_STEPS + 1] = {0};
    SPG_TRY(spg_take_features(&graph->types[paths->first], features, dtype, SPG_PRECISION_COMPACT,
                              products, error));
    for (int index = 0, done = 0, kept; index < count; index++, done = kept) {
        kept = index + 1 < count ? count_shared_steps(&paths[index], &paths[index + 1]) : 0;
        SPG_TRY_OR_CLEANUP(spg_progress("propagating", (double)index / (double)count, error));
        SPG_TRY_OR_CLEANUP(complete_path(graph, &paths[index], done, kept, products, error));
        SPG_TRY_OR_CLEANUP(visit(state, index, products[paths[index].length], error));
        for (int length = kept + 1; length <= SPG_MOST_STEPS; length++)
            forget(&products[length]);
    }
cleanup:
    for (int length = 0; length <= SPG_MOST_STEPS; length++)
        spg_tensor_release(products[length]);
    return status;
}

static spg_status keep_product(void *result, int64_t index, const spg_tensor *product,
                               spg_error *error)
{
    (void)index, (void)error;
    *(spg_tensor **)result = spg_tensor_retain(product);
    return SPG_OK;
}

spg_status spg_product_along(const spg_typed_graph *graph, const spg_path *path,
                             const spg_tensor *features, spg_dtype dtype, spg_tensor **result,
                             spg_error *error)
{
    return spg_multiply_along(graph, path, 1, features, dtype, keep_product, (void *)result, error);
}

spg_status spg_require_one_step(const spg_path *path, spg_error *error)
{
    return path->length == 1 ? SPG_OK
                             : SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                                        "aggregate takes a --path of one step, such as "
                                        "paper,author; for more, see propagate");
}

spg_status spg_aggregate_along(const spg_typed_graph *graph, const spg_path *path,
                               const spg_tensor *features, const spg_aggregation *ops, int op_count,
                               spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_tensor *x;
    spg_sparse *messages = NULL;
    SPG_TRY(spg_require_one_step(path, error));
    SPG_TRY(spg_take_features(&graph->types[path->first], features, SPG_DTYPE_AUTO,
                              SPG_PRECISION_FULL, &x, error));
    SPG_TRY_OR_CLEANUP(spg_require_weights_fit(path->steps->relation->edges, x->dtype, error));
    SPG_TRY_OR_CLEANUP(spg_step_messages(graph, *path->steps, &messages, error));
    status = spg_aggregate_rows(messages, x, ops, op_count, result, error);
cleanup:
    spg_sparse_release(messages);
    spg_tensor_release(x);
    return status;
}
