/* Learning from sparse features. With many labels, every epoch goes through the factors of P·X.
 * With few, their rows of P·X are formed once, and the epochs leave the graph alone. */
#include "graph/learning/learner.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/reals.h"
#include "graph/model/permutation.h"

/* The size limit of the dense matrices that are needed to form the labelled rows. */
static const double MOST_CELLS = 1 << 25;

/* Forming the labelled rows multiplies the factors by one column for each label. An epoch
 * multiplies them by two for each class. */
bool spg_has_few_labels(const spg_training_set *training_set, int64_t columns)
{
    const double labelled = (double)training_set->labelled;
    const double panels = training_set->propagation.method == SPG_METHOD_SIGN
                              ? (double)training_set->propagation.hops + 1
                              : 1;
    return 2 * labelled <= (double)training_set->rules.epochs *
                               (double)spg_padded_width(training_set->classes) &&
           labelled * panels * (double)(training_set->graph->nodes->count + columns) <= MOST_CELLS;
}

static spg_status normalize_rows(const spg_sparse *matrix, spg_sparse **result, spg_error *error)
{
    spg_tensor *values;
    const spg_csr csr = spg_csr_of(matrix);
    const spg_dtype dtype = spg_sparse_dtype(matrix);
    SPG_TRY(spg_clone(matrix->values, &values, error));
    void *cells = spg_elements(values);
#pragma omp parallel for num_threads(spg_threads_for(csr.entries)) schedule(dynamic, 256)
    for (int64_t row = 0; row < csr.rows; row++) {
        const int64_t begin = spg_row_start(&csr, row), end = spg_row_start(&csr, row + 1);
        double sum = 0;
        for (int64_t entry = begin; entry < end; entry++)
            sum += spg_real_at(cells, dtype, entry);
        for (int64_t entry = begin; sum != 0 && entry < end; entry++)
            spg_set_real(cells, dtype, entry, spg_real_at(cells, dtype, entry) / sum);
    }
    const spg_status status = spg_sparse_with_values(matrix, values, result, error);
    spg_tensor_release(values);
    return status;
}

static spg_status prepare_factors(const spg_training_set *training_set, const spg_sparse *features,
                                  spg_factored *product, spg_error *error)
{
    spg_status status;
    spg_sparse *ordered = NULL, *normalized = NULL;
    if (spg_is_reordered(training_set->graph)) {
        SPG_TRY(spg_sparse_index_select(features, 0, training_set->graph->node_of_row, &ordered,
                                        error));
        features = ordered;
    }
    if (training_set->propagation.row_normalize) {
        SPG_TRY_OR_CLEANUP(normalize_rows(features, &normalized, error));
        features = normalized;
    }
    status = spg_factored_prepare(training_set, features, product, error);
cleanup:
    spg_sparse_release(ordered);
    spg_sparse_release(normalized);
    return status;
}

/* Rows of P·X are columns of its transpose, which unit vectors pick out. */
static spg_status form_columns(spg_factored *product, const spg_tensor *rows, spg_tensor **columns,
                               spg_error *error)
{
    spg_tensor *units;
    const spg_sparse *graph_matrix = product->along.in_edges.matrix;
    const int64_t shape[] = {graph_matrix->form.shape[0], spg_size_of(rows, 0)};
    const int64_t *row_of = spg_elements(rows);
    SPG_TRY(spg_zeros(spg_sparse_dtype(graph_matrix), 2, shape, &units, error));
    for (int64_t i = 0; i < shape[1]; i++)
        spg_set_real(spg_elements(units), units->dtype, row_of[i] * shape[1] + i, 1);
    const spg_status status = spg_factored_transposed_times(product, units, columns, error);
    spg_tensor_release(units);
    return status;
}

static spg_status design_sparse_rows(spg_learner *self, const spg_tensor *rows,
                                     const spg_tensor *labels, spg_error *error)
{
    const spg_sparse_target csr = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    spg_sparse *matrix;
    self->labels = spg_tensor_retain(labels);
    self->design =
        (spg_design){&self->labelled_rows, spg_two_way_times, spg_two_way_transposed_times, labels};
    SPG_TRY(spg_sparse_from_dense(rows, &csr, &matrix, error));
    const spg_status status = spg_two_way_prepare(self->product.along.in_edges.backend, matrix,
                                                  &self->labelled_rows, error);
    spg_sparse_release(matrix);
    return status;
}

/* Propagation fills rows in, often so far that OpenBLAS is the faster. */
static spg_status design_formed_rows(spg_learner *self, const spg_tensor *labels, spg_error *error)
{
    spg_status status;
    spg_tensor *positions = NULL, *theirs = NULL, *columns = NULL, *rows = NULL;
    SPG_TRY_OR_CLEANUP(
        spg_list_labelled(labels, self->training_set.labelled, &positions, &theirs, error));
    SPG_TRY_OR_CLEANUP(form_columns(&self->product, positions, &columns, error));
    SPG_TRY_OR_CLEANUP(spg_transpose(columns, 0, 1, &rows, error));
    const double density = (double)spg_count_nonzero(columns) / (double)spg_tensor_numel(columns);
    status = (density > SPG_HIGHEST_SPARSE_DENSITY ? spg_design_dense_rows
                                                   : design_sparse_rows)(self, rows, theirs, error);
cleanup:
    spg_tensor_release(positions);
    spg_tensor_release(theirs);
    spg_tensor_release(columns);
    spg_tensor_release(rows);
    return status;
}

spg_status spg_learner_from_sparse(spg_learner *self, const spg_sparse *features, spg_error *error)
{
    spg_status status = SPG_OK;
    const spg_training_set *training_set = &self->training_set;
    const int64_t columns = features->form.shape[1];
    spg_tensor *labels;
    self->dtype = spg_sparse_dtype(features);
    self->width = spg_padded_width(training_set->classes);
    SPG_TRY(prepare_factors(training_set, features, &self->product, error));
    if (__builtin_mul_overflow(columns, spg_filter_workload(&self->product.filter).parts,
                               &self->inputs))
        return spg_out_of_memory(error);
    SPG_TRY(spg_to_row_order(training_set->graph, training_set->labels, &labels, error));
    if (spg_has_few_labels(training_set, columns))
        status = design_formed_rows(self, labels, error);
    else
        self->design =
            (spg_design){&self->product, spg_factored_times, spg_factored_transposed_times,
                         self->labels = spg_tensor_retain(labels)};
    spg_tensor_release(labels);
    return status;
}
