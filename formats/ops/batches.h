/* A batched product as one product of plain matrices.
 *
 * The batches of A are stacked, each in its own rows and in the columns of the batch of X that it
 * meets. Those of X are stacked too, which is a reshape, and so is taking the result apart. */
#ifndef SPG_FORMATS_OPS_BATCHES_H
#define SPG_FORMATS_OPS_BATCHES_H

#include "core/error.h"
#include "dense/geometry.h"
#include "formats/tensor/sparse.h"

/* The shapes in A·X. */
typedef struct spg_product_shapes {
    spg_geometry batch, x_batch; /* of the result, and of X alone */
    int64_t rows, inner, columns;
    spg_geometry result;
} spg_product_shapes;

SPG_MUST_USE static inline spg_status spg_refuse_product(const spg_geometry *a,
                                                         const spg_geometry *x, spg_error *error)
{
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                    "cannot multiply %s by %s: a product needs matrices whose inner sizes are "
                    "equal",
                    spg_shape_text(a->dims, a->shape).text, spg_shape_text(x->dims, x->shape).text);
}

/* A has two dims or more, and X one or more. */
SPG_MUST_USE spg_status spg_plan_product(const spg_geometry *a, const spg_geometry *x,
                                         spg_product_shapes *shapes, spg_error *error);

static inline int64_t spg_batch_count(const spg_geometry *batch)
{
    return spg_volume(batch->shape, 0, batch->dims);
}

/* The dims before the last two. */
spg_geometry spg_batch_of(const spg_geometry *matrices);
spg_geometry spg_matrices_in(const spg_geometry *batch, int64_t rows, int64_t columns);

/* A matrix with no batch or dense dims, in any layout. Its entries are those of A, broadcast to
 * `batch`, in row-major order. */
SPG_MUST_USE spg_status spg_stack_sparse(const spg_sparse *a, const spg_geometry *batch,
                                         const spg_geometry *x_batch, spg_sparse **stacked,
                                         spg_error *error);

/* A's structure, with a vector of values that go with the entries of its stack. Those of a
 * broadcast entry are summed. */
SPG_MUST_USE spg_status spg_unstack_values(const spg_sparse *a, const spg_geometry *batch,
                                           const spg_tensor *values, spg_sparse **result,
                                           spg_error *error);

#endif
