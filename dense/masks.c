/* From indices to a mask, and back: one_hot and nonzero. */
#include "core/context.h"
#include "core/error.h"
#include "core/scan.h"
#include "dense/cast.h"
#include "dense/copy.h"
#include "dense/index.h"

static spg_status count_classes(const spg_tensor *index, int64_t *classes, spg_error *error)
{
    if (spg_tensor_numel(index) == 0)
        return SPG_FAIL(
            error, SPG_ERROR_ARGUMENT,
            "an empty index does not show how many classes there are; give their number");
    spg_tensor *largest;
    SPG_TRY(spg_max(index, SPG_ALL_DIMS, false, &largest, NULL, error));
    const int64_t last = spg_load_element(largest->dtype, spg_elements(largest)).integer;
    *classes = spg_max_i64(spg_min_i64(last, INT64_MAX - 1), 0) + 1;
    spg_tensor_release(largest);
    return SPG_OK;
}

spg_status spg_one_hot(const spg_tensor *index, int64_t classes, spg_tensor **result,
                       spg_error *error)
{
    SPG_TRY(spg_require_index_dtype(index, error));
    if (classes == -1)
        SPG_TRY(count_classes(index, &classes, error));
    if (classes < 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "one_hot cannot make %" PRId64
                        " classes; give at least 1, or -1 to count them",
                        classes);

    spg_status status;
    spg_tensor *column = NULL, *one = NULL, *mask = NULL;
    SPG_TRY_OR_CLEANUP(spg_unsqueeze(index, -1, &column, error));
    spg_geometry shape = column->geometry;
    shape.shape[shape.dims - 1] = classes;
    SPG_TRY_OR_CLEANUP(spg_zeros(SPG_INT64, shape.dims, shape.shape, &mask, error));
    SPG_TRY_OR_CLEANUP(spg_number(spg_integer(1), &one, error));
    status = spg_scatter_into(mask, -1, column, one, error);
cleanup:
    spg_tensor_release(column);
    spg_tensor_release(one);
    return spg_deliver(status, mask, result);
}

static int64_t count_set(const uint8_t *flags, int64_t begin, int64_t end)
{
    int64_t count = 0;
    for (int64_t i = begin; i < end; i++)
        count += flags[i] != 0;
    return count;
}

static void list_set(const spg_tensor *mask, int64_t begin, int64_t end, int64_t *coordinates)
{
    const uint8_t *flags = spg_elements(mask);
    for (int64_t i = begin; i < end; i++) {
        if (!flags[i])
            continue;
        int64_t rest = i;
        for (int dim = 0; dim < mask->geometry.dims; dim++) {
            *coordinates++ = rest / spg_stride_of(mask, dim);
            rest %= spg_stride_of(mask, dim);
        }
    }
}

spg_status spg_nonzero(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    spg_tensor *mask;
    SPG_TRY(spg_clone_as(tensor, SPG_BOOL, &mask, error));
    const int64_t count = spg_tensor_numel(mask), dims = mask->geometry.dims;
    const int parts = spg_threads_for(count);
    int64_t first_row[SPG_MAX_THREADS];
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        first_row[part] = count_set(spg_elements(mask), spg_share_start(count, part, parts),
                                    spg_share_start(count, part + 1, parts));
    const spg_status status =
        spg_empty_matrix(SPG_INT64, spg_exclusive_scan(first_row, parts), dims, result, error);
    if (status == SPG_OK) {
        int64_t *coordinates = spg_elements(*result);
#pragma omp parallel for num_threads(parts)
        for (int part = 0; part < parts; part++)
            list_set(mask, spg_share_start(count, part, parts),
                     spg_share_start(count, part + 1, parts), coordinates + first_row[part] * dims);
    }
    spg_tensor_release(mask);
    return status;
}
