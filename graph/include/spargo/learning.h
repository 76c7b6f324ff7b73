/* From propagation to predictions. <spargo/jobs.h> defines S, and the dtype of the work.
 *
 * Labels are an int32 or int64 vector that holds each node's class, as a position in a list of
 * classes, or a negative number where it has none. A job sees every label that it is given, so hide
 * the others with `spg_keep_labels`. Scores are a matrix with a column for each class. A set of
 * nodes is a bool mask or a vector of positions, and NULL is all of them. */
#ifndef SPARGO_LEARNING_H
#define SPARGO_LEARNING_H

#include <spargo/jobs.h>

SPG_BEGIN_DECLARATIONS

/* The labels of `nodes` alone, as int64, and the classes that those have: in numeric order where
 * all are whole numbers, and else in that of their bytes. Neither depends on any other label.
 *
 * Labels that are measurements are SPG_ERROR_INPUT. They are so if most classes are numbers, some
 * with a fraction, and there are over 50 classes, or over 5 with fewer than two nodes to a class.
 */
SPG_API SPG_MUST_USE spg_status spg_keep_labels(const spg_tensor *labels, const spg_names *classes,
                                                const spg_tensor *nodes, spg_tensor **kept,
                                                spg_names **kept_classes, spg_error *error);

/* Three bool masks that deal out the labelled nodes at random, 60, 20 and 20 in a hundred. */
SPG_API SPG_MUST_USE spg_status spg_split_labels(const spg_tensor *labels, uint64_t seed,
                                                 spg_tensor **train, spg_tensor **valid,
                                                 spg_tensor **test, spg_error *error);

/* Scores of 1 at each node's class and 0 elsewhere, in float64 if `dtype` says so, else float32. */
SPG_API SPG_MUST_USE spg_status spg_encode_labels(const spg_tensor *labels, int64_t classes,
                                                  spg_dtype dtype, spg_tensor **scores,
                                                  spg_error *error);

/* `spg_propagate` of the labels as `spg_encode_labels` gives them, except that no node's label
 * reaches its own row, from which a model would learn to read it.
 *
 * Up to two hops, a labelled node's row is what it would be if that one label were hidden. For more
 * hops, and for heat, the labelled nodes are split into ten folds, whatever their classes, and each
 * one's row is made with its fold hidden. That takes eleven propagations. The result is on the
 * host.
 */
SPG_API SPG_MUST_USE spg_status spg_propagate_labels(const spg_graph *graph,
                                                     const spg_tensor *labels, int64_t classes,
                                                     spg_dtype dtype,
                                                     const spg_propagate_options *options,
                                                     spg_tensor **result, spg_error *error);

/* The same for `spg_aggregate`: a self-loop's message is a row of zeros. It works in float64 unless
 * `dtype` says float32. */
SPG_API SPG_MUST_USE spg_status spg_aggregate_labels(const spg_graph *graph,
                                                     const spg_tensor *labels, int64_t classes,
                                                     spg_dtype dtype, const spg_aggregation *ops,
                                                     int op_count, spg_tensor **result,
                                                     spg_error *error);

/* Each node's class of the highest score, as int64; none where no score is above 0. Scores within
 * rounding of each other (64 units in the last place) tie, and a tie takes the first class. */
SPG_API SPG_MUST_USE spg_status spg_decode_labels(const spg_tensor *scores, spg_tensor **labels,
                                                  spg_error *error);

/* The share of the labelled ones among `nodes` whose predicted class has the name of their own;
 * NaN where there are none. */
SPG_API SPG_MUST_USE spg_status spg_accuracy(const spg_tensor *predicted,
                                             const spg_names *predicted_classes,
                                             const spg_tensor *labels, const spg_names *classes,
                                             const spg_tensor *nodes, double *accuracy,
                                             spg_error *error);

/* Renumbers labels by the columns of some model's scores, and gives each column's class. Headings
 * that name the classes decide. Where none names one, the columns are the classes in order if they
 * are as many, or else the classes 0, 1, ... Anything else is SPG_ERROR_INPUT. */
SPG_API SPG_MUST_USE spg_status spg_align_labels(const spg_tensor *labels, const spg_names *classes,
                                                 const spg_names *headings, spg_tensor **aligned,
                                                 spg_names **column_classes, spg_error *error);

typedef struct spg_impute_options {
    size_t size;
    int64_t iterations;
    spg_normalization norm;
} spg_impute_options;

#define SPG_IMPUTE_OPTIONS_INIT                                \
    {                                                          \
        sizeof(spg_impute_options), 40, SPG_NORMALIZATION_MEAN \
    }

/* Fills in the features that are NaN. By default each iteration gives such a cell the weighted mean
 * of those neighbours' cells that have a value so far, within the range of the column's known ones.
 * With another norm it starts from 0 there, repeats H ← S H and puts the known cells back.
 *
 * No loops are added, and a cell that no known value reaches stays NaN. An iteration is one
 * product, or two while new cells are being reached. */
SPG_API SPG_MUST_USE spg_status spg_impute(const spg_graph *graph, const spg_tensor *features,
                                           const spg_impute_options *options, spg_tensor **result,
                                           spg_error *error);

