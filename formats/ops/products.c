/* The public products: their checks, batches, semirings and scalars. */
#include "formats/ops/products.h"

#include "core/error.h"
#include "dense/cast.h"
#include "dense/geometry.h"
#include "dense/promote.h"
#include "formats/convert/flat.h"
#include "formats/ops/broadcast.h"
#include "formats/ops/multiply.h"
#include "formats/ops/reduce.h"

static spg_status require_one_dtype(spg_dtype a, spg_dtype b, spg_error *error)
{
    if (a == b)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                    "the operands of a product are %s and %s; cast them to one dtype",
                    spg_dtype_name(a), spg_dtype_name(b));
}

spg_status spg_stack_product(const spg_sparse *a, const spg_tensor *x, spg_reduce reduce,
                             spg_stacked_product *stacked, spg_error *error)
{
    const spg_geometry a_shape = spg_geometry_of_sparse(a);
    const spg_product_shapes *shapes = &stacked->shapes;
    SPG_TRY(require_one_dtype(spg_sparse_dtype(a), x->dtype, error));
    if (reduce == SPG_REDUCE_MEAN)
        SPG_TRY(spg_require_domain("a product's mean", x->dtype, SPG_FLOATS, error));
    SPG_TRY(spg_require_reducible(reduce, x->dtype, error));
    SPG_TRY(spg_plan_product(&a_shape, &x->geometry, &stacked->shapes, error));
    SPG_TRY(spg_stack_sparse(a, &shapes->batch, &shapes->x_batch, &stacked->a, error));
    const int64_t matrix[] = {stacked->a->form.shape[1], shapes->columns};
    return spg_reshape(x, 2, matrix, &stacked->x, error);
}

void spg_stacked_product_release(spg_stacked_product *stacked)
{
    spg_sparse_release(stacked->a);
    spg_tensor_release(stacked->x);
}

static spg_status spmm(const spg_sparse *a, const spg_tensor *x, spg_algebra algebra,
                       spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_stacked_product stacked = {0};
    spg_tensor *y = NULL;
    SPG_TRY_OR_CLEANUP(spg_stack_product(a, x, algebra.reduce, &stacked, error));
    SPG_TRY_OR_CLEANUP(spg_multiply_dense(stacked.a, stacked.x, algebra, &y, error));
    status = spg_view(y, stacked.shapes.result.dims, stacked.shapes.result.shape, result, error);
cleanup:
    spg_tensor_release(y);
    spg_stacked_product_release(&stacked);
    return status;
}

spg_status spg_sparse_matmul_reduce(const spg_sparse *a, const spg_tensor *x, spg_reduce reduce,
                                    spg_tensor **result, spg_error *error)
{
    return spmm(a, x, (spg_algebra){.reduce = reduce}, result, error);
}

spg_status spg_sparse_matmul(const spg_sparse *a, const spg_tensor *x, spg_tensor **result,
                             spg_error *error)
{
    return spg_sparse_matmul_reduce(a, x, SPG_REDUCE_SUM, result, error);
}

