/* Plain CSR and CSC matrices: two sparse dims and nothing else. */
#include "formats/sparse.h"

#include "core/context.h"
#include "core/error.h"

spg_status spg_matrix_to_dtype(const spg_sparse *matrix, spg_dtype dtype, spg_sparse **result,
                               spg_error *error)
{
    spg_tensor *values;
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
    const spg_layout other =
        matrix->form.layout == SPG_LAYOUT_CSR ? SPG_LAYOUT_CSC : SPG_LAYOUT_CSR;
    const spg_sparse_form form =
        spg_matrix_form(other, matrix->form.shape[1], matrix->form.shape[0]);
    return spg_sparse_assemble(&form, matrix->offsets, matrix->indices, matrix->values, result,
                               error);
}

spg_csr spg_csr_of(const spg_sparse *matrix)
{
    const bool by_rows = matrix->form.layout == SPG_LAYOUT_CSR;
    return (spg_csr){.rows = matrix->form.shape[by_rows ? 0 : 1],
                     .columns = matrix->form.shape[by_rows ? 1 : 0],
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
    const int64_t end = spg_row_start(csr, row + 1);
    int64_t low = spg_row_start(csr, row), high = end;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (spg_column_at(csr, middle) < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && spg_column_at(csr, low) == column ? low : -1;
}
