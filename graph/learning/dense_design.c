/* Learning from dense features, by OpenBLAS. An epoch reads only the labelled rows. They lie in
 * batches of a fixed size, so that Dᵀ·G is shared among any number of threads and still adds up in
 * one order. */
#include "graph/learning/learner.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/multiply.h"
#include "dense/reals.h"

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
    status = shape[0] > 1 ? spg_sum(parts, 0, false, result, error)
                          : spg_select(parts, 0, 0, result, error);
cleanup:
    spg_tensor_release(turned);
    spg_tensor_release(batched);
    spg_tensor_release(parts);
    return status;
}

/* The last batch is filled up with copies of a row, which get no label. */
spg_status spg_design_dense_rows(spg_learner *self, const spg_tensor *rows,
                                 const spg_tensor *labels, spg_error *error)
{
    spg_status status;
    spg_tensor *positions = NULL, *labelled = NULL;
    const int64_t total = self->training_set.labelled,
                  count = spg_ceil_div(total, MOST_ROWS_IN_A_BATCH);
    const int64_t shape[] = {count, spg_ceil_div(total, count), spg_size_of(rows, 1)};
    SPG_TRY_OR_CLEANUP(
        spg_list_labelled(labels, shape[0] * shape[1], &positions, &self->labels, error));
    SPG_TRY_OR_CLEANUP(spg_index_select(rows, 0, positions, &labelled, error));
    SPG_TRY_OR_CLEANUP(spg_reshape(labelled, 3, shape, &self->batches, error));
    self->design = (spg_design){self->batches, times, transposed_times, self->labels};
cleanup:
    spg_tensor_release(positions);
    spg_tensor_release(labelled);
    return status;
}

spg_status spg_learner_from_dense(spg_learner *self, const spg_tensor *features, spg_error *error)
{
    const spg_training_set *training_set = &self->training_set;
    SPG_TRY(spg_propagate(training_set->graph, features, &training_set->propagation,
                          &self->propagated, error));
    self->dtype = self->propagated->dtype;
    self->inputs = spg_size_of(self->propagated, 1);
    /* OpenBLAS takes 4 columns at a time, and makes more passes for a remainder of 3. */
    self->width = training_set->classes + (training_set->classes % 4 == 3);
    return spg_design_dense_rows(self, self->propagated, training_set->labels, error);
}

int64_t spg_count_nonzero(const spg_tensor *matrix)
{
    const int64_t cells = spg_tensor_numel(matrix);
    const void *elements = spg_elements(matrix);
    const spg_dtype dtype = matrix->dtype;
    int64_t count = 0;
#pragma omp parallel for num_threads(spg_threads_for(cells)) reduction(+ : count)
    for (int64_t i = 0; i < cells; i++)
        count += spg_real_at(elements, dtype, i) != 0;
    return count;
}
