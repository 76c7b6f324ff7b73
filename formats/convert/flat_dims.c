/* Rearranging the dims of the flat form. */
#include "formats/convert/flat.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/scan.h"
#include "formats/convert/keys.h"

#include <string.h>

/* Each entry becomes `parts` entries with consecutive keys. */
static spg_status split_entries(spg_flat *flat, int64_t parts, int64_t width, spg_error *error)
{
    const int64_t count = spg_flat_count(flat), *from = spg_elements(flat->keys);
    spg_tensor *keys, *values;
    SPG_TRY(spg_view(flat->values, 2, (int64_t[]){count * parts, width}, &values, error));
    spg_replace(&flat->values, values);
    SPG_TRY(spg_empty_vector(SPG_INT64, count * parts, &keys, error));
    int64_t *to = spg_elements(keys);
#pragma omp parallel for num_threads(spg_threads_for(count *parts))
    for (int64_t i = 0; i < count; i++)
        for (int64_t part = 0; part < parts; part++)
            to[i * parts + part] = from[i] * parts + part;
    spg_replace(&flat->keys, keys);
    return SPG_OK;
}

spg_status spg_flat_set_key_dims(spg_flat *flat, int key_dims, spg_error *error)
{
    const int before = flat->key_dims;
    flat->key_dims = key_dims;
    if (key_dims < before)
        return spg_flat_tile(flat, spg_volume(flat->shape, key_dims, before), error);
    if (key_dims > before)
        return split_entries(flat, spg_volume(flat->shape, before, key_dims),
                             spg_volume(flat->shape, key_dims, flat->dims), error);
    return SPG_OK;
}

/* Takes on the keyed dims of `shape`, where a step along the present dim d is `weights[d]`. */
static spg_status rekey(spg_flat *flat, const int64_t *shape, const int64_t *weights,
                        spg_error *error)
{
    spg_tensor *keys;
    SPG_TRY(spg_map_keys(flat->keys, flat->key_dims, flat->shape, weights, &keys, error));
    spg_replace(&flat->keys, keys);
    memcpy(flat->shape, shape, flat->key_dims * sizeof *shape);
    flat->sorted = false;
    return SPG_OK;
}

static void swap(int64_t *numbers, int i, int j)
{
    const int64_t first = numbers[i];
    numbers[i] = numbers[j];
    numbers[j] = first;
}

spg_status spg_flat_transpose(spg_flat *flat, int dim0, int dim1, spg_error *error)
{
    int64_t shape[SPG_MAX_DIMS], weights[SPG_MAX_DIMS] = {0};
    if (dim0 == dim1)
        return SPG_OK;
    memcpy(shape, flat->shape, sizeof shape);
    swap(shape, dim0, dim1);
    spg_key_weights(flat->key_dims, shape, weights);
    swap(weights, dim0, dim1);
    return rekey(flat, shape, weights, error);
}

spg_status spg_flat_collapse(spg_flat *flat, const int64_t *shape, spg_error *error)
{
    int64_t weights[SPG_MAX_DIMS];
    spg_key_weights(flat->key_dims, shape, weights);
    for (int dim = 0; dim < flat->key_dims; dim++)
        weights[dim] *= shape[dim] != 1;
    return rekey(flat, shape, weights, error);
}

/* The index of a selection, inverted: the places that ask for each position along the dim. */
typedef struct selection {
    int64_t count;
    const int64_t *positions; /* sorted */
    const int64_t *places;    /* NULL where they are 0, 1, 2, ... */
    int64_t size, inner;      /* of the dim, and of the keyed dims after it */
} selection;

static int64_t first_place(const selection *wanted, int64_t position)
{
    return spg_lower_bound(wanted->positions, true, wanted->count, position);
}

