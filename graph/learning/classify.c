/* Node classification as SGC does it: propagation, then logistic regression. The model is the same
 * whether the features are held dense or sparse, so this picks whichever is less work. */
#include "graph/learning/regression.h"

#include "core/error.h"
#include "graph/propagate.h"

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

/* Release the lesson's labels whatever the outcome. */
static spg_status take_lesson(const spg_graph *graph, const spg_tensor *labels, int64_t classes,
                              const spg_classify_options *options, spg_lesson *lesson,
                              spg_error *error)
{
    *lesson = (spg_lesson){.graph = graph, .classes = classes, .rules = SPG_CLASSIFY_OPTIONS_INIT};
    SPG_TRY(spg_read_options(options, &lesson->rules, sizeof lesson->rules, error));
    SPG_TRY(check_rules(&lesson->rules, error));
    SPG_TRY(spg_settle_propagation(lesson->rules.propagation, &lesson->propagation, error));
    if (classes > INT32_MAX)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "there may be %d classes at most", INT32_MAX);
    SPG_TRY(spg_take_labels(labels, graph->nodes->count, classes, &lesson->labels, error));
    lesson->labelled = spg_count_labelled(lesson->labels);
    return spg_require_labelled(lesson->labels, error);
}

static spg_status check_features(const spg_lesson *lesson, spg_dtype dtype, int dims,
                                 const int64_t *shape, spg_error *error)
{
    if (dims != 2 || spg_dtype_is_complex(dtype) || shape[1] == 0 ||
        shape[0] != lesson->graph->nodes->count)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "features are a real matrix with some columns, and a row for each of the "
                        "%" PRId64 " nodes",
                        lesson->graph->nodes->count);
    return SPG_OK;
}

static bool is_better_sparse(const spg_lesson *lesson, int64_t columns, int64_t entries)
{
    const double nodes = (double)lesson->graph->nodes->count, width = (double)columns;
    if ((double)entries > SPG_HIGHEST_SPARSE_DENSITY * nodes * width)
        return false;
    const double propagation = (double)spg_likely_products(&lesson->propagation) *
                               (nodes + (double)spg_graph_edge_count(lesson->graph));
    const double passes =
        2 * (double)lesson->rules.epochs * (double)spg_padded_width(lesson->classes);
    const double sparse_work = passes * ((double)entries + propagation);
    const double dense_work =
        width * (nodes + propagation + passes * (double)lesson->labelled / BLAS_SPEEDUP);
    return sparse_work < dense_work || spg_has_few_labels(lesson, columns);
}

spg_status spg_classify(const spg_graph *graph, const spg_tensor *features,
                        const spg_tensor *labels, int64_t classes,
                        const spg_classify_options *options, spg_tensor **probabilities,
                        spg_error *error)
{
    spg_status status;
    const spg_sparse_target csr = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    spg_lesson lesson;
    spg_tensor *packed = NULL, *matrix = NULL;
    spg_sparse *sparse = NULL;
    SPG_TRY_OR_CLEANUP(take_lesson(graph, labels, classes, options, &lesson, error));
    const int dims = features->geometry.dims == 1 ? 2 : features->geometry.dims;
    const int64_t shape[] = {spg_size_of(features, 0), spg_columns_of(features)};
    SPG_TRY_OR_CLEANUP(check_features(&lesson, features->dtype, dims, shape, error));
    spg_dtype dtype;
    SPG_TRY_OR_CLEANUP(spg_choose_dtype(features, false, SPG_PRECISION_COMPACT, &dtype, error));
    SPG_TRY_OR_CLEANUP(spg_pack_on(SPG_DEVICE_CPU, features, dtype, &packed, error));
    SPG_TRY_OR_CLEANUP(spg_view(packed, 2, shape, &matrix, error));
    if (is_better_sparse(&lesson, shape[1], spg_count_nonzero(matrix)))
        SPG_TRY_OR_CLEANUP(spg_sparse_from_dense(matrix, &csr, &sparse, error));
    status = sparse ? spg_learn_from_sparse(&lesson, sparse, probabilities, error)
                    : spg_learn_from_dense(&lesson, matrix, probabilities, error);
cleanup:
    spg_tensor_release(lesson.labels);
    spg_tensor_release(packed);
    spg_tensor_release(matrix);
    spg_sparse_release(sparse);
    return status;
}

static bool stays_sparse(const spg_lesson *lesson, const spg_sparse *matrix)
{
    const int64_t *shape = matrix->form.shape, entries = spg_sparse_nnz(matrix);
    return is_better_sparse(lesson, shape[1], entries) ||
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
    spg_lesson lesson;
    spg_sparse *by_rows = NULL, *matrix = NULL;
    spg_tensor *dense = NULL;
    SPG_TRY_OR_CLEANUP(take_lesson(graph, labels, classes, options, &lesson, error));
    SPG_TRY_OR_CLEANUP(
        check_features(&lesson, dtype, spg_sparse_dim(features), features->form.shape, error));
    SPG_TRY_OR_CLEANUP(spg_require_on_host(features, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_convert(features, &csr, &by_rows, error));
    SPG_TRY_OR_CLEANUP(
        spg_choose_dtype(by_rows->values, false, SPG_PRECISION_COMPACT, &dtype, error));
    SPG_TRY_OR_CLEANUP(spg_matrix_to_dtype(by_rows, dtype, &matrix, error));
    if (!stays_sparse(&lesson, matrix))
        SPG_TRY_OR_CLEANUP(spg_sparse_to_dense(matrix, &dense, error));
    status = dense ? spg_learn_from_dense(&lesson, dense, probabilities, error)
                   : spg_learn_from_sparse(&lesson, matrix, probabilities, error);
cleanup:
    spg_tensor_release(lesson.labels);
    spg_sparse_release(by_rows);
    spg_sparse_release(matrix);
    spg_tensor_release(dense);
    return status;
}
