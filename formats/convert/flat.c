/* Choosing, joining and folding the entries of the flat form. */
#include "formats/convert/flat.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/cast.h"
#include "dense/promote.h"
#include "formats/convert/keys.h"
#include "formats/convert/merge.h"
#include "formats/tensor/elements.h"

void spg_flat_release(spg_flat *flat)
{
    spg_replace(&flat->keys, NULL);
    spg_replace(&flat->values, NULL);
}

static spg_status take(spg_tensor **array, const spg_tensor *positions, spg_error *error)
{
    spg_tensor *taken;
    SPG_TRY(spg_index_select(*array, 0, positions, &taken, error));
    spg_replace(array, taken);
    return SPG_OK;
}

spg_status spg_flat_keep(spg_flat *flat, const spg_tensor *positions, spg_error *error)
{
    SPG_TRY(take(&flat->keys, positions, error));
    return take(&flat->values, positions, error);
}

spg_status spg_flat_filter(spg_flat *flat, const spg_tensor *wanted, spg_error *error)
{
    spg_tensor *positions;
    SPG_TRY(spg_nonzero_positions(wanted, &positions, error));
    const spg_status status = spg_flat_keep(flat, positions, error);
    spg_tensor_release(positions);
    return status;
}

spg_status spg_flat_filter_by_keys(spg_flat *flat, const spg_tensor *sorted, bool among,
                                   spg_error *error)
{
    spg_tensor *verdicts;
    SPG_TRY(spg_find_keys(sorted, flat->keys, &verdicts, error));
    const int64_t count = spg_flat_count(flat);
    int64_t *verdict = spg_elements(verdicts);
    for (int64_t i = 0; i < count; i++)
        verdict[i] = (verdict[i] >= 0) == among;
    const spg_status status = spg_flat_filter(flat, verdicts, error);
    spg_tensor_release(verdicts);
    return status;
}

static spg_status extend(spg_tensor **array, const spg_tensor *more, spg_error *error)
{
    spg_tensor *joined;
    SPG_TRY(spg_cat((const spg_tensor *[]){*array, more}, 2, 0, &joined, error));
    spg_replace(array, joined);
    return SPG_OK;
}

spg_status spg_flat_append(spg_flat *flat, const spg_flat *other, spg_error *error)
{
    flat->sorted = false;
    flat->wide = flat->wide || other->wide;
    SPG_TRY(extend(&flat->keys, other->keys, error));
    return extend(&flat->values, other->values, error);
}

spg_status spg_flat_cast(spg_flat *flat, spg_dtype dtype, spg_error *error)
{
    spg_tensor *cast;
    SPG_TRY(spg_to_dtype(flat->values, dtype, &cast, error));
    spg_replace(&flat->values, cast);
    return SPG_OK;
}

/* One key for each run: its first, divided by `size`. */
static spg_status keep_run_keys(spg_flat *flat, const spg_tensor *starts, int64_t size,
                                spg_error *error)
{
    const int64_t runs = spg_size_of(starts, 0) - 1, *start = spg_elements(starts);
    spg_tensor *kept;
    SPG_TRY(spg_empty_vector(SPG_INT64, runs, &kept, error));
    const int64_t *from = spg_elements(flat->keys);
    int64_t *to = spg_elements(kept);
#pragma omp parallel for num_threads(spg_threads_for(runs))
    for (int64_t run = 0; run < runs; run++)
        to[run] = from[start[run]] / size;
    spg_replace(&flat->keys, kept);
    return SPG_OK;
}

static void fold_in_a_zero(spg_dtype dtype, spg_reduce reduce, void *element)
{
    const double value = spg_scalar_real(spg_load_element(dtype, element));
    if (reduce == SPG_REDUCE_AMAX ? value < 0 : value > 0)
        memset(element, 0, spg_dtype_size(dtype));
}

