#include "dense/index.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "dense/geometry.h"

spg_status spg_require_index_dtype(const spg_tensor *index, spg_error *error)
{
    if (index->dtype != SPG_INT32 && index->dtype != SPG_INT64)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "an index is int32 or int64, not %s; cast it",
                        spg_dtype_name(index->dtype));
    return spg_require_readable(index, error);
}

/* The position of the first index outside 0 to `size` - 1, or INT64_MAX. */
static int64_t find_stray(spg_cursor cursor, bool is_wide, int64_t size)
{
    const int64_t step = cursor.walk->axes[0].steps[0];
    for (int64_t count; (count = spg_run_length(&cursor)) > 0; spg_advance(&cursor, count))
        for (int64_t i = 0; i < count; i++)
            if ((uint64_t)spg_index_at(is_wide, cursor.at[0] + i * step) >= (uint64_t)size)
                return cursor.position + i;
    return INT64_MAX;
}

static spg_status check_range(const spg_tensor *index, int dim, int64_t size, spg_error *error)
{
    const spg_geometry distinct = spg_without_repeats(index);
    const spg_walk walk = spg_walk_over(&distinct, 1, (spg_operand[]){spg_operand_of(index)});
    const bool is_wide = index->dtype == SPG_INT64;
    const int parts = spg_threads_for(walk.count);
    int64_t first = INT64_MAX;
#pragma omp parallel for num_threads(parts) reduction(min : first)
    for (int part = 0; part < parts; part++)
        first =
            spg_min_i64(first, find_stray(spg_cursor_for_share(&walk, part, parts), is_wide, size));
    if (first == INT64_MAX)
        return SPG_OK;
    return SPG_FAIL(
        error, SPG_ERROR_INDEX, "index %" PRId64 " is out of range for dim %d, of size %" PRId64,
        spg_index_at(is_wide, spg_cursor_over(&walk, first, walk.count).at[0]), dim, size);
}

spg_status spg_check_index(const spg_tensor *indexed, int dim, const spg_tensor *index,
                           spg_error *error)
{
    SPG_TRY(spg_require_index_dtype(index, error));
    if (spg_tensor_numel(index) == 0)
        return SPG_OK;
    const spg_geometry room = spg_at_least_vector(indexed), used = spg_at_least_vector(index);
    bool fits = used.dims == room.dims;
    for (int other = 0; fits && other < room.dims; other++)
        fits = other == dim || used.shape[other] <= room.shape[other];
    if (!fits)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "an index of shape %s does not fit a tensor of shape %s: it needs as many "
                        "dims, and outside dim %d none larger",
                        spg_shape_text_of(index).text, spg_shape_text_of(indexed).text, dim);
    return check_range(index, dim, room.shape[dim], error);
}

spg_status spg_spread_index(const spg_tensor *indexed, int dim, const spg_tensor *index,
                            spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_require_index_dtype(index, error));
    if (index->geometry.dims > 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "the index must be a vector, not of shape %s; flatten it",
                        spg_shape_text_of(index).text);
    const spg_geometry vector = spg_at_least_vector(index);
    if (indexed->geometry.dims == 0 && vector.shape[0] != 1)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "a tensor of no dims takes exactly one index; unsqueeze it");
    spg_geometry sizes = indexed->geometry, spread;
    sizes.shape[dim] = vector.shape[0];
    SPG_TRY(spg_geometry_contiguous(index->dtype, sizes.dims, sizes.shape, &spread, error));
    /* An empty broadcast would hide the indices from the later range check. */
    if (spg_geometry_span(&spread) == 0)
        SPG_TRY(check_range(index, dim, spg_size_of(indexed, dim), error));
    spread.offset = vector.offset;
    for (int other = 0; other < spread.dims; other++)
        spread.strides[other] = other == dim ? vector.strides[0] : 0;
    return spg_tensor_alias(index, &spread, result, error);
}
