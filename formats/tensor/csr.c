/* Compressed matrices as kernels see them. A plain one has two sparse dims and nothing else. */
#include "formats/tensor/sparse.h"

#include "core/context.h"
#include "core/error.h"

spg_status spg_matrix_to_dtype(const spg_sparse *matrix, spg_dtype dtype, spg_sparse **result,
                               spg_error *error)
{
    if (dtype == spg_sparse_dtype(matrix)) {
        *result = spg_sparse_retain(matrix);
        return SPG_OK;
    }
    spg_tensor *values;
    SPG_TRY(spg_require_on_host(matrix, error));
    if (spg_sparse_is_pattern(matrix))
        SPG_TRY(spg_pattern_values(dtype, spg_sparse_nnz(matrix), &values, error));
    else
        SPG_TRY(spg_to_dtype(matrix->values, dtype, &values, error));
    const spg_status status =
        spg_sparse_assemble(&matrix->form, matrix->offsets, matrix->indices, values, result, error);
    spg_tensor_release(values);
    return status;
}

spg_status spg_matrix_transpose(const spg_sparse *matrix, spg_sparse **result, spg_error *error)
{
    static const spg_layout TRANSPOSED[] = {[SPG_LAYOUT_CSR] = SPG_LAYOUT_CSC,
                                            [SPG_LAYOUT_CSC] = SPG_LAYOUT_CSR,
                                            [SPG_LAYOUT_BSR] = SPG_LAYOUT_BSC,
                                            [SPG_LAYOUT_BSC] = SPG_LAYOUT_BSR};
    const int first = matrix->form.batch_dims;
    spg_sparse_form form = matrix->form;
    form.layout = TRANSPOSED[form.layout];
    for (int i = 0; i < 2; i++) {
        form.shape[first + i] = matrix->form.shape[first + 1 - i];
        form.block[i] = matrix->form.block[1 - i];
    }
    spg_tensor *values;
    if (spg_is_blocked(form.layout))
        SPG_TRY(spg_transpose(matrix->values, first + 1, first + 2, &values, error));
    else
        values = spg_tensor_retain(matrix->values);
    const spg_status status =
        spg_sparse_assemble(&form, matrix->offsets, matrix->indices, values, result, error);
    spg_tensor_release(values);
    return status;
}

spg_csr spg_csr_of(const spg_sparse *matrix)
{
    const spg_grid grid = spg_grid_of(&matrix->form);
    return (spg_csr){.rows = grid.majors,
                     .columns = grid.minors,
                     .entries = spg_sparse_nnz(matrix),
                     .wide = matrix->indices->dtype == SPG_INT64,
                     .offsets = spg_elements(matrix->offsets),
                     .indices = spg_elements(matrix->indices),
                     .values = spg_sparse_is_pattern(matrix) ? NULL : spg_elements(matrix->values)};
}

int64_t spg_csr_share_start(const spg_csr *csr, int64_t part, int64_t parts)
{
    const int64_t work_before = spg_share_start(csr->entries + csr->rows, part, parts);
    int64_t low = 0, high = csr->rows;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (spg_row_start(csr, middle) + middle < work_before)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t spg_csr_find(const spg_csr *csr, int64_t row, int64_t column)
{
    const int64_t begin = spg_row_start(csr, row), end = spg_row_start(csr, row + 1);
    const void *columns = spg_index_address(csr->indices, csr->wide, begin);
    const int64_t place = begin + spg_lower_bound(columns, csr->wide, end - begin, column);
    return place < end && spg_column_at(csr, place) == column ? place : -1;
}

int64_t spg_count_diagonal(const spg_csr *csr)
{
    int64_t count = 0;
#pragma omp parallel for num_threads(spg_threads_for(csr->entries + csr->rows)) reduction(+ : count)
    for (int64_t row = 0; row < csr->rows; row++)
        count += spg_csr_find(csr, row, row) >= 0;
    return count;
}

int64_t spg_row_of_entry(const spg_csr *csr, int64_t entry)
{
    return spg_lower_bound(csr->offsets, csr->wide, csr->rows, entry + 1) - 1;
}