/* The values have a working dtype. */
static spg_status fold_runs(spg_flat *flat, const spg_tensor *starts, spg_reduce reduce,
                            int64_t terms, spg_error *error)
{
    const spg_dtype dtype = flat->values->dtype;
    const int64_t runs = spg_size_of(starts, 0) - 1, *start = spg_elements(starts);
    const int64_t width = spg_size_of(flat->values, 1), size = (int64_t)spg_dtype_size(dtype);
    const spg_merge merge = reduce == SPG_REDUCE_AMAX   ? SPG_MERGE_MAX
                            : reduce == SPG_REDUCE_AMIN ? SPG_MERGE_MIN
                                                        : SPG_MERGE_SUM;
    spg_status status;
    spg_tensor *row_starts = NULL, *folded;
    SPG_TRY_OR_CLEANUP(spg_counting(spg_flat_count(flat), width, &row_starts, error));
    SPG_TRY_OR_CLEANUP(spg_empty_matrix(dtype, runs, width, &folded, error));
    const uint64_t *row_start = spg_elements(row_starts);
    const char *source = spg_elements(flat->values);
    char *target = spg_elements(folded);
#pragma omp parallel for num_threads(spg_threads_for(start[runs] * width))
    for (int64_t run = 0; run < runs; run++) {
        const int64_t length = start[run + 1] - start[run];
        for (int64_t j = 0; j < width; j++) {
            char *element = target + (run * width + j) * size;
            spg_merge_values(dtype, merge, element, source + j * size, row_start + start[run],
                             length);
            if (merge != SPG_MERGE_SUM && length < terms)
                fold_in_a_zero(dtype, reduce, element);
        }
    }
    spg_replace(&flat->values, folded);
cleanup:
    spg_tensor_release(row_starts);
    return status;
}

spg_status spg_flat_fold(spg_flat *flat, spg_reduce reduce, int64_t terms, spg_error *error)
{
    spg_status status;
    spg_tensor *sorted, *order = NULL, *starts = NULL;
    const spg_dtype dtype = flat->values->dtype;
    SPG_TRY_OR_CLEANUP(spg_sort_keys(flat->keys, &sorted, &order, error));
    spg_replace(&flat->keys, sorted);
    if (order)
        SPG_TRY_OR_CLEANUP(take(&flat->values, order, error));
    SPG_TRY_OR_CLEANUP(spg_key_runs(flat->keys, 1, &starts, error));
    if (spg_size_of(starts, 0) - 1 < spg_flat_count(flat) || terms > 1) {
        SPG_TRY_OR_CLEANUP(spg_flat_cast(flat, spg_working_dtype(dtype), error));
        SPG_TRY_OR_CLEANUP(fold_runs(flat, starts, reduce, terms, error));
        SPG_TRY_OR_CLEANUP(spg_flat_cast(flat, dtype, error));
        SPG_TRY_OR_CLEANUP(keep_run_keys(flat, starts, 1, error));
    }
    flat->sorted = true;
cleanup:
    spg_tensor_release(order);
    spg_tensor_release(starts);
    return status;
}

spg_status spg_flat_tile(spg_flat *flat, int64_t size, spg_error *error)
{
    spg_status status;
    spg_tensor *starts = NULL, *tiles;
    SPG_TRY(spg_flat_sort(flat, error));
    if (size == 1)
        return SPG_OK;
    SPG_TRY_OR_CLEANUP(spg_key_runs(flat->keys, size, &starts, error));
    const int64_t runs = spg_size_of(starts, 0) - 1, *start = spg_elements(starts);
    const int64_t width = spg_size_of(flat->values, 1), *keys = spg_elements(flat->keys);
    const spg_dtype dtype = flat->values->dtype;
    SPG_TRY_OR_CLEANUP(spg_zeros(dtype, 2, (int64_t[]){runs, size * width}, &tiles, error));
    const size_t row_bytes = width * spg_dtype_size(dtype);
    const void *source = spg_elements(flat->values);
    void *target = spg_elements(tiles);
#pragma omp parallel for num_threads(spg_threads_for(start[runs] * width))
    for (int64_t run = 0; run < runs; run++)
        for (int64_t i = start[run]; i < start[run + 1]; i++)
            spg_move_element(target, run * size + keys[i] % size, source, i, row_bytes);
    spg_replace(&flat->values, tiles);
    status = keep_run_keys(flat, starts, size, error);
cleanup:
    spg_tensor_release(starts);
    return status;
}
