#include "formats/convert/direct.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/promote.h"
#include "formats/convert/compress.h"
#include "formats/convert/keys.h"

enum {
    /* Coalescing goes through CSR only while its offsets cost no more than the entries do. */
    MOST_ROWS_PER_ENTRY = 4
};

bool spg_converts_directly(const spg_sparse *matrix, spg_layout layout)
{
    const spg_sparse_form *form = &matrix->form;
    if (form->batch_dims > 0 || form->sparse_dims != 2)
        return false;
    if (form->layout != SPG_LAYOUT_COO && layout != SPG_LAYOUT_COO)
        return spg_is_blocked(form->layout) == spg_is_blocked(layout);
    if (form->dense_dims > 0 || spg_is_blocked(form->layout) || spg_is_blocked(layout))
        return false;
    return layout != SPG_LAYOUT_COO || form->layout == SPG_LAYOUT_CSR ||
           form->shape[0] / MOST_ROWS_PER_ENTRY <= spg_sparse_nnz(matrix);
}

static spg_sparse_form form_in(const spg_sparse *matrix, spg_layout layout)
{
    spg_sparse_form form = matrix->form;
    form.layout = layout;
    form.coalesced = true;
    return form;
}

/* Sorts one run of entries into the lines of `form`. NULL values are a pattern of `dtype`. */
static spg_status sort_into_lines(const spg_sparse_form *form, spg_entry_run run, spg_dtype dtype,
                                  spg_sparse **lines, spg_error *error)
{
    const spg_grid grid = spg_grid_of(form);
    const int64_t largest = spg_max_i64(run.count, spg_max_i64(grid.majors, grid.minors));
    const spg_entries entries = {.runs = &run,
                                 .run_count = 1,
                                 .rows = grid.majors,
                                 .columns = grid.minors,
                                 .dtype = dtype,
                                 .pattern = !run.values,
                                 .index_dtype =
                                     spg_index_dtype(run.wide || spg_needs_wide(largest))};
    return spg_compress(&entries, SPG_MERGE_SUM, lines, NULL, error);
}

