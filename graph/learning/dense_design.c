/* Learning from dense features, by OpenBLAS. An epoch reads only the labelled rows. They lie in
 * batches of a fixed size, so that Dᵀ·G is shared among any number of threads and still adds up in
 * one order. */
#include "graph/learning/regression.h"

#include "core/error.h"
#include "dense/multiply.h"

enum {
    MOST_ROWS_IN_A_BATCH = 1024
};

static spg_status times(void *batches, const spg_tensor *weights, spg_tensor **result,
                        spg_error *error)
{
    spg_tensor *batched;
    SPG_TRY(spg_multiply(batches, weights, &batched, error));
    const spg_status status =
        spg_view(batched, 2, (int64_t[]){-1, spg_size_of(weights, 1)}, result, error);
    spg_tensor_release(batched);
    return status;
}

static spg_status transposed_times(void *batches, const spg_tensor *rows, spg_tensor **result,
                                   spg_error *error)
{
    spg_status status;
    spg_tensor *turned = NULL, *batched = NULL, *parts = NULL;
    const int64_t shape[] = {spg_size_of(batches, 0), spg_size_of(batches, 1),
                             spg_size_of(rows, 1)};
    SPG_TRY_OR_CLEANUP(spg_transpose(batches, 1, 2, &turned, error));
    SPG_TRY_OR_CLEANUP(spg_view(rows, 3, shape, &batched, error));
    SPG_TRY_OR_CLEANUP(spg_multiply(turned, batched, &parts, error));
    status = spg_sum(parts, 0, false, result, error);
cleanup:
    spg_tensor_release(turned);
    spg_tensor_release(batched);
    spg_tensor_release(parts);
    return status;
}

/* The last batch is filled up with copies of a row, which get no label. */
static spg_status gather_batches(const spg_lesson *lesson, const spg_tensor *propagated,
                                 spg_tensor **batches, spg_tensor **labels, spg_error *error)
{
    spg_status status;
    spg_tensor *nodes = NULL, *rows = NULL;
    const int64_t count = spg_ceil_div(lesson->labelled, MOST_ROWS_IN_A_BATCH);
    const int64_t shape[] = {count, spg_ceil_div(lesson->labelled, count),
                             spg_size_of(propagated, 1)};
    SPG_TRY_OR_CLEANUP(
        spg_list_labelled(lesson->labels, shape[0] * shape[1], &nodes, labels, error));
    SPG_TRY_OR_CLEANUP(spg_index_select(propagated, 0, nodes, &rows, error));
    status = spg_view(rows, 3, shape, batches, error);
cleanup:
    spg_tensor_release(nodes);
    spg_tensor_release(rows);
    return status;
}

spg_status spg_learn_from_dense(const spg_lesson *lesson, const spg_tensor *features,
                                spg_tensor **probabilities, spg_error *error)
{
    spg_status status;
    spg_linear_model model = {0};
    spg_tensor *propagated = NULL, *batches = NULL, *labels = NULL, *products = NULL;
    SPG_TRY_OR_CLEANUP(
        spg_propagate(lesson->graph, features, &lesson->propagation, &propagated, error));
    SPG_TRY_OR_CLEANUP(gather_batches(lesson, propagated, &batches, &labels, error));
    SPG_TRY_OR_CLEANUP(spg_linear_model_create(propagated->dtype, spg_size_of(propagated, 1),
                                               lesson->classes, lesson->classes, &model, error));
    const spg_design design = {batches, times, transposed_times, labels};
    SPG_TRY_OR_CLEANUP(spg_fit(&design, &lesson->rules, &model, error));
    SPG_TRY_OR_CLEANUP(spg_multiply(propagated, model.weights, &products, error));
    status = spg_predict(&model, products, probabilities, error);
cleanup:
    spg_linear_model_release(&model);
    spg_tensor_release(propagated);
    spg_tensor_release(batches);
    spg_tensor_release(labels);
    spg_tensor_release(products);
    return status;
}
