/* Conversions between layouts, and to and from dense tensors. */
#include "formats/sparse.h"

#include "core/context.h"
#include "core/error.h"
#include "formats/elements.h"

spg_status spg_sparse_to_dense(const spg_sparse *sparse, spg_tensor **result, spg_error *error)
{
    const spg_csr csr = spg_csr_of(sparse);
    const bool by_rows = sparse->form.layout == SPG_LAYOUT_CSR;
    const size_t size = spg_dtype_size(spg_sparse_dtype(sparse));
    SPG_TRY(spg_zeros(spg_sparse_dtype(sparse), 2, sparse->form.shape, result, error));
    void *dense = spg_elements(*result);
#pragma omp parallel for num_threads(spg_threads_for(csr.entries))
    for (int64_t row = 0; row < csr.rows; row++) {
        for (int64_t i = spg_row_start(&csr, row); i < spg_row_start(&csr, row + 1); i++) {
            const int64_t column = spg_column_at(&csr, i);
            spg_move_element(dense, by_rows ? row * csr.columns + column : column * csr.rows + row,
                             spg_elements(sparse->values), csr.values ? i : 0, size);
        }
    }
    return SPG_OK;
}
