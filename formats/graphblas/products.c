/* SpMM over semirings, SpGEMM and SDDMM, on GraphBLAS. */
#include "formats/graphblas/graphblas.h"

#include "core/error.h"
#include "dense/cast.h"
#include "dense/copy.h"
#include "formats/graphblas/borrowed.h"

static void mark_empty_rows(const spg_sparse *a, spg_algebra algebra, spg_tensor *y)
{
    const spg_csr csr = spg_csr_of(a);
    const int64_t columns = spg_columns_of(y), size = (int64_t)spg_dtype_size(y->dtype);
    double empty = spg_empty_fold(algebra);
    for (int64_t row = 0; row < csr.rows; row++)
        if (spg_row_start(&csr, row) == spg_row_start(&csr, row + 1))
            spg_cast_run(spg_packed_run((char *)spg_elements(y) + row * columns * size, y->dtype),
                         (spg_run){&empty, 0, SPG_FLOAT64}, columns);
}

static spg_status spmm(const spg_sparse *a, const spg_tensor *x, spg_algebra algebra, spg_tensor *y,
                       spg_error *error)
{
    spg_status status;
    spg_borrowed_matrix borrowed = {0};
    spg_accumulator sums = {0};
    SPG_TRY_OR_CLEANUP(spg_borrow_sparse(a, &borrowed, error));
    SPG_TRY_OR_CLEANUP(
        spg_accumulator_reset(&sums, y->dtype, spg_size_of(y, 0), spg_columns_of(y), error));
    SPG_TRY_OR_CLEANUP(spg_accumulate_terms(&sums, &borrowed, x, algebra, error));
    spg_copy_elements(&y->geometry, spg_operand_of(y),
                      (spg_operand){sums.elements, y->dtype, y->geometry.strides});
    mark_empty_rows(a, algebra, y);
cleanup:
    spg_accumulator_release(&sums);
    spg_borrowed_release(&borrowed);
    return status;
}

static spg_status spgemm(const spg_sparse *a, const spg_sparse *b, spg_algebra algebra,
                         spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_borrowed_matrix left = {0}, right = {0};
    const int64_t rows = a->form.shape[0], columns = b->form.shape[1];
    spg_grb_product product = {.dtype = spg_sparse_dtype(a), .algebra = algebra};
    SPG_TRY_OR_CLEANUP(spg_borrow_sparse(a, &left, error));
    SPG_TRY_OR_CLEANUP(spg_borrow_sparse(b, &right, error));
    SPG_TRY_OR_CLEANUP(spg_grb_new(product.dtype, rows, columns, &product.c, error));
    product.a = left.matrix;
    product.b = right.matrix;
    SPG_TRY_OR_CLEANUP(spg_grb_multiply(&product, error));
    status = spg_copy_output(product.c, product.dtype, rows, columns,
                             spg_sparse_is_wide(a) || spg_sparse_is_wide(b), result, error);
cleanup:
    spg_grb_free(&product.c);
    spg_borrowed_release(&left);
    spg_borrowed_release(&right);
    return status;
}

/* SDDMM as a masked product. Full operands give it every entry of the mask, so the two are stored
 * in one order. */
static spg_status sddmm(const spg_sparse *places, const spg_tensor *x, const spg_tensor *y,
                        spg_tensor **dots, spg_error *error)
{
    spg_status status;
    spg_borrowed_matrix mask = {0}, left = {0}, right = {0};
    spg_sparse *sampled = NULL;
    const int64_t rows = places->form.shape[0], columns = places->form.shape[1];
    spg_grb_product product = {.dtype = x->dtype};
    SPG_TRY_OR_CLEANUP(spg_borrow_sparse(places, &mask, error));
    SPG_TRY_OR_CLEANUP(spg_borrow_dense(x, &left, error));
    SPG_TRY_OR_CLEANUP(spg_borrow_dense(y, &right, error));
    SPG_TRY_OR_CLEANUP(spg_grb_new(product.dtype, rows, columns, &product.c, error));
    product.mask = mask.matrix;
    product.a = left.matrix;
    product.b = right.matrix;
    SPG_TRY_OR_CLEANUP(spg_grb_multiply(&product, error));
    SPG_TRY_OR_CLEANUP(
        spg_copy_output(product.c, product.dtype, rows, columns, false, &sampled, error));
    *dots = spg_tensor_retain(sampled->values);
cleanup:
    spg_sparse_release(sampled);
    spg_grb_free(&product.c);
    spg_borrowed_release(&mask);
    spg_borrowed_release(&left);
    spg_borrowed_release(&right);
    return status;
}

const spg_product_table SPG_GRAPHBLAS_PRODUCTS = {.spmm = spmm, .spgemm = spgemm, .sddmm = sddmm};
