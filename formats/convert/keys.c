#include "formats/convert/keys.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/geometry.h"
#include "formats/tensor/elements.h"
#include "formats/tensor/indices.h"

spg_status spg_require_keyable(int dims, const int64_t *shape, spg_error *error)
{
    if (dims < 0 || dims > SPG_MAX_DIMS)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a tensor has 0 to %d dims, not %d",
                        SPG_MAX_DIMS, dims);
    int64_t volume = 1;
    for (int dim = 0; dim < dims; dim++) {
        if (shape[dim] < 0)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "dim %d has the negative size %" PRId64, dim,
                            shape[dim]);
        if (__builtin_mul_overflow(volume, spg_max_i64(shape[dim], 1), &volume) ||
            volume == INT64_MAX)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "the shape %s has more elements than an int64 can count",
                            spg_shape_text(dims, shape).text);
    }
    return SPG_OK;
}

void spg_key_weights(int dims, const int64_t *shape, int64_t *weights)
{
    int64_t weight = 1;
    for (int dim = dims - 1; dim >= 0; dim--) {
        weights[dim] = weight;
        weight *= shape[dim];
    }
}

spg_status spg_map_keys(const spg_tensor *keys, int dims, const int64_t *shape,
                        const int64_t *weights, spg_tensor **mapped, spg_error *error)
{
    const int64_t count = spg_size_of(keys, 0), *from = spg_elements(keys);
    SPG_TRY(spg_empty_vector(SPG_INT64, count, mapped, error));
    int64_t *to = spg_elements(*mapped);
#pragma omp parallel for num_threads(spg_threads_for(count *dims))
    for (int64_t i = 0; i < count; i++) {
        int64_t rest = from[i], sum = 0;
        for (int dim = dims - 1; dim > 0; dim--) {
            if (shape[dim] > 1) {
                sum += rest % shape[dim] * weights[dim];
                rest /= shape[dim];
            }
        }
        to[i] = dims > 0 ? sum + rest * weights[0] : 0;
    }
    return SPG_OK;
}

static int64_t end_of_ascent(const int64_t *keys, int64_t begin, int64_t count)
{
    int64_t end = spg_min_i64(begin + 1, count);
    while (end < count && keys[end - 1] <= keys[end])
        end++;
    return end;
}

/* Keys that are two sorted runs, as in a sum of sparse tensors, need only a merge. */
static spg_status merge_ascents(const spg_tensor *keys, int64_t middle, spg_tensor **sorted,
                                spg_tensor **order, spg_error *error)
{
    const int64_t count = spg_size_of(keys, 0), *key = spg_elements(keys);
    spg_tensor *sources;
    SPG_TRY(spg_empty_vector(SPG_INT64, count, &sources, error));
    int64_t *source = spg_elements(sources);
    for (int64_t i = 0, left = 0, right = middle; i < count; i++) {
        const bool from_left = right == count || (left < middle && key[left] <= key[right]);
        source[i] = from_left ? left : right;
        left += from_left;
        right += !from_left;
    }
    return spg_deliver(spg_index_select(keys, 0, sources, sorted, error), sources, order);
}

spg_status spg_sort_keys(const spg_tensor *keys, spg_tensor **sorted, spg_tensor **order,
                         spg_error *error)
{
    const int64_t count = spg_size_of(keys, 0), *key = spg_elements(keys);
    const int64_t middle = end_of_ascent(key, 0, count);
    if (end_of_ascent(key, middle, count) < count)
        return spg_sort(keys, 0, false, sorted, order, error);
    if (middle < count)
        return merge_ascents(keys, middle, sorted, order, error);
    *sorted = spg_tensor_retain(keys);
    *order = NULL;
    return SPG_OK;
}

spg_status spg_key_runs(const spg_tensor *sorted, int64_t size, spg_tensor **starts,
                        spg_error *error)
{
    const int64_t count = spg_size_of(sorted, 0), *keys = spg_elements(sorted);
    spg_tensor *borders;
    SPG_TRY(spg_empty_vector(SPG_BOOL, count + 1, &borders, error));
    bool *border = spg_elements(borders);
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t i = 0; i <= count; i++)
        border[i] = i == 0 || i == count || keys[i - 1] < keys[i] - (size > 1 ? keys[i] % size : 0);
    const spg_status status = spg_nonzero_positions(borders, starts, error);
    spg_tensor_release(borders);
    return status;
}

spg_status spg_nonzero_positions(const spg_tensor *tensor, spg_tensor **positions, spg_error *error)
{
    spg_status status;
    spg_tensor *vector = NULL, *column = NULL;
    SPG_TRY_OR_CLEANUP(spg_ravel(tensor, &vector, error));
    SPG_TRY_OR_CLEANUP(spg_nonzero(vector, &column, error));
    status = spg_ravel(column, positions, error);
cleanup:
    spg_tensor_release(vector);
    spg_tensor_release(column);
    return status;
}

spg_status spg_find_keys(const spg_tensor *sorted, const spg_tensor *wanted, spg_tensor **positions,
                         spg_error *error)
{
    const int64_t count = spg_size_of(sorted, 0), *keys = spg_elements(sorted);
    const int64_t queries = spg_size_of(wanted, 0), *query = spg_elements(wanted);
    SPG_TRY(spg_empty_vector(SPG_INT64, queries, positions, error));
    int64_t *position = spg_elements(*positions);
#pragma omp parallel for num_threads(spg_threads_for(queries *spg_bit_width((uint64_t)count)))
    for (int64_t i = 0; i < queries; i++) {
        const int64_t place = spg_lower_bound(keys, true, count, query[i]);
        position[i] = place < count && keys[place] == query[i] ? place : -1;
    }
    return SPG_OK;
}

spg_status spg_look_up(const spg_tensor *sorted, const spg_tensor *values, const spg_tensor *wanted,
                       spg_tensor **found, spg_error *error)
{
    spg_status status;
    spg_tensor *positions = NULL;
    const int64_t shape[] = {spg_size_of(wanted, 0), spg_size_of(values, 1)};
    SPG_TRY_OR_CLEANUP(spg_find_keys(sorted, wanted, &positions, error));
    SPG_TRY_OR_CLEANUP(spg_zeros(values->dtype, 2, shape, found, error));
    const int64_t *position = spg_elements(positions);
    const size_t row_bytes = shape[1] * spg_dtype_size(values->dtype);
    const void *source = spg_elements(values);
    void *target = spg_elements(*found);
#pragma omp parallel for num_threads(spg_threads_for(shape[0] * shape[1]))
    for (int64_t i = 0; i < shape[0]; i++)
        if (position[i] >= 0)
            spg_move_element(target, i, source, position[i], row_bytes);
cleanup:
    spg_tensor_release(positions);
    return status;
}

spg_status spg_counting(int64_t count, int64_t step, spg_tensor **result, spg_error *error)
{
    SPG_TRY(spg_empty_vector(SPG_INT64, count, result, error));
    int64_t *numbers = spg_elements(*result);
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t i = 0; i < count; i++)
        numbers[i] = i * step;
    return SPG_OK;
}
