/* The matrix products, each as a case of the batched one. */
#include "core/error.h"
#include "dense/cast.h"
#include "dense/geometry.h"
#include "dense/multiply.h"
#include "dense/promote.h"

static spg_status check_factors(const char *name, const spg_tensor *a, const spg_tensor *b,
                                spg_error *error)
{
    const int a_dims = a->geometry.dims, b_dims = b->geometry.dims;
    SPG_TRY(spg_require_same_dtype(name, a, b, error));
    SPG_TRY(spg_require_domain(name, a->dtype, SPG_NUMBERS, error));
    if (a_dims == 0 || b_dims == 0)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "%s takes no tensor without dims; use mul",
                        name);
    const int64_t columns = spg_size_of(a, a_dims - 1),
                  rows = spg_size_of(b, b_dims > 1 ? b_dims - 2 : 0);
    if (columns != rows)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s cannot multiply %s by %s: the inner sizes, %" PRId64 " and %" PRId64
                        ", must be equal",
                        name, spg_shape_text_of(a).text, spg_shape_text_of(b).text, columns, rows);
    return SPG_OK;
}

static spg_status require_dims(const char *name, const spg_tensor *a, int a_dims,
                               const spg_tensor *b, int b_dims, spg_error *error)
{
    if (a->geometry.dims != a_dims || b->geometry.dims != b_dims)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "%s multiplies tensors of %d and %d dims, not %s and %s; use matmul", name,
                        a_dims, b_dims, spg_shape_text_of(a).text, spg_shape_text_of(b).text);
    return check_factors(name, a, b, error);
}

/* The tensor itself, or a vector with a new `dim`. */
static spg_status as_matrices(const spg_tensor *tensor, int dim, spg_tensor **result,
                              spg_error *error)
{
    if (tensor->geometry.dims == 1)
        return spg_unsqueeze(tensor, dim, result, error);
    *result = spg_tensor_retain(tensor);
    return SPG_OK;
}

spg_status spg_matmul(const spg_tensor *a, const spg_tensor *b, spg_tensor **result,
                      spg_error *error)
{
    SPG_TRY(check_factors("matmul", a, b, error));
    spg_status status;
    spg_tensor *left = NULL, *right = NULL, *product = NULL;
    SPG_TRY_OR_CLEANUP(as_matrices(a, 0, &left, error));
    SPG_TRY_OR_CLEANUP(as_matrices(b, 1, &right, error));
    SPG_TRY_OR_CLEANUP(spg_multiply(left, right, &product, error));
    if (a->geometry.dims == 1)
        spg_geometry_drop(&product->geometry, product->geometry.dims - 2);
    if (b->geometry.dims == 1)
        spg_geometry_drop(&product->geometry, product->geometry.dims - 1);
    status = spg_to_dtype(product, a->dtype, result, error);
cleanup:
    spg_tensor_release(left);
    spg_tensor_release(right);
    spg_tensor_release(product);
    return status;
}

spg_status spg_mm(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    SPG_TRY(require_dims("mm", a, 2, b, 2, error));
    return spg_matmul(a, b, result, error);
}

spg_status spg_mv(const spg_tensor *matrix, const spg_tensor *vector, spg_tensor **result,
                  spg_error *error)
{
    SPG_TRY(require_dims("mv", matrix, 2, vector, 1, error));
    return spg_matmul(matrix, vector, result, error);
}

spg_status spg_dot(const spg_tensor *a, const spg_tensor *b, spg_tensor **result, spg_error *error)
{
    SPG_TRY(require_dims("dot", a, 1, b, 1, error));
    return spg_matmul(a, b, result, error);
}

/* factor * tensor, in `dtype`. */
static spg_status scale(const spg_tensor *tensor, spg_scalar factor, spg_dtype dtype,
                        spg_tensor **result, spg_error *error)
{
    if (spg_scalar_real(factor) == 1 && factor.imaginary == 0)
        return spg_to_dtype(tensor, dtype, result, error);
    spg_tensor *vector; /* with a dim, so that its dtype decides the result's */
    SPG_TRY(spg_full(dtype, 1, (int64_t[]){1}, factor, &vector, error));
    const spg_status status = spg_mul(tensor, vector, result, error);
    spg_tensor_release(vector);
    return status;
}

spg_status spg_addmm(const spg_tensor *input, const spg_tensor *a, const spg_tensor *b,
                     spg_scalar beta, spg_scalar alpha, spg_tensor **result, spg_error *error)
{
    SPG_TRY(require_dims("addmm", a, 2, b, 2, error));
    SPG_TRY(spg_require_same_dtype("addmm", input, a, error));
    SPG_TRY(spg_require_fit(beta, a->dtype, error));
    SPG_TRY(spg_require_fit(alpha, a->dtype, error));
    spg_geometry shape = {.dims = 2, .shape = {spg_size_of(a, 0), spg_size_of(b, 1)}};
    SPG_TRY(spg_broadcast_to(&input->geometry, &shape, &shape, error));

    spg_status status;
    spg_tensor *product = NULL, *sum = NULL, *addend = NULL;
    if (spg_scalar_is_zero(alpha))
        SPG_TRY_OR_CLEANUP(spg_zeros(spg_working_dtype(a->dtype), 2, shape.shape, &product, error));
    else
        SPG_TRY_OR_CLEANUP(spg_multiply(a, b, &product, error));
    SPG_TRY_OR_CLEANUP(scale(product, alpha, product->dtype, &sum, error));
    if (!spg_scalar_is_zero(beta)) {
        SPG_TRY_OR_CLEANUP(scale(input, beta, sum->dtype, &addend, error));
        SPG_TRY_OR_CLEANUP(spg_add_into(sum, sum, addend, error));
    }
    status = spg_to_dtype(sum, a->dtype, result, error);
cleanup:
    spg_tensor_release(product);
    spg_tensor_release(sum);
    spg_tensor_release(addend);
    return status;
}
