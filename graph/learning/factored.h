/* The propagated features P·X, kept as their two sparse factors. P is a polynomial in S, so
 * (P·X)·W = P·(X·W), and Pᵀ is the same polynomial in Sᵀ. Only as many columns as there are classes
 * ever cross an edge. Rows are in the graph's stored order. */
#ifndef SPG_GRAPH_LEARNING_FACTORED_H
#define SPG_GRAPH_LEARNING_FACTORED_H

#include "graph/learning/regression.h"
#include "graph/propagate/propagate.h"

/* A sparse matrix and its transpose, both ready on a back end. Starts zeroed. */
typedef struct spg_two_way {
    spg_operator by_rows, by_columns;
} spg_two_way;

/* From CSR. Release the pair whatever the outcome. */
SPG_MUST_USE spg_status spg_two_way_prepare(const spg_backend_table *backend,
                                            const spg_sparse *matrix, spg_two_way *pair,
                                            spg_error *error);
void spg_two_way_release(spg_two_way *pair);

/* These two are spg_design_fn, on a pair. */
SPG_MUST_USE spg_status spg_two_way_times(void *pair, const spg_tensor *weights,
                                          spg_tensor **result, spg_error *error);
SPG_MUST_USE spg_status spg_two_way_transposed_times(void *pair, const spg_tensor *rows,
                                                     spg_tensor **result, spg_error *error);

/* For SIGN, column f·panels + k of the product is hop k of feature f. Starts zeroed. */
typedef struct spg_factored {
    spg_two_way features;
    spg_filter filter;
    spg_diffusion along, against; /* S and Sᵀ */
} spg_factored;

/* `features` are CSR in row order. Release the product whatever the outcome. */
SPG_MUST_USE spg_status spg_factored_prepare(const spg_training_set *training_set,
                                             const spg_sparse *features, spg_factored *product,
                                             spg_error *error);
void spg_factored_release(spg_factored *product);

/* These two are spg_design_fn, on a product. */
SPG_MUST_USE spg_status spg_factored_times(void *product, const spg_tensor *weights,
                                           spg_tensor **result, spg_error *error);
SPG_MUST_USE spg_status spg_factored_transposed_times(void *product, const spg_tensor *rows,
                                                      spg_tensor **result, spg_error *error);

#endif
