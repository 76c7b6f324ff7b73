/* A classifier's propagated features, which are prepared once and can be fitted with many
 * penalties. */
#ifndef SPG_GRAPH_LEARNING_LEARNER_H
#define SPG_GRAPH_LEARNING_LEARNER_H

#include "graph/learning/factored.h"

/* A matrix on the host, in the dtype of the work: contiguous, or else CSR. Starts zeroed. */
typedef struct spg_features {
    spg_tensor *dense;
    spg_sparse *sparse;
} spg_features;

/* Starts zeroed but for its training set, and must not be moved. */
typedef struct spg_learner {
    spg_training_set training_set;
    spg_design design;
    spg_dtype dtype;
    int64_t inputs, width; /* of the weights */

    spg_tensor *propagated; /* all nodes' features; or else NULL, and `product` stands for them */
    spg_factored product;
    /* What the design may point to. */
    spg_tensor *batches, *labels;
    spg_two_way labelled_rows;
} spg_learner;

/* classify.c. Release what these make whatever the outcome. */

/* It borrows `labels`, which are from `spg_take_labels`. */
SPG_MUST_USE spg_status spg_describe_training(const spg_graph *graph, const spg_tensor *labels,
                                              int64_t classes, const spg_classify_options *options,
                                              spg_training_set *training_set, spg_error *error);

/* One of `dense` and `sparse` is NULL. */
SPG_MUST_USE spg_status spg_features_take(const spg_graph *graph, const spg_tensor *dense,
                                          const spg_sparse *sparse, bool scales,
                                          spg_features *features, spg_error *error);
void spg_features_release(spg_features *features);

SPG_MUST_USE spg_status spg_learner_prepare(spg_learner *self, const spg_features *features,
                                            spg_error *error);
void spg_learner_release(spg_learner *self);

/* Fits by the training set's rules, and predicts every node. */
SPG_MUST_USE spg_status spg_learn(spg_learner *self, spg_tensor **probabilities, spg_error *error);

/* scaling.c: replaces the features with scaled ones. */
SPG_MUST_USE spg_status spg_scale_features(spg_features *features, spg_error *error);

/* dense_design.c */

/* Propagates first, and trains on the labelled rows of the result. */
SPG_MUST_USE spg_status spg_learner_from_dense(spg_learner *self, const spg_tensor *features,
                                               spg_error *error);

/* Makes the design of those `rows` that have `labels`, of which there are as many as in the
 * training set. */
SPG_MUST_USE spg_status spg_design_dense_rows(spg_learner *self, const spg_tensor *rows,
                                              const spg_tensor *labels, spg_error *error);

/* sparse_design.c: never forms all propagated features. */
SPG_MUST_USE spg_status spg_learner_from_sparse(spg_learner *self, const spg_sparse *features,
                                                spg_error *error);

#endif
