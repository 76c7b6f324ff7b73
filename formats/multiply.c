#include "formats/multiply.h"

#include "core/error.h"
#include "dense/access.h"
#include "dense/copy.h"
#include "dense/promote.h"

enum {
    /* Below this many entries a product is over sooner than GraphBLAS is loaded. */
    ENTRIES_WORTH_GRAPHBLAS = 1 << 17
};

spg_status spg_prepare_matrix(const spg_sparse *matrix, spg_layout layout, spg_dtype dtype,
                              spg_sparse **result, spg_error *error)
{
    const spg_sparse_target target = SPG_SPARSE_TARGET_INIT(layout);
    spg_sparse *converted;
    SPG_TRY(spg_sparse_convert(matrix, &target, &converted, error));
    const spg_status status = spg_matrix_to_dtype(converted, dtype, result, error);
    spg_sparse_release(converted);
    return status;
}

spg_status spg_prepare_dense(const spg_tensor *dense, spg_dtype dtype, spg_tensor **result,
                             spg_error *error)
{
    SPG_TRY(spg_require_readable(dense, error));
    return dense->dtype == dtype ? spg_contiguous(dense, result, error)
                                 : spg_clone_as(dense, dtype, result, error);
}

static spg_status multiply_by_step(const spg_sparse *csr, const spg_tensor *x, spg_reduce reduce,
                                   spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_operator prepared = {0};
    spg_tensor *source = NULL, *y = NULL;
    const int64_t shape[] = {csr->form.shape[0], spg_size_of(x, 1)};
    SPG_TRY_OR_CLEANUP(spg_operator_prepare(csr, x->dtype, &prepared, error));
    SPG_TRY_OR_CLEANUP(spg_operator_import(&prepared, x, &source, error));
    SPG_TRY_OR_CLEANUP(spg_operator_empty(&prepared, 2, shape, &y, error));
    const spg_step step = {.reduce = reduce, .scale = 1, .x = source, .y = y};
    SPG_TRY_OR_CLEANUP(spg_operator_step(&prepared, &step, error));
    status = spg_operator_export(y, result, error);
cleanup:
    spg_tensor_release(source);
    spg_tensor_release(y);
    spg_operator_release(&prepared);
    return status;
}

/* X is contiguous and has a working dtype, which the result gets. */
static spg_status multiply_in_working_dtype(const spg_sparse *a, const spg_tensor *x,
                                            spg_algebra algebra, spg_tensor **y, spg_error *error)
{
    const spg_product_table *products = spg_backend_for(SPG_BACKEND_NATIVE)->products;
    const int64_t shape[] = {a->form.shape[0], spg_size_of(x, 1)};
    if (shape[0] == 0 || spg_tensor_numel(x) == 0)
        return spg_full(x->dtype, 2, shape, spg_real(spg_empty_fold(algebra)), y, error);

    spg_status status;
    spg_sparse *matrix = NULL;
    const bool tuned = spg_dtype_is_floating_point(x->dtype) && !algebra.adds;
    const bool by_blocks = tuned && algebra.reduce == SPG_REDUCE_SUM &&
                           spg_is_blocked(a->form.layout) && products->multiply_blocks;
    SPG_TRY_OR_CLEANUP(spg_prepare_matrix(a, by_blocks ? SPG_LAYOUT_BSR : SPG_LAYOUT_CSR, x->dtype,
                                          &matrix, error));
    if (tuned && !by_blocks) {
        status = multiply_by_step(matrix, x, algebra.reduce, y, error);
    } else {
        SPG_TRY_OR_CLEANUP(spg_empty(x->dtype, 2, shape, y, error));
        status = by_blocks ? products->multiply_blocks(matrix, x, *y, error)
                           : products->multiply(matrix, x, algebra, *y, error);
    }
cleanup:
    spg_sparse_release(matrix);
    return status;
}

spg_status spg_multiply_dense(const spg_sparse *a, const spg_tensor *x, spg_algebra algebra,
                              spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_tensor *source = NULL, *y = NULL;
    SPG_TRY_OR_CLEANUP(spg_prepare_dense(x, spg_working_dtype(x->dtype), &source, error));
    SPG_TRY_OR_CLEANUP(multiply_in_working_dtype(a, source, algebra, &y, error));
    status = spg_to_dtype(y, x->dtype, result, error);
cleanup:
    spg_tensor_release(source);
    spg_tensor_release(y);
    return status;
}

spg_status spg_multiply_sparse(const spg_sparse *a, const spg_sparse *b, spg_algebra algebra,
                               spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_sparse *left = NULL, *right = NULL, *product = NULL;
    const spg_dtype dtype = spg_sparse_dtype(a), working = spg_working_dtype(dtype);
    SPG_TRY_OR_CLEANUP(spg_prepare_matrix(a, SPG_LAYOUT_CSR, working, &left, error));
    SPG_TRY_OR_CLEANUP(spg_prepare_matrix(b, SPG_LAYOUT_CSR, working, &right, error));
    const bool large = spg_sparse_nnz(left) + spg_sparse_nnz(right) >= ENTRIES_WORTH_GRAPHBLAS;
    const spg_backend_table *backend =
        spg_backend_for(large ? SPG_BACKEND_GRAPHBLAS : SPG_BACKEND_NATIVE);
    SPG_TRY_OR_CLEANUP(backend->products->multiply_sparse(left, right, algebra, &product, error));
    status = spg_matrix_to_dtype(product, dtype, result, error);
cleanup:
    spg_sparse_release(left);
    spg_sparse_release(right);
    spg_sparse_release(product);
    return status;
}

spg_status spg_multiply_sampled(const spg_sparse *places, const spg_tensor *x, const spg_tensor *y,
                                spg_tensor **result, spg_error *error)
{
    spg_status status;
    spg_sparse *csr = NULL;
    spg_tensor *left = NULL, *right = NULL, *dots = NULL;
    const spg_dtype working = spg_working_dtype(x->dtype);
    const spg_product_table *products = spg_backend_for(SPG_BACKEND_NATIVE)->products;
    SPG_TRY_OR_CLEANUP(spg_prepare_matrix(places, SPG_LAYOUT_CSR, working, &csr, error));
    SPG_TRY_OR_CLEANUP(spg_prepare_dense(x, working, &left, error));
    SPG_TRY_OR_CLEANUP(spg_prepare_dense(y, working, &right, error));
    const int64_t entries = spg_sparse_nnz(csr);
    SPG_TRY_OR_CLEANUP(entries == 0 || spg_size_of(x, 1) == 0
                           ? spg_zeros(working, 1, &entries, &dots, error)
                           : products->sample(csr, left, right, &dots, error));
    status = spg_to_dtype(dots, x->dtype, result, error);
cleanup:
    spg_sparse_release(csr);
    spg_tensor_release(left);
    spg_tensor_release(right);
    spg_tensor_release(dots);
    return status;
}