typedef struct spg_label_propagate_options {
    size_t size;
    int64_t hops;
    double damping; /* d, from 0 to 1 */
    spg_normalization norm;
    spg_dtype dtype; /* of the scores: float64, or else float32 */
} spg_label_propagate_options;

#define SPG_LABEL_PROPAGATE_OPTIONS_INIT                                                    \
    {                                                                                       \
        sizeof(spg_label_propagate_options), 50, 0.9, SPG_NORMALIZATION_SYM, SPG_DTYPE_AUTO \
    }

/* From the one-hot labels Y, repeats H ← clamp(d S H + (1 − d) Y, 0, 1) with no loops added. Time
 * follows hops × edges × classes. */
SPG_API SPG_MUST_USE spg_status spg_label_propagate(const spg_graph *graph,
                                                    const spg_tensor *labels, int64_t classes,
                                                    const spg_label_propagate_options *options,
                                                    spg_tensor **scores, spg_error *error);

typedef struct spg_correct_and_smooth_options {
    size_t size;
    int64_t correct_hops, smooth_hops;
    double correct_damping, smooth_damping;
    spg_normalization correct_norm, smooth_norm;
    double scale; /* of the correction; negative to choose one for each node */
} spg_correct_and_smooth_options;

#define SPG_CORRECT_AND_SMOOTH_OPTIONS_INIT                                              \
    {                                                                                    \
        sizeof(spg_correct_and_smooth_options), 50, 50, 0.8, 0.8, SPG_NORMALIZATION_SYM, \
            SPG_NORMALIZATION_SYM, -1                                                    \
    }

/* Improves class probabilities as PyTorch Geometric's CorrectAndSmooth does. It spreads the errors
 * at the labelled nodes and adds them; then puts the labels in those nodes' rows and spreads all
 * rows. A prediction outside 0 to 1, or no label at all, is SPG_ERROR_INPUT. Each stage costs as
 * much as label propagation. */
SPG_API SPG_MUST_USE spg_status spg_correct_and_smooth(
    const spg_graph *graph, const spg_tensor *predictions, const spg_tensor *labels,
    const spg_correct_and_smooth_options *options, spg_tensor **scores, spg_error *error);

typedef struct spg_classify_options {
    size_t size;
    const spg_propagate_options *propagation; /* NULL for its defaults */
    int64_t epochs;
    double learning_rate;
    double weight_decay; /* times each weight and bias, added to its gradient */
    bool scale_features; /* first bring the columns to one scale, as docs/learning.md defines */
} spg_classify_options;

#define SPG_CLASSIFY_OPTIONS_INIT                                 \
    {                                                             \
        sizeof(spg_classify_options), NULL, 100, 0.2, 5e-6, false \
    }

/* Propagates the features, fits multinomial logistic regression to the labelled nodes by full-batch
 * Adam from zero weights, and gives every node's class probabilities, on the host. No label at all,
 * or a feature that is not finite, is SPG_ERROR_INPUT. An epoch's time follows labelled nodes ×
 * columns × classes, or less where nearly all features are 0. */
SPG_API SPG_MUST_USE spg_status spg_classify(const spg_graph *graph, const spg_tensor *features,
                                             const spg_tensor *labels, int64_t classes,
                                             const spg_classify_options *options,
                                             spg_tensor **probabilities, spg_error *error);

/* The same for a sparse matrix of features, which is made dense only where that is faster and
 * takes little more memory. Otherwise an epoch's time follows (entries + hops × edges) × classes.
 */
SPG_API SPG_MUST_USE spg_status spg_classify_sparse(const spg_graph *graph,
                                                    const spg_sparse *features,
                                                    const spg_tensor *labels, int64_t classes,
                                                    const spg_classify_options *options,
                                                    spg_tensor **probabilities, spg_error *error);

/* Scales the features, fits a few propagations and penalties, and gives the probabilities of the
 * one that predicts `valid_labels` best: by accuracy, or for two classes by AUC. Where that is NULL
 * or has no label, a fifth of `labels`, drawn by `seed`, serves for the choice. Give one of
 * `features` and `sparse_features`. The two options, which come initialised, get the choice, so
 * that `spg_classify` gives the same result with them. It takes up to ten times as long as that
 * does by default. */
SPG_API SPG_MUST_USE spg_status spg_choose_classifier(
    const spg_graph *graph, const spg_tensor *features, const spg_sparse *sparse_features,
    const spg_tensor *labels, const spg_tensor *valid_labels, int64_t classes, uint64_t seed,
    spg_propagate_options *propagation, spg_classify_options *options, spg_tensor **probabilities,
    spg_error *error);

/* The chance that a random node of class 1 scores higher for that class than one of class 0 does,
 * with a tie as a half. The scores have two columns. It is NaN where a class has no node. */
SPG_API SPG_MUST_USE spg_status spg_auc(const spg_tensor *scores, const spg_tensor *labels,
                                        double *auc, spg_error *error);

SPG_END_DECLARATIONS

#endif
