/* The public form of the top-k product. */
#include "formats/native/top_product.h"

#include "core/context.h"
#include "core/error.h"

#include <stdlib.h>

spg_status spg_as_float64_csr(const spg_sparse *given, spg_sparse **matrix, spg_error *error)
{
    spg_sparse_target csr = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    spg_sparse *by_rows;
    csr.dense_dims = 0;
    if (spg_sparse_dim(given) != 2 || spg_dtype_is_complex(spg_sparse_dtype(given)))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "this takes a real matrix, with two dims");
    SPG_TRY(spg_require_on_host(given, error));
    SPG_TRY(spg_sparse_convert(given, &csr, &by_rows, error));
    const spg_status status = spg_matrix_to_dtype(by_rows, SPG_FLOAT64, matrix, error);
    spg_sparse_release(by_rows);
    return status;
}

static int compare_columns(const void *a, const void *b)
{
    const int64_t first = ((const spg_ranked *)a)->candidate,
                  second = ((const spg_ranked *)b)->candidate;
    return (first > second) - (first < second);
}

static void fill_matrix(const spg_top_rows *rows, int64_t count, const spg_tensor *offsets,
                        const spg_tensor *indices, double *values)
{
    const bool wide = offsets->dtype == SPG_INT64;
    spg_set_index(spg_elements(offsets), wide, 0, 0);
#pragma omp parallel for num_threads(spg_threads_for(16 * rows->starts[count])) \
    schedule(dynamic, 256)
    for (int64_t row = 0; row < count; row++) {
        const int64_t begin = rows->starts[row], end = rows->starts[row + 1];
        spg_set_index(spg_elements(offsets), wide, row + 1, end);
        qsort(rows->entries + begin, end - begin, sizeof *rows->entries, compare_columns);
        for (int64_t entry = begin; entry < end; entry++) {
            spg_set_index(spg_elements(indices), wide, entry, rows->entries[entry].candidate);
            values[entry] = rows->entries[entry].rank;
        }
    }
}

static spg_status multiply(const spg_top_product *product, spg_dtype dtype, spg_sparse **result,
                           spg_error *error)
{
    spg_status status;
    spg_top_rows rows = {0};
    spg_tensor *offsets = NULL, *indices = NULL, *sums = NULL, *values = NULL;
    const spg_sparse_form form =
        spg_matrix_form(SPG_LAYOUT_CSR, product->a.rows, product->b.columns);
    SPG_TRY_OR_CLEANUP(spg_multiply_top(product, &rows, error));
    const int64_t entries = rows.starts[product->a.rows];
    const spg_dtype width =
        spg_index_dtype(product->a.wide || product->b.wide || spg_needs_wide(entries));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(width, product->a.rows + 1, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(width, entries, &indices, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_FLOAT64, entries, &sums, error));
    fill_matrix(&rows, product->a.rows, offsets, indices, spg_elements(sums));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(sums, dtype, &values, error));
    status = spg_sparse_assemble(&form, offsets, indices, values, result, error);
cleanup:
    spg_top_rows_release(&rows);
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(sums);
    spg_tensor_release(values);
    return status;
}

static spg_status check_operands(const spg_top_product *product, bool have_one_dtype,
                                 spg_error *error)
{
    const spg_csr *a = &product->a, *b = &product->b, *mask = product->mask;
    if (a->columns != b->rows)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the first matrix has %" PRId64 " columns, but the second %" PRId64 " rows",
                        a->columns, b->rows);
    if (mask && (mask->rows != a->rows || mask->columns != b->columns))
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "exclude is [%" PRId64 ", %" PRId64 "], but the product [%" PRId64
                        ", %" PRId64 "]",
                        mask->rows, mask->columns, a->rows, b->columns);
    return have_one_dtype ? SPG_OK
                          : SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the two matrices need one dtype");
}

spg_status spg_sparse_matmul_top(const spg_sparse *a, const spg_sparse *b, int64_t top,
                                 const spg_sparse *exclude, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_sparse *left = NULL, *right = NULL, *mask = NULL;
    const spg_dtype dtype = spg_sparse_dtype(a);
    SPG_TRY_OR_CLEANUP(spg_as_float64_csr(a, &left, error));
    SPG_TRY_OR_CLEANUP(spg_as_float64_csr(b, &right, error));
    if (exclude)
        SPG_TRY_OR_CLEANUP(spg_as_float64_csr(exclude, &mask, error));
    const spg_csr masked = mask ? spg_csr_of(mask) : (spg_csr){0};
    const spg_top_product product = {spg_csr_of(left), spg_csr_of(right), top,
                                     .row_count = left->form.shape[0],
                                     .mask = mask ? &masked : NULL};
    SPG_TRY_OR_CLEANUP(check_operands(&product, dtype == spg_sparse_dtype(b), error));
    status =
        multiply(&product, spg_dtype_is_floating_point(dtype) ? dtype : SPG_INT64, result, error);
cleanup:
    spg_sparse_release(left);
    spg_sparse_release(right);
    spg_sparse_release(mask);
    return status;
}
