/* Summing the repeats of a CSR matrix whose rows are sorted already. */
#include "formats/convert/compress.h"

#include "core/context.h"
#include "core/error.h"
#include "core/scan.h"

typedef struct summed {
    void *offsets, *indices;
    double *values;
} summed;

static int64_t count_distinct(spg_csr csr, int64_t first_row, int64_t end_row)
{
    int64_t distinct = 0;
    for (int64_t row = first_row; row < end_row; row++) {
        const int64_t begin = spg_row_start(&csr, row), end = spg_row_start(&csr, row + 1);
        distinct += begin < end;
        for (int64_t entry = begin + 1; entry < end; entry++)
            distinct += spg_column_at(&csr, entry) != spg_column_at(&csr, entry - 1);
    }
    return distinct;
}

/* The rows' distinct entries go to the positions from `next` on. */
static void sum_rows(spg_csr csr, int64_t first_row, int64_t end_row, int64_t next, summed out)
{
    const double *values = csr.values;
    for (int64_t row = first_row; row < end_row; row++) {
        const int64_t end = spg_row_start(&csr, row + 1);
        for (int64_t entry = spg_row_start(&csr, row); entry < end; next++) {
            const int64_t column = spg_column_at(&csr, entry);
            double sum = values ? values[entry] : 1;
            while (++entry < end && spg_column_at(&csr, entry) == column)
                sum += values ? values[entry] : 1;
            spg_set_index(out.indices, csr.wide, next, column);
            out.values[next] = sum;
        }
        spg_set_index(out.offsets, csr.wide, row + 1, next);
    }
}

spg_status spg_sum_repeats(const spg_sparse *matrix, spg_sparse **result, spg_error *error)
{
    spg_status status;
    const spg_csr csr = spg_csr_of(matrix);
    const spg_sparse_form form = spg_matrix_form(SPG_LAYOUT_CSR, csr.rows, csr.columns);
    const int parts = spg_threads_for(csr.entries + csr.rows);
    int64_t starts[SPG_MAX_THREADS];
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        starts[part] = count_distinct(csr, spg_csr_share_start(&csr, part, parts),
                                      spg_csr_share_start(&csr, part + 1, parts));
    const int64_t total = spg_exclusive_scan(starts, parts);

    spg_tensor *offsets = NULL, *indices = NULL, *values = NULL;
    SPG_TRY_OR_CLEANUP(spg_empty_vector(spg_index_dtype(csr.wide), csr.rows + 1, &offsets, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(spg_index_dtype(csr.wide), total, &indices, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_FLOAT64, total, &values, error));
    const summed out = {spg_elements(offsets), spg_elements(indices), spg_elements(values)};
    spg_set_index(out.offsets, csr.wide, 0, 0);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        sum_rows(csr, spg_csr_share_start(&csr, part, parts),
                 spg_csr_share_start(&csr, part + 1, parts), starts[part], out);
    status = spg_sparse_assemble(&form, offsets, indices, values, result, error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(indices);
    spg_tensor_release(values);
    return status;
}
