/* gather, and index_select, which is a gather by an index that repeats. */
#include "dense/gather.h"
#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "dense/geometry.h"
#include "dense/index.h"

#include <string.h>

enum {
    ROWS_AHEAD = 8,
    BYTES_PREFETCHED = 4 * SPG_CACHE_LINE /* the processor follows a longer row by itself */
};

SPG_INLINE void gather_sized(size_t size, spg_lookup lookup, spg_cursor *cursor, int64_t count)
{
    const spg_axis axis = cursor->walk->axes[0];
    char *const at[] = {cursor->at[SPG_INDEXED], cursor->at[SPG_INDEX], cursor->at[SPG_ALIGNED]};
    for (int64_t i = 0; i < count; i++) {
        if (size > 2 * sizeof(double) && i + ROWS_AHEAD < count) {
            const char *row = spg_indexed_at(lookup, at, &axis, i + ROWS_AHEAD);
            for (size_t byte = 0; byte < size && byte < BYTES_PREFETCHED; byte += SPG_CACHE_LINE)
                __builtin_prefetch(row + byte);
        }
        memcpy(spg_aligned_at(at, &axis, i), spg_indexed_at(lookup, at, &axis, i), size);
    }
}

static void gather_share(size_t size, spg_lookup lookup, spg_cursor cursor)
{
    for (int64_t count; (count = spg_run_length(&cursor)) > 0; spg_advance(&cursor, count)) {
        switch (size) {
        case 1:
            gather_sized(1, lookup, &cursor, count);
            break;
        case 2:
            gather_sized(2, lookup, &cursor, count);
            break;
        case 4:
            gather_sized(4, lookup, &cursor, count);
            break;
        case 8:
            gather_sized(8, lookup, &cursor, count);
            break;
        default:
            gather_sized(size, lookup, &cursor, count);
        }
    }
}

static void gather(spg_tensor *target, const spg_tensor *tensor, int dim, const spg_tensor *index)
{
    size_t size = spg_dtype_size(tensor->dtype);
    spg_geometry lanes = spg_at_least_vector(tensor);
    const spg_lookup lookup = {index->dtype == SPG_INT64, lanes.strides[dim] * (int64_t)size};
    lanes.strides[dim] = 0;
    const spg_operand operands[] = {[SPG_INDEXED] = spg_operand_in(tensor, &lanes),
                                    [SPG_INDEX] = spg_operand_of(index),
                                    [SPG_ALIGNED] = spg_operand_of(target)};
    spg_walk walk = spg_walk_over(&index->geometry, SPG_COUNT_OF(operands), operands);
    const int parts = spg_threads_for(walk.count);
    /* A contiguous row under one index moves as one large element. */
    if (walk.axes[0].steps[SPG_INDEX] == 0 && walk.axes[0].steps[SPG_INDEXED] == (int64_t)size &&
        walk.axes[0].steps[SPG_ALIGNED] == (int64_t)size)
        size *= (size_t)spg_walk_peel(&walk).size;
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        gather_share(size, lookup, spg_cursor_for_share(&walk, part, parts));
}

spg_status spg_gather(const spg_tensor *tensor, int dim, const spg_tensor *index,
                      spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_require_readable(tensor, error));
    SPG_TRY(spg_wrap_dim(&dim, tensor->geometry.dims, error));
    SPG_TRY(spg_check_index(tensor, dim, index, error));
    SPG_TRY(spg_empty_like(index, tensor->dtype, result, error));
    if (spg_tensor_numel(index) > 0)
        gather(*result, tensor, dim, index);
    return SPG_OK;
}

spg_status spg_index_select(const spg_tensor *tensor, int dim, const spg_tensor *index,
                            spg_tensor **result, spg_error *error)
{
    spg_tensor *spread;
    SPG_TRY(spg_wrap_dim(&dim, tensor->geometry.dims, error));
    SPG_TRY(spg_spread_index(tensor, dim, index, &spread, error));
    const spg_status status = spg_gather(tensor, dim, spread, result, error);
    spg_tensor_release(spread);
    return status;
}

spg_status spg_select_rows_into(spg_tensor *target, const spg_tensor *tensor,
                                const spg_tensor *rows, spg_error *error)
{
    spg_tensor *spread;
    SPG_TRY(spg_spread_index(tensor, 0, rows, &spread, error));
    if (spg_tensor_numel(spread) > 0)
        gather(target, tensor, 0, spread);
    spg_tensor_release(spread);
    return SPG_OK;
}
