/* Features that stay sparse. Their rows' numbers are matched to the nodes in their place, as a
 * matrix of one column in which 0 stands for no row. */
#include "io/node_data/features.h"

#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"

#include <math.h>

static spg_status require_finite(const spg_sparse *matrix, spg_error *error)
{
    const spg_csr csr = spg_csr_of(matrix);
    const spg_dtype dtype = spg_sparse_dtype(matrix);
    for (int64_t entry = 0; csr.values && entry < csr.entries; entry++)
        if (!isfinite(spg_real_at(csr.values, dtype, entry)))
            return spg_refuse_cell(spg_row_of_entry(&csr, entry), spg_column_at(&csr, entry),
                                   spg_real_at(csr.values, dtype, entry), dtype, error);
    return SPG_OK;
}

static spg_status pick_columns(spg_feature_file *file, spg_error *error)
{
    spg_status status;
    const spg_columns sample = {.count = spg_sparse_shape(file->sparse)[1]};
    int64_t *columns = NULL, count;
    spg_tensor *positions = NULL;
    spg_sparse *picked;
    SPG_TRY_OR_CLEANUP(
        spg_parse_column_choice(&sample, file->options.columns, &columns, &count, error));
    SPG_TRY_OR_CLEANUP(spg_tensor_copy_from(columns, SPG_INT64, 1, &count, &positions, error));
    SPG_TRY_OR_CLEANUP(spg_sparse_index_select(file->sparse, 1, positions, &picked, error));
    spg_sparse_release(file->sparse);
    file->sparse = picked;
cleanup:
    spg_tensor_release(positions);
    spg_free(columns);
    return status;
}

spg_status spg_adopt_sparse_features(spg_feature_file *file, const spg_sparse *matrix,
                                     spg_error *error)
{
    const spg_sparse_target csr = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    spg_sparse *turned = NULL;
    if (file->options.transpose)
        SPG_TRY(spg_sparse_transpose(matrix, 0, 1, &turned, error));
    const spg_status status =
        spg_sparse_convert(turned ? turned : matrix, &csr, &file->sparse, error);
    spg_sparse_release(turned);
    SPG_TRY(status);
    if (file->options.columns)
        SPG_TRY(pick_columns(file, error));
    SPG_TRY(require_finite(file->sparse, error));

    const int64_t rows = spg_sparse_shape(file->sparse)[0];
    SPG_TRY(spg_empty_matrix(SPG_INT64, rows, 1, &file->values, error));
    int64_t *numbers = spg_elements(file->values);
    for (int64_t row = 0; row < rows; row++)
        numbers[row] = row + 1;
    return SPG_OK;
}

static spg_status prepend_empty_row(const spg_sparse *matrix, spg_sparse **result, spg_error *error)
{
    spg_status status;
    spg_tensor *zero = NULL, *offsets = NULL;
    spg_sparse_form form = matrix->form;
    form.shape[0]++;
    SPG_TRY_OR_CLEANUP(spg_slice(matrix->offsets, 0, 0, 1, 1, &zero, error));
    SPG_TRY_OR_CLEANUP(
        spg_cat((const spg_tensor *[]){zero, matrix->offsets}, 2, 0, &offsets, error));
    status = spg_sparse_assemble(&form, offsets, matrix->indices, matrix->values, result, error);
cleanup:
    spg_tensor_release(zero);
    spg_tensor_release(offsets);
    return status;
}

spg_status spg_order_sparse_features(const spg_feature_file *file, const spg_table *numbers,
                                     spg_table **result, spg_sparse **sparse, spg_error *error)
{
    spg_status status;
    const spg_names *nodes = spg_table_rows(numbers);
    spg_sparse *padded = NULL, *ordered = NULL;
    spg_tensor *positions = NULL, *nothing = NULL;
    if (spg_table_values(numbers) == file->values) {
        ordered = spg_sparse_retain(file->sparse);
    } else {
        SPG_TRY_OR_CLEANUP(prepend_empty_row(file->sparse, &padded, error));
        SPG_TRY_OR_CLEANUP(spg_select(spg_table_values(numbers), 1, 0, &positions, error));
        SPG_TRY_OR_CLEANUP(spg_sparse_index_select(padded, 0, positions, &ordered, error));
    }
    SPG_TRY_OR_CLEANUP(
        spg_empty_matrix(spg_sparse_dtype(ordered), nodes->count, 0, &nothing, error));
    SPG_TRY_OR_CLEANUP(spg_table_create(nothing, nodes, NULL, result, error));
    *sparse = spg_sparse_retain(ordered);
cleanup:
    spg_sparse_release(padded);
    spg_sparse_release(ordered);
    spg_tensor_release(positions);
    spg_tensor_release(nothing);
    return status;
}
