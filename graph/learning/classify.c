/* Node classification as SGC does it: propagation, then logistic regression. The model is the same
 * whether the features are held dense or sparse, so this picks whichever is less work. */
#include "graph/learning/regression.h"

#include "core/error.h"
#include "graph/propagate/propagate.h"

/* Sparse features of more cells stay sparse, even where that is slower. */
static const double MOST_CELLS_TO_FILL_IN = 1 << 27;

/* How many of BLAS's multiplications take the time of one in a sparse product. */
static const double BLAS_SPEEDUP = 4;

static spg_status check_rules(const spg_classify_options *rules, spg_error *error)
{
    if (rules->epochs < 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "epochs must be at least 0, not %" PRId64,
                        rules->epochs);
    if (!(rules->learning_rate >= 0 && rules->weight_decay >= 0) ||
        isinf(rules->learning_rate + rules->weight_decay))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the learning rate and the weight decay must be finite and at least 0");
    return SPG_OK;
}

/* Release the training set's labels whatever the outcome. */
static spg_status take_training_set(const spg_graph *graph, const spg_tensor *labels,
                                    int64_t classes, const spg_classify_options *options,
                                    spg_training_set *training_set, spg_error *error)
{
    *training_set =
        (spg_training_set){.graph = graph, .classes = classes, .rules = SPG_CLASSIFY_OPTIONS_INIT};
    SPG_TRY(spg_read_options(options, &training_set->rules, sizeof training_set->rules, error));
    SPG_TRY(check_rules(&training_set->rules, error));
    SPG_TRY(spg_resolve_propagation(training_set->rules.propagation, &training_set->propagation,
                                    error));
    if (classes > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "there may be %d classes at most", INT32_MAX);
    SPG_TRY(spg_take_labels(labels, graph->nodes->count, classes, &training_set->labels, error));
    training_set->labelled = spg_count_labelled(training_set->labels);
    return spg_require_labelled(training_set->labels, error);
}

static spg_status check_features(const spg_training_set *training_set, spg_dtype dtype, int dims,
                                 const int64_t *shape, spg_error *error)
{
    if (dims != 2 || spg_dtype_is_complex(dtype) || shape[1] == 0 ||
        shape[0] != training_set->graph->nodes->count)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "features are a real matrix with some columns, and a row for each of the "
                        "%" PRId64 " nodes",
                        training_set->graph->nodes->count);
    return SPG_OK;
}

static bool is_better_sparse(const spg_training_set *training_set, int64_t columns, int64_t entries)
{
    const double nodes = (double)training_set->graph->nodes->count, width = (double)columns;
    if ((double)entries > SPG_HIGHEST_SPARSE_DENSITY * nodes * width)
        return false;
    const double propagation = (double)spg_likely_products(&training_set->propagation) *
                               (nodes + (double)spg_graph_edge_count(training_set->graph));
    const double passes =
        2 * (double)training_set->rules.epochs * (double)spg_padded_width(training_set->classes);
    const double sparse_work = passes * ((double)entries + propagation);
    const double dense_work =
        width * (nodes + propagation + passes * (double)training_set->labelled / BLAS_SPEEDUP);
    return sparse_work < dense_work || spg_has_few_labels(training_set, columns);
}

spg_status spg_classify(const spg_graph *graph, const spg_tensor *features,
                        const spg_tensor *labels, int64_t classes,
                        const spg_classify_options *options, spg_tensor **probabilities,
                        spg_error *error)
{
    spg_status status;
    const spg_sparse_target csr = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    spg_training_set training_set;
    spg_tensor *packed = NULL, *matrix = NULL;
    spg_sparse *sparse = NULL;
    SPG_TRY_OR_CLEANUP(take_training_set(graph, labels, classes, options, &training_set, error));
    const int dims = features->geometry.dims == 1 ? 2 : features->geometry.dims;
    const int64_t shape[] = {spg_size_of(features, 0), spg_columns_of(features)};
    SPG_TRY_OR_CLEANUP(check_features(&training_set, features->dtype, dims, shape, error));
    spg_dtype dtype;
    SPG_TRY_OR_CLEANUP(spg_choose_dtype(features, false, SPG_PRECISION_COMPACT, &dtype, error));
    SPG_TRY_OR_CLEANUP(spg_pack_on(SPG_DEVICE_CPU, features, dtype, &packed, error));
    SPG_TRY_OR_CLEANUP(spg_view(packed, 2, shape, &matrix, error));
    if (is_better_sparse(&training_set, shape[1], spg_count_nonzero(matrix)))
        SPG_TRY_OR_CLEANUP(spg_sparse_from_dense(matrix, &csr, &sparse, error));
    status = sparse ? spg_learn_from_sparse(&training_set, sparse, probabilities, error)
                    : spg_learn_from_dense(&training_set, matrix, probabilities, error);
cleanup:
    spg_tensor_release(training_set.labels);
    spg_tensor_release(packed);
    spg_tensor_release(matrix);
    spg_sparse_release(sparse);
    return status;
}

static bool stays_sparse(const spg_training_set *training_set, const spg_sparse *matrix)
{
    const int64_t *shape = matrix->form.shape, entries = spg_sparse_nnz(matrix);
    return is_better_sparse(training_set, shape[1], entries) ||
           (double)shape[0] * (double)shape[1] >
               fmax(MOST_CELLS_TO_FILL_IN, (double)entries / SPG_HIGHEST_SPARSE_DENSITY);
}

spg_status spg_classify_sparse(const spg_graph *graph, const spg_sparse *features,
                               const spg_tensor *labels, int64_t classes,
                               const spg_classify_options *options, spg_tensor **probabilities,
                               spg_error *error)
{
    spg_status status;
    spg_sparse_target csr = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    csr.dense_dims = 0;
    spg_dtype dtype = spg_sparse_dtype(features);
    spg_training_set training_set;
    spg_sparse *by_rows = NULL, *matrix = NULL;
    spg_tensor *dense = NULL;
    SPG_TRY_OR_CLEANUP(take_training_set(graph, labels, classes, options, &training_set, error));
    SPG_TRY_OR_CLEANUP(check_features(&training_set, dtype, spg_sparse_dim(features),
                                      features->form.shape, error));
    SPG_TRY_OR_CLEANUP(spg_require_on_host(features, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_convert(features, &csr, &by_rows, error));
    SPG_TRY_OR_CLEANUP(
        spg_choose_dtype(by_rows->values, false, SPG_PRECISION_COMPACT, &dtype, error));
    SPG_TRY_OR_CLEANUP(spg_matrix_to_dtype(by_rows, dtype, &matrix, error));
    if (!stays_sparse(&training_set, matrix))
        SPG_TRY_OR_CLEANUP(spg_sparse_to_dense(matrix, &dense, error));
    status = dense ? spg_learn_from_dense(&training_set, dense, probabilities, error)
                   : spg_learn_from_sparse(&training_set, matrix, probabilities, error);
cleanup:
    spg_tensor_release(training_set.labels);
    spg_sparse_release(by_rows);
    spg_sparse_release(matrix);
    spg_tensor_release(dense);
    return status;
}
