/* What the public products and their gradients share. */
#ifndef SPG_FORMATS_OPS_PRODUCTS_H
#define SPG_FORMATS_OPS_PRODUCTS_H

#include "formats/ops/batches.h"

/* The operands of A·X, each as one matrix. It starts zeroed; release it whatever the outcome. */
typedef struct spg_stacked_product {
    spg_product_shapes shapes;
    spg_sparse *a;
    spg_tensor *x;
} spg_stacked_product;

/* Checks the shapes and the dtypes, and that they allow `reduce`. */
SPG_MUST_USE spg_status spg_stack_product(const spg_sparse *a, const spg_tensor *x,
                                          spg_reduce reduce, spg_stacked_product *stacked,
                                          spg_error *error);
void spg_stacked_product_release(spg_stacked_product *stacked);

#endif
