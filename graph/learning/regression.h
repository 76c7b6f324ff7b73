/* Multinomial logistic regression on a design matrix D, of which it needs only products. */
#ifndef SPG_GRAPH_LEARNING_REGRESSION_H
#define SPG_GRAPH_LEARNING_REGRESSION_H

#include "graph/learning/labels.h"

/* Operands and results are contiguous, on the host. A result is the caller's to overwrite. */
typedef spg_status (*spg_design_fn)(void *matrix, const spg_tensor *operand, spg_tensor **result,
                                    spg_error *error);

typedef struct spg_design {
    void *matrix;
    spg_design_fn times, transposed_times; /* D·W and Dᵀ·G */
    const spg_tensor *labels;              /* of its rows; those with none take no part */
} spg_design;

/* Columns past the classes are padding, and stay 0. Starts zeroed. */
typedef struct spg_linear_model {
    int64_t classes;
    spg_tensor *weights, *bias;
} spg_linear_model;

/* All zeros, with `width` columns. Release the model whatever the outcome. */
SPG_MUST_USE spg_status spg_linear_model_create(spg_dtype dtype, int64_t inputs, int64_t classes,
                                                int64_t width, spg_linear_model *model,
                                                spg_error *error);
void spg_linear_model_release(spg_linear_model *model);

SPG_MUST_USE spg_status spg_fit(const spg_design *design, const spg_classify_options *rules,
                                spg_linear_model *model, spg_error *error);

/* The class probabilities, from features times weights. Fails where one is not finite. */
SPG_MUST_USE spg_status spg_predict(const spg_linear_model *model, const spg_tensor *products,
                                    spg_tensor **probabilities, spg_error *error);

/* A classifier's inputs, after they have been checked. */
typedef struct spg_training_set {
    const spg_graph *graph;
    const spg_tensor *labels;
    int64_t classes, labelled;
    spg_classify_options rules;
    spg_propagate_options propagation;
} spg_training_set;

/* A matrix with a larger share of nonzero cells is dense, however it is stored. */
#define SPG_HIGHEST_SPARSE_DENSITY 0.1

/* The number of nonzero cells in a contiguous matrix of floats. */
int64_t spg_count_nonzero(const spg_tensor *matrix);

/* The classes, padded to fill the sparse kernels' vectors. */
static inline int64_t spg_padded_width(int64_t classes)
{
    return spg_ceil_div(classes, 8) * 8;
}

/* Whether the labelled nodes are so few that their propagated sparse features are worth forming. */
bool spg_has_few_labels(const spg_training_set *training_set, int64_t columns);

#endif
