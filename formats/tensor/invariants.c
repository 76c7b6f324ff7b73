#include "formats/tensor/invariants.h"

#include "core/context.h"
#include "core/error.h"

/* Checks one place of an array. Threads call it without an error, to find the first that fails. */
typedef spg_status (*rule_fn)(const void *subject, int64_t place, spg_error *error);

SPG_INLINE spg_status check_everywhere(rule_fn rule, const void *subject, int64_t places,
                                       int64_t work, spg_error *error)
{
    int64_t first = places;
#pragma omp parallel for num_threads(spg_threads_for(work)) reduction(min : first)
    for (int64_t place = 0; place < places; place++)
        if (place < first && rule(subject, place, NULL) != SPG_OK)
            first = place;
    return first < places ? rule(subject, first, error) : SPG_OK;
}

typedef struct coordinates {
    const spg_sparse_form *form;
    const void *indices;
    bool wide;
    int64_t count;
} coordinates;

static spg_status check_entry(const void *subject, int64_t entry, spg_error *error)
{
    const coordinates *coo = subject;
    bool ascends = entry == 0 || !coo->form->coalesced, descends = false;
    for (int dim = 0; dim < coo->form->sparse_dims; dim++) {
        const int64_t place = dim * coo->count + entry;
        const int64_t index = spg_index_at(coo->indices, coo->wide, place);
        if (index < 0 || index >= coo->form->shape[dim])
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "indices[%d][%" PRId64 "] is %" PRId64
                            ", out of range for a dim of size %" PRId64,
                            dim, entry, index, coo->form->shape[dim]);
        if (!ascends && !descends) {
            ascends = index > spg_index_at(coo->indices, coo->wide, place - 1);
            descends = index < spg_index_at(coo->indices, coo->wide, place - 1);
        }
    }
    if (!ascends)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "entry %" PRId64 " does not come after the one before it, so the tensor is "
                        "not coalesced as claimed",
                        entry);
    return SPG_OK;
}

/* The subject of the next rules is one batch, as the rows of a CSR matrix. */

static spg_status check_offset(const void *subject, int64_t line, spg_error *error)
{
    const spg_csr *csr = subject;
    const int64_t offset = spg_row_start(csr, line);
    if (line == 0 && offset != 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "offsets[0] is %" PRId64 ", but must be 0", offset);
    if (line > 0 && offset < spg_row_start(csr, line - 1))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "offsets[%" PRId64 "] is %" PRId64 " after %" PRId64
                        ", but offsets must not decrease",
                        line, offset, spg_row_start(csr, line - 1));
    if (line == csr->rows && offset != csr->entries)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "offsets[%" PRId64 "] is %" PRId64
                        ", but the last offset must be nnz, %" PRId64,
                        line, offset, csr->entries);
    return SPG_OK;
}

SPG_INLINE spg_status check_indices(const spg_csr *csr, int64_t line, bool may_repeat,
                                    spg_error *error)
{
    const int64_t end = spg_row_start(csr, line + 1);
    int64_t previous = -1;
    for (int64_t entry = spg_row_start(csr, line); entry < end; entry++) {
        const int64_t index = spg_column_at(csr, entry);
        if (index < 0 || index >= csr->columns)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "indices[%" PRId64 "] is %" PRId64
                            ", out of range for a dim of size %" PRId64,
                            entry, index, csr->columns);
        if (index < previous + !may_repeat)
            return SPG_FAIL(error, SPG_ERROR_INPUT,
                            "indices[%" PRId64 "] is %" PRId64 " after %" PRId64
                            ", but the indices of a row or column must be sorted and distinct; "
                            "build a COO tensor from such entries, and convert it",
                            entry, index, previous);
        previous = index;
    }
    return SPG_OK;
}

static spg_status check_line(const void *csr, int64_t line, spg_error *error)
{
    return check_indices(csr, line, false, error);
}

static spg_status check_line_with_repeats(const void *csr, int64_t line, spg_error *error)
{
    return check_indices(csr, line, true, error);
}

static spg_status check_batch(const spg_sparse *sparse, int64_t batch, spg_error *error)
{
    const spg_grid grid = spg_grid_of(&sparse->form);
    const bool wide = spg_sparse_is_wide(sparse);
    const int64_t nnz = spg_sparse_nnz(sparse), size = (int64_t)spg_index_size(wide);
    const spg_csr csr = {.rows = grid.majors,
                         .columns = grid.minors,
                         .entries = nnz,
                         .wide = wide,
                         .offsets = (char *)spg_elements(sparse->offsets) +
                                    batch * (grid.majors + 1) * size,
                         .indices = (char *)spg_elements(sparse->indices) + batch * nnz * size};
    SPG_TRY(check_everywhere(check_offset, &csr, csr.rows + 1, csr.rows, error));
    if (!sparse->form.coalesced)
        return check_everywhere(check_line_with_repeats, &csr, csr.rows, csr.rows + nnz, error);
    return check_everywhere(check_line, &csr, csr.rows, csr.rows + nnz, error);
}

spg_status spg_check_invariants(const spg_sparse *sparse, spg_error *error)
{
    if (sparse->form.layout == SPG_LAYOUT_COO) {
        const coordinates coo = {&sparse->form, spg_elements(sparse->indices),
                                 spg_sparse_is_wide(sparse), spg_sparse_nnz(sparse)};
        return check_everywhere(check_entry, &coo, coo.count, coo.count, error);
    }
    spg_status status = SPG_OK;
    const int64_t batches = spg_grid_of(&sparse->form).batches;
    for (int64_t batch = 0; batch < batches && status == SPG_OK; batch++) {
        status = check_batch(sparse, batch, error);
        if (status != SPG_OK && sparse->form.batch_dims > 0)
            spg_error_prefix(error, "batch %" PRId64 ": ", batch);
    }
    return status;
}
