/* Element-wise arithmetic. The dense layer does the sums and products; this lines their operands
 * up. */
#include "core/error.h"
#include "dense/cast.h"
#include "dense/promote.h"
#include "formats/convert/flat.h"
#include "formats/convert/keys.h"
#include "formats/ops/broadcast.h"

typedef spg_status (*binary_fn)(const spg_tensor *, const spg_tensor *, spg_tensor **, spg_error *);

/* A dense tensor with just the fields that dtype promotion reads. The values cannot serve, since
 * they always have dims. */
static spg_tensor stand_in_for(const spg_sparse *sparse)
{
    return (spg_tensor){.dtype = spg_sparse_dtype(sparse), .geometry.dims = spg_sparse_dim(sparse)};
}

/* Both tensors in one shape, with the same keyed dims, sorted and in their promoted dtype. */
static spg_status line_up(const spg_sparse *a, const spg_sparse *b, spg_flat flats[2],
                          spg_error *error)
{
    const spg_geometry other = spg_geometry_of_sparse(b);
    const spg_sparse *operands[] = {a, b};
    const spg_tensor stand_ins[] = {stand_in_for(a), stand_in_for(b)};
    spg_geometry common;
    SPG_TRY(spg_common_shape(a, &other, &common, error));
    for (int i = 0; i < 2; i++) {
        SPG_TRY(spg_flat_of(operands[i], &flats[i], error));
        SPG_TRY(spg_flat_expand(&flats[i], common.dims, common.shape, error));
        SPG_TRY(spg_flat_sort(&flats[i], error));
    }
    const spg_dtype dtype = spg_result_dtype(2, (const spg_tensor *[]){stand_ins, stand_ins + 1});
    const int key_dims = (int)spg_max_i64(flats[0].key_dims, flats[1].key_dims);
    flats[0].wide = flats[0].wide || flats[1].wide;
    for (int i = 0; i < 2; i++) {
        SPG_TRY(spg_flat_set_key_dims(&flats[i], key_dims, error));
        SPG_TRY(spg_flat_cast(&flats[i], dtype, error));
    }
    return SPG_OK;
}

/* Makes the first of two lined-up flats their combination. */
typedef spg_status (*combine_fn)(spg_flat *, const spg_flat *, spg_error *);

static spg_status combine(combine_fn operation, const spg_sparse *a, const spg_sparse *b,
                          spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_flat flats[2] = {{0}, {0}};
    SPG_TRY_OR_CLEANUP(line_up(a, b, flats, error));
    SPG_TRY_OR_CLEANUP(operation(&flats[0], &flats[1], error));
    status = spg_flat_pack_like(&flats[0], a, a->form.dense_dims, result, error);
cleanup:
    spg_flat_release(&flats[0]);
    spg_flat_release(&flats[1]);
    return status;
}

/* Repeated keys mean their sum, so to add is to append. */
spg_status spg_sparse_add(const spg_sparse *a, const spg_sparse *b, spg_sparse **result,
                          spg_error *error)
{
    return combine(spg_flat_append, a, b, result, error);
}

static spg_status multiply_flats(spg_flat *a, const spg_flat *b, spg_error *error)
{
    spg_tensor *factors, *products;
    SPG_TRY(spg_flat_filter_by_keys(a, b->keys, true, error));
    SPG_TRY(spg_look_up(b->keys, b->values, a->keys, &factors, error));
    const spg_status status = spg_mul(a->values, factors, &products, error);
    if (status == SPG_OK)
        spg_replace(&a->values, products);
    spg_tensor_release(factors);
    return status;
}

spg_status spg_sparse_mul(const spg_sparse *a, const spg_sparse *b, spg_sparse **result,
                          spg_error *error)
{
    return combine(multiply_flats, a, b, result, error);
}

spg_status spg_sparse_add_dense(const spg_sparse *sparse, const spg_tensor *dense,
                                spg_tensor **result, spg_error *error)
{
    spg_tensor *filled;
    SPG_TRY(spg_sparse_to_dense(sparse, &filled, error));
    const spg_status status = spg_add(filled, dense, result, error);
    spg_tensor_release(filled);
    return status;
}

static spg_status apply_at_entries(binary_fn operation, const spg_sparse *sparse,
                                   const spg_tensor *dense, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_geometry common;
    spg_sparse *expanded = NULL, *partners = NULL;
    spg_tensor *left = NULL, *values = NULL;
    const spg_tensor stand_in = stand_in_for(sparse);
    const spg_dtype dtype = spg_result_dtype(2, (const spg_tensor *[]){&stand_in, dense});
    SPG_TRY(spg_common_shape(sparse, &dense->geometry, &common, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_expand(sparse, &common, &expanded, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(expanded->values, dtype, &left, error));
    if (dense->geometry.dims > 0)
        SPG_TRY_OR_CLEANUP(spg_sparse_mask(dense, expanded, &partners, error));
    SPG_TRY_OR_CLEANUP(operation(left, partners ? partners->values : dense, &values, error));
    status = spg_sparse_with_values(expanded, values, result, error);
cleanup:
    spg_sparse_release(expanded);
    spg_sparse_release(partners);
    spg_tensor_release(left);
    spg_tensor_release(values);
    return status;
}

spg_status spg_sparse_mul_dense(const spg_sparse *sparse, const spg_tensor *dense,
                                spg_sparse **result, spg_error *error)
{
    return apply_at_entries(spg_mul, sparse, dense, result, error);
}

spg_status spg_sparse_div_dense(const spg_sparse *sparse, const spg_tensor *dense,
                                spg_sparse **result, spg_error *error)
{
    return apply_at_entries(spg_div, sparse, dense, result, error);
}

static spg_status require_keeps_zero(spg_unary_fn function, spg_dtype dtype, spg_error *error)
{
    spg_status status;
    spg_tensor *zero = NULL, *image = NULL;
    spg_scalar value;
    SPG_TRY_OR_CLEANUP(spg_zeros(dtype, 1, (int64_t[]){1}, &zero, error));
    SPG_TRY_OR_CLEANUP(function(zero, &image, error));
    SPG_TRY_OR_CLEANUP(spg_item(image, &value, error));
    if (!spg_scalar_is_zero(value))
        status = SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                          "the function turns 0 into %g, so its result is not sparse; apply it to "
                          "the dense tensor, or to the values alone",
                          spg_scalar_real(value));
cleanup:
    spg_tensor_release(zero);
    spg_tensor_release(image);
    return status;
}

spg_status spg_sparse_map(const spg_sparse *sparse, spg_unary_fn function, spg_sparse **result,
                          spg_error *error)
{
    spg_status status;
    spg_sparse *summed = NULL;
    spg_tensor *values = NULL;
    SPG_TRY(require_keeps_zero(function, spg_sparse_dtype(sparse), error));
    SPG_TRY_OR_CLEANUP(spg_sparse_coalesce(sparse, &summed, error));
    SPG_TRY_OR_CLEANUP(function(summed->values, &values, error));
    status = spg_sparse_with_values(summed, values, result, error);
cleanup:
    spg_sparse_release(summed);
    spg_tensor_release(values);
    return status;
}