/* Counts each entry's copies, and returns their total. */
static int64_t plan_copies(const spg_flat *flat, const selection *wanted, int64_t *starts)
{
    const int64_t count = spg_flat_count(flat), *keys = spg_elements(flat->keys);
#pragma omp parallel for num_threads(spg_threads_for(count))
    for (int64_t i = 0; i < count; i++) {
        const int64_t position = keys[i] / wanted->inner % wanted->size;
        starts[i] = first_place(wanted, position + 1) - first_place(wanted, position);
    }
    starts[count] = 0;
    return spg_exclusive_scan(starts, count + 1);
}

static void make_copies(const spg_flat *flat, const selection *wanted, const int64_t *starts,
                        int64_t *new_keys, int64_t *sources)
{
    const int64_t count = spg_flat_count(flat), *keys = spg_elements(flat->keys);
#pragma omp parallel for num_threads(spg_threads_for(count + starts[count]))
    for (int64_t i = 0; i < count; i++) {
        const int64_t outer = keys[i] / wanted->inner / wanted->size;
        int64_t next = first_place(wanted, keys[i] / wanted->inner % wanted->size);
        for (int64_t copy = starts[i]; copy < starts[i + 1]; copy++, next++) {
            const int64_t place = wanted->places ? wanted->places[next] : next;
            new_keys[copy] =
                (outer * wanted->count + place) * wanted->inner + keys[i] % wanted->inner;
            sources[copy] = i;
        }
    }
}

spg_status spg_flat_select(spg_flat *flat, int dim, const spg_tensor *index, spg_error *error)
{
    spg_status status;
    spg_tensor *positions = NULL, *places = NULL, *keys = NULL, *sources = NULL;
    int64_t *starts = spg_alloc(spg_flat_count(flat) + 1, sizeof *starts);
    SPG_TRY_OR_CLEANUP(starts ? SPG_OK : spg_out_of_memory(error));
    SPG_TRY_OR_CLEANUP(spg_sort_keys(index, &positions, &places, error));
    const selection wanted = {.count = spg_size_of(index, 0),
                              .positions = spg_elements(positions),
                              .places = places ? spg_elements(places) : NULL,
                              .size = flat->shape[dim],
                              .inner = spg_volume(flat->shape, dim + 1, flat->key_dims)};
    flat->shape[dim] = wanted.count;
    flat->sorted = false;
    SPG_TRY_OR_CLEANUP(spg_require_keyable(flat->dims, flat->shape, error));
    const int64_t total = plan_copies(flat, &wanted, starts);
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, total, &keys, error));
    SPG_TRY_OR_CLEANUP(spg_empty_vector(SPG_INT64, total, &sources, error));
    make_copies(flat, &wanted, starts, spg_elements(keys), spg_elements(sources));
    SPG_TRY_OR_CLEANUP(spg_flat_keep(flat, sources, error));
    spg_replace(&flat->keys, spg_tensor_retain(keys));
cleanup:
    spg_free(starts);
    spg_tensor_release(positions);
    spg_tensor_release(places);
    spg_tensor_release(keys);
    spg_tensor_release(sources);
    return status;
}

/* To repeat a dim of size 1 is to select its one position again and again. */
static spg_status repeat_dim(spg_flat *flat, int dim, int64_t size, spg_error *error)
{
    spg_tensor *zeros;
    SPG_TRY(spg_flat_key_through(flat, dim, error));
    SPG_TRY(spg_zeros(SPG_INT64, 1, &size, &zeros, error));
    const spg_status status = spg_flat_select(flat, dim, zeros, error);
    spg_tensor_release(zeros);
    return status;
}

spg_status spg_flat_expand(spg_flat *flat, int dims, const int64_t *shape, spg_error *error)
{
    const int added = dims - flat->dims;
    memmove(flat->shape + added, flat->shape, flat->dims * sizeof *shape);
    for (int dim = 0; dim < added; dim++)
        flat->shape[dim] = 1;
    flat->dims += added;
    flat->key_dims += added;
    for (int dim = 0; dim < dims; dim++)
        if (flat->shape[dim] != shape[dim])
            SPG_TRY(repeat_dim(flat, dim, shape[dim], error));
    return SPG_OK;
}