/* X·A = (Aᵀ·Xᵀ)ᵀ, and a vector is its own transpose. */
spg_status spg_sparse_rmatmul(const spg_tensor *x, const spg_sparse *a, spg_tensor **result,
                              spg_error *error)
{
    spg_status status;
    spg_sparse *a_transposed = NULL;
    spg_tensor *x_transposed = NULL, *y_transposed = NULL, *y = NULL;
    const spg_geometry a_shape = spg_geometry_of_sparse(a);
    const int x_dims = x->geometry.dims, row_dim = x_dims == 1 ? -1 : -2;
    if (x_dims < 1 || a_shape.dims < 2 ||
        spg_size_of(x, x_dims - 1) != a_shape.shape[a_shape.dims - 2])
        return spg_refuse_product(&x->geometry, &a_shape, error);
    SPG_TRY_OR_CLEANUP(spg_sparse_transpose(a, -2, -1, &a_transposed, error));
    SPG_TRY_OR_CLEANUP(spg_transpose(x, row_dim, -1, &x_transposed, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_matmul(a_transposed, x_transposed, &y_transposed, error));
    SPG_TRY_OR_CLEANUP(spg_transpose(y_transposed, row_dim, -1, &y, error));
    status = spg_contiguous(y, result, error);
cleanup:
    spg_sparse_release(a_transposed);
    spg_tensor_release(x_transposed);
    spg_tensor_release(y_transposed);
    spg_tensor_release(y);
    return status;
}

static spg_status scale(const spg_tensor *tensor, spg_scalar factor, spg_tensor **result,
                        spg_error *error)
{
    spg_tensor *number;
    SPG_TRY(spg_require_fit(factor, tensor->dtype, error));
    if (spg_scalar_real(factor) == 1 && factor.imaginary == 0) {
        *result = spg_tensor_retain(tensor);
        return SPG_OK;
    }
    SPG_TRY(spg_full(tensor->dtype, 0, NULL, factor, &number, error));
    const spg_status status = spg_mul(tensor, number, result, error);
    spg_tensor_release(number);
    return status;
}

/* beta · input + alpha · product, which may be written over the product. */
static spg_status blend(const spg_tensor *input, spg_tensor *product, spg_scalar beta,
                        spg_scalar alpha, spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_geometry unused;
    spg_tensor *sum = NULL, *addend = NULL;
    SPG_TRY(require_one_dtype(input->dtype, product->dtype, error));
    SPG_TRY(spg_broadcast_to(&input->geometry, &product->geometry, &unused, error));
    SPG_TRY_OR_CLEANUP(scale(product, alpha, &sum, error));
    if (!spg_scalar_is_zero(beta)) {
        SPG_TRY_OR_CLEANUP(scale(input, beta, &addend, error));
        SPG_TRY_OR_CLEANUP(spg_add_into(sum, sum, addend, error));
    }
cleanup:
    spg_tensor_release(addend);
    return spg_deliver(status, sum, result);
}

spg_status spg_sparse_addmm(const spg_tensor *input, const spg_sparse *a, const spg_tensor *x,
                            spg_scalar beta, spg_scalar alpha, spg_tensor **result,
                            spg_error *error)
{
    spg_tensor *product;
    SPG_TRY(spg_sparse_matmul(a, x, &product, error));
    const spg_status status = blend(input, product, beta, alpha, result, error);
    spg_tensor_release(product);
    return status;
}

/* Or-and is plus-times on bools. */
static spg_status algebra_of(spg_semiring semiring, spg_dtype dtype, spg_algebra *algebra,
                             spg_error *error)
{
    switch (semiring) {
    case SPG_SEMIRING_PLUS_TIMES:
    case SPG_SEMIRING_OR_AND:
        *algebra = (spg_algebra){.reduce = SPG_REDUCE_SUM};
        return SPG_OK;
    case SPG_SEMIRING_MIN_PLUS:
        *algebra = (spg_algebra){.reduce = SPG_REDUCE_AMIN, .adds = true};
        return spg_require_domain("min-plus", dtype, SPG_FLOATS, error);
    case SPG_SEMIRING_MAX_TIMES:
        *algebra = (spg_algebra){.reduce = SPG_REDUCE_AMAX};
        return spg_require_domain("max-times", dtype, SPG_ORDERED, error);
    default:
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%d is not a semiring", (int)semiring);
    }
}

static spg_dtype dtype_under(spg_semiring semiring, spg_dtype dtype)
{
    return semiring == SPG_SEMIRING_OR_AND ? SPG_BOOL : dtype;
}

static spg_status cast_under(spg_semiring semiring, const spg_sparse *sparse, spg_sparse **result,
                             spg_error *error)
{
    return spg_sparse_to_dtype(sparse, dtype_under(semiring, spg_sparse_dtype(sparse)), result,
                               error);
}

spg_status spg_sparse_matmul_semiring(const spg_sparse *a, const spg_tensor *x,
                                      spg_semiring semiring, spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_algebra algebra;
    spg_sparse *left = NULL;
    spg_tensor *right = NULL;
    SPG_TRY(algebra_of(semiring, x->dtype, &algebra, error));
    SPG_TRY_OR_CLEANUP(cast_under(semiring, a, &left, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(x, dtype_under(semiring, x->dtype), &right, error));
    status = spmm(left, right, algebra, result, error);
cleanup:
    spg_sparse_release(left);
    spg_tensor_release(right);
    return status;
}

/* Takes a stacked CSR product apart into `shape`, in the layout of `model`. */
static spg_status unstack_product(const spg_sparse *product, const spg_geometry *shape,
                                  const spg_sparse *model, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_flat flat = {0};
    if (shape->dims == 2 && !spg_is_blocked(model->form.layout))
        return spg_prepare_matrix(product, model->form.layout, spg_sparse_dtype(product), result,
                                  error);
    SPG_TRY_OR_CLEANUP(spg_flat_of(product, &flat, error));
    flat.key_dims = flat.dims = shape->dims;
    for (int dim = 0; dim < shape->dims; dim++)
        flat.shape[dim] = shape->shape[dim];
    status = spg_flat_pack_like(&flat, model, 0, result, error);
cleanup:
    spg_flat_release(&flat);
    return status;
}

static spg_status stack_under(spg_semiring semiring, const spg_sparse *sparse,
                              const spg_geometry *batch, const spg_geometry *x_batch,
                              spg_sparse **stacked, spg_error *error)
{
    spg_sparse *cast;
    SPG_TRY(cast_under(semiring, sparse, &cast, error));
    const spg_status status = spg_stack_sparse(cast, batch, x_batch, stacked, error);
    spg_sparse_release(cast);
    return status;
}

spg_status spg_sparse_matmul_sparse(const spg_sparse *a, const spg_sparse *b, spg_semiring semiring,
                                    spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_algebra algebra;
    spg_product_shapes shapes;
    spg_sparse *left = NULL, *right = NULL, *product = NULL;
    const spg_geometry a_shape = spg_geometry_of_sparse(a), b_shape = spg_geometry_of_sparse(b);
    const spg_geometry none = {.dims = 0};
    if (b_shape.dims < 2)
        return spg_refuse_product(&a_shape, &b_shape, error);
    SPG_TRY(algebra_of(semiring, spg_sparse_dtype(a), &algebra, error));
    SPG_TRY(spg_plan_product(&a_shape, &b_shape, &shapes, error));
    SPG_TRY_OR_CLEANUP(stack_under(semiring, a, &shapes.batch, &shapes.x_batch, &left, error));
    SPG_TRY_OR_CLEANUP(stack_under(semiring, b, &shapes.x_batch, &none, &right, error));
    SPG_TRY_OR_CLEANUP(require_one_dtype(spg_sparse_dtype(left), spg_sparse_dtype(right), error));
    SPG_TRY_OR_CLEANUP(spg_multiply_sparse(left, right, algebra, &product, error));
    status = unstack_product(product, &shapes.result, a, result, error);
cleanup:
    spg_sparse_release(left);
    spg_sparse_release(right);
    spg_sparse_release(product);
    return status;
}

/* The matrices of `dense`, broadcast to `batch`, one above the other. */
static spg_status stack_dense(const spg_tensor *dense, const spg_geometry *batch,
                              spg_tensor **stacked, spg_error *error)
{
    const int64_t *matrix = dense->geometry.shape + dense->geometry.dims - 2;
    const spg_geometry shape = spg_matrices_in(batch, matrix[0], matrix[1]);
    spg_tensor *expanded;
    SPG_TRY(spg_expand(dense, shape.dims, shape.shape, &expanded, error));
    const spg_status status = spg_reshape(
        expanded, 2, (int64_t[]){spg_batch_count(batch) * matrix[0], matrix[1]}, stacked, error);
    spg_tensor_release(expanded);
    return status;
}

/* SDDMM: X·Y in the structure of `places`, which has the whole shape of the result. */
static spg_status sddmm(const spg_sparse *places, const spg_tensor *x, const spg_tensor *y,
                        spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_sparse *stacked = NULL;
    spg_tensor *y_transposed = NULL, *left = NULL, *right = NULL, *dots = NULL;
    const spg_geometry shape = spg_geometry_of_sparse(places);
    const spg_geometry batch = spg_batch_of(&shape), y_batch = spg_batch_of(&y->geometry);
    SPG_TRY_OR_CLEANUP(spg_stack_sparse(places, &batch, &y_batch, &stacked, error));
    SPG_TRY_OR_CLEANUP(stack_dense(x, &batch, &left, error));
    SPG_TRY_OR_CLEANUP(spg_transpose(y, -2, -1, &y_transposed, error));
    SPG_TRY_OR_CLEANUP(stack_dense(y_transposed, &y_batch, &right, error));
    SPG_TRY_OR_CLEANUP(spg_multiply_sddmm(stacked, left, right, &dots, error));
    status = spg_unstack_values(places, &batch, dots, result, error);
cleanup:
    spg_sparse_release(stacked);
    spg_tensor_release(y_transposed);
    spg_tensor_release(left);
    spg_tensor_release(right);
    spg_tensor_release(dots);
    return status;
}

static spg_status plan_sampling(const spg_sparse *input, const spg_tensor *x, const spg_tensor *y,
                                spg_geometry *shape, spg_error *error)
{
    spg_product_shapes shapes;
    const spg_geometry own = spg_geometry_of_sparse(input);
    if (y->geometry.dims < 2)
        return spg_refuse_product(&x->geometry, &y->geometry, error);
    SPG_TRY(spg_plan_product(&x->geometry, &y->geometry, &shapes, error));
    SPG_TRY(require_one_dtype(x->dtype, y->dtype, error));
    SPG_TRY(require_one_dtype(spg_sparse_dtype(input), x->dtype, error));
    if (own.dims < 2 || own.shape[own.dims - 2] != shapes.rows ||
        own.shape[own.dims - 1] != shapes.columns)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the input has shape %s, but the product that it samples has %s",
                        spg_shape_text(own.dims, own.shape).text,
                        spg_shape_text(shapes.result.dims, shapes.result.shape).text);
    return spg_common_shape(input, &shapes.result, shape, error);
}

spg_status spg_sparse_sampled_addmm(const spg_sparse *input, const spg_tensor *x,
                                    const spg_tensor *y, spg_scalar beta, spg_scalar alpha,
                                    spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_geometry shape;
    spg_sparse *places = NULL, *dots = NULL;
    spg_tensor *values = NULL;
    SPG_TRY(plan_sampling(input, x, y, &shape, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_expand(input, &shape, &places, error));
    SPG_TRY_OR_CLEANUP(sddmm(places, x, y, &dots, error));
    SPG_TRY_OR_CLEANUP(blend(places->values, dots->values, beta, alpha, &values, error));
    status =
        spg_sparse_assemble(&places->form, places->offsets, places->indices, values, result, error);
cleanup:
    spg_sparse_release(places);
    spg_sparse_release(dots);
    spg_tensor_release(values);
    return status;
}