/* The entries of a coalesced matrix are in CSR's order already, and only offsets are missing. */
static spg_status find_row_starts(const spg_sparse *coo, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *offsets = NULL, *columns = NULL;
    const spg_sparse_form form = form_in(coo, SPG_LAYOUT_CSR);
    const int64_t count = spg_sparse_nnz(coo), rows = form.shape[0];
    const bool wide = spg_sparse_is_wide(coo);
    SPG_TRY_OR_CLEANUP(spg_select(coo->indices, 0, 1, &columns, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(coo->indices->dtype, rows + 1, &offsets, error));
    const void *row_of = spg_elements(coo->indices);
    void *starts = spg_elements(offsets);
#pragma omp parallel for num_threads(spg_threads_for(count + rows))
    for (int64_t i = 0; i <= count; i++) {
        const int64_t last = i < count ? spg_index_at(row_of, wide, i) : rows;
        for (int64_t row = i > 0 ? spg_index_at(row_of, wide, i - 1) + 1 : 0; row <= last; row++)
            spg_set_index(starts, wide, row, i);
    }
    status = spg_sparse_assemble(&form, offsets, columns, coo->values, result, error);
cleanup:
    spg_tensor_release(offsets);
    spg_tensor_release(columns);
    return status;
}

static spg_status compress_coo(const spg_sparse *coo, spg_layout layout, spg_sparse **result,
                               spg_error *error)
{
    const int64_t count = spg_sparse_nnz(coo);
    const bool wide = spg_sparse_is_wide(coo), by_rows = spg_is_by_rows(layout);
    if (coo->form.coalesced && by_rows && (wide || !spg_needs_wide(count)))
        return find_row_starts(coo, result, error);

    spg_status status;
    spg_tensor *cast = NULL, *terms = NULL, *sums = NULL;
    spg_sparse *lines = NULL;
    const spg_sparse_form form = form_in(coo, layout);
    const spg_dtype dtype = spg_sparse_dtype(coo);
    const spg_dtype working = coo->form.coalesced ? dtype : spg_working_dtype(dtype);
    SPG_TRY_OR_CLEANUP(spg_to_dtype(coo->values, working, &cast, error));
    SPG_TRY_OR_CLEANUP(spg_contiguous(cast, &terms, error));
    char *rows = spg_elements(coo->indices), *columns = rows + count * spg_index_size(wide);
    const spg_entry_run run = {count, wide, by_rows ? rows : columns, by_rows ? columns : rows,
                               spg_elements(terms)};
    SPG_TRY_OR_CLEANUP(sort_into_lines(&form, run, working, &lines, error));
    SPG_TRY_OR_CLEANUP(spg_to_dtype(lines->values, dtype, &sums, error));
    status = spg_sparse_assemble(&form, lines->offsets, lines->indices, sums, result, error);
cleanup:
    spg_tensor_release(cast);
    spg_tensor_release(terms);
    spg_tensor_release(sums);
    spg_sparse_release(lines);
    return status;
}

/* CSR ↔ CSC, and BSR ↔ BSC. Scalar values are sorted with their entries. For blocks and dense
 * slices, positions are sorted instead, and the values are gathered afterwards. */
static spg_status recompress(const spg_sparse *matrix, spg_layout layout, spg_sparse **result,
                             spg_error *error)
{
    spg_status status;
    spg_tensor *majors = NULL, *positions = NULL, *fetched = NULL;
    spg_sparse *lines = NULL;
    const spg_sparse_form form = form_in(matrix, layout);
    const spg_csr csr = spg_csr_of(matrix);
    const bool single = matrix->values->geometry.dims == 1;
    SPG_TRY_OR_CLEANUP(spg_expand_rows(&csr, &majors, error));
    if (!single)
        SPG_TRY_OR_CLEANUP(spg_counting(csr.entries, 1, &positions, error));
    const spg_entry_run run = {csr.entries, csr.wide, (void *)csr.indices, spg_elements(majors),
                               single ? (void *)csr.values : spg_elements(positions)};
    SPG_TRY_OR_CLEANUP(
        sort_into_lines(&form, run, single ? spg_sparse_dtype(matrix) : SPG_INT64, &lines, error));
    if (!single)
        SPG_TRY_OR_CLEANUP(spg_index_select(matrix->values, 0, lines->values, &fetched, error));
    status = spg_sparse_assemble(&form, lines->offsets, lines->indices,
                                 single ? lines->values : fetched, result, error);
cleanup:
    spg_tensor_release(majors);
    spg_tensor_release(positions);
    spg_tensor_release(fetched);
    spg_sparse_release(lines);
    return status;
}

static spg_status expand_csr(const spg_sparse *matrix, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *rows = NULL, *indices = NULL;
    const spg_sparse_form form = form_in(matrix, SPG_LAYOUT_COO);
    const spg_csr csr = spg_csr_of(matrix);
    SPG_TRY_OR_CLEANUP(spg_expand_rows(&csr, &rows, error));
    SPG_TRY_OR_CLEANUP(
        spg_stack((const spg_tensor *[]){rows, matrix->indices}, 2, 0, &indices, error));
    status = spg_sparse_assemble(&form, NULL, indices, matrix->values, result, error);
cleanup:
    spg_tensor_release(rows);
    spg_tensor_release(indices);
    return status;
}

static spg_status to_compressed(const spg_sparse *matrix, spg_layout layout, spg_sparse **result,
                                spg_error *error)
{
    if (matrix->form.layout == SPG_LAYOUT_COO)
        return compress_coo(matrix, layout, result, error);
    if (matrix->form.layout != layout)
        return recompress(matrix, layout, result, error);
    *result = spg_sparse_retain(matrix);
    return SPG_OK;
}

spg_status spg_convert_directly(const spg_sparse *matrix, spg_layout layout, spg_sparse **result,
                                spg_error *error)
{
    spg_sparse *csr;
    if (layout != SPG_LAYOUT_COO)
        return to_compressed(matrix, layout, result, error);
    SPG_TRY(to_compressed(matrix, SPG_LAYOUT_CSR, &csr, error));
    const spg_status status = expand_csr(csr, result, error);
    spg_sparse_release(csr);
    return status;
}
