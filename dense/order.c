/* sort, topk and median: each lane becomes keys, some ranks of which are picked out. */
#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"
#include "dense/access.h"
#include "dense/choice.h"
#include "dense/fold.h"
#include "dense/geometry.h"
#include "dense/keys.h"
#include "dense/promote.h"
#include "dense/walk.h"

#include <math.h>

enum {
    SOURCE,
    VALUES,
    INDICES
};

enum {
    SHORTEST_SHARED_LANE = 1 << 18, /* one that is worth the whole team */
    WORK_PER_KEY = 8
};

typedef struct ranking {
    int64_t wanted; /* the first so many ranks of each lane */
    bool descending;
    bool is_median; /* the one result is the middle rank, or a NaN */
    spg_choice results;

    spg_dtype dtype;
    int64_t length;
    spg_key_format format;
    spg_walk lanes;
    spg_axis along;
} ranking;

typedef struct workspace {
    spg_radix_run keys, spare;
} workspace;

static int64_t words_per_lane(const ranking *job)
{
    return (job->format.low_bit == 0 ? 4 : 2) * job->length;
}

static workspace workspace_in(const ranking *job, uint64_t *words)
{
    workspace room = {{words, NULL}, {words + job->length, NULL}};
    if (job->format.low_bit == 0) {
        room.keys.payloads = words + 2 * job->length;
        room.spare.payloads = words + 3 * job->length;
    }
    return room;
}

static spg_run lane_at(const ranking *job, const spg_cursor *cursor, int operand)
{
    const bool absent = (operand == VALUES && !job->results.values) ||
                        (operand == INDICES && !job->results.indices);
    return (spg_run){absent ? NULL : cursor->at[operand], job->along.steps[operand],
                     operand == INDICES ? SPG_INT64 : job->dtype};
}

static void write_ranks(const ranking *job, const spg_cursor *cursor, spg_radix_run keys,
                        int64_t begin, int64_t end)
{
    spg_decode_keys(&job->format, lane_at(job, cursor, SOURCE), keys, begin, end,
                    lane_at(job, cursor, VALUES), lane_at(job, cursor, INDICES));
}

/* Leaves the wanted keys at the front, not yet sorted. */
static void select_keys(const ranking *job, const workspace *room)
{
    const spg_radix_run keys = room->keys;
    if (!job->is_median) {
        if (job->wanted < job->length)
            spg_keep_smallest(&job->format, keys, room->spare.keys, job->length, job->wanted);
        return;
    }
    int64_t place = spg_find_nan_key(&job->format, keys.keys, job->length);
    if (place < 0)
        place = spg_keep_smallest(&job->format, keys, room->spare.keys, job->length,
                                  (job->length + 1) / 2);
    keys.keys[0] = keys.keys[place];
    if (keys.payloads)
        keys.payloads[0] = keys.payloads[place];
}

static void rank_lanes_alone(const ranking *job, spg_cursor cursor, workspace room)
{
    for (; spg_run_length(&cursor) > 0; spg_advance(&cursor, 1)) {
        spg_encode_keys(&job->format, lane_at(job, &cursor, SOURCE), room.keys, 0, job->length);
        select_keys(job, &room);
        spg_serial_sort(&room.keys, &room.spare, job->wanted, job->format.low_bit,
                        job->format.high_bit);
        write_ranks(job, &cursor, room.keys, 0, job->wanted);
    }
}

static spg_status rank_lanes_together(const ranking *job, workspace room, spg_error *error)
{
    const int parts = spg_threads_for(job->length);
    spg_cursor cursor = spg_cursor_over(&job->lanes, 0, job->lanes.count);
    for (; spg_run_length(&cursor) > 0; spg_advance(&cursor, 1)) {
#pragma omp parallel for num_threads(parts)
        for (int part = 0; part < parts; part++)
            spg_encode_keys(&job->format, lane_at(job, &cursor, SOURCE), room.keys,
                            spg_share_start(job->length, part, parts),
                            spg_share_start(job->length, part + 1, parts));
        select_keys(job, &room);
        SPG_TRY(spg_parallel_sort(&room.keys, &room.spare, job->wanted, job->format.low_bit,
                                  job->format.high_bit, error));
#pragma omp parallel for num_threads(parts)
        for (int part = 0; part < parts; part++)
            write_ranks(job, &cursor, room.keys, spg_share_start(job->wanted, part, parts),
                        spg_share_start(job->wanted, part + 1, parts));
    }
    return SPG_OK;
}

static spg_status rank_lanes(const ranking *job, spg_error *error)
{
    if (job->lanes.count == 0 || job->wanted == 0)
        return SPG_OK;
    if (job->length > INT64_MAX / WORK_PER_KEY / job->lanes.count)
        return spg_out_of_memory(error);
    const bool together = job->length >= SHORTEST_SHARED_LANE;
    const int threads = spg_threads_for(WORK_PER_KEY * job->lanes.count * job->length);
    const int parts = together ? 1 : (int)spg_min_i64(threads, job->lanes.count);
    uint64_t *words = spg_alloc(parts * words_per_lane(job), sizeof *words);
    if (!words)
        return spg_out_of_memory(error);
    spg_status status = SPG_OK;
    if (together) {
        status = rank_lanes_together(job, workspace_in(job, words), error);
    } else {
#pragma omp parallel for num_threads(parts)
        for (int part = 0; part < parts; part++)
            rank_lanes_alone(job, spg_cursor_for_share(&job->lanes, part, parts),
                             workspace_in(job, words + part * words_per_lane(job)));
    }
    spg_free(words);
    return status;
}

/* `shape` is that of the results, which may lack dims of size 1. */
static spg_status rank(ranking job, const spg_tensor *tensor, int dim, const spg_geometry *shape,
                       spg_error *error)
{
    const spg_geometry source = spg_at_least_vector(tensor);
    spg_geometry sizes = source, packed;
    sizes.shape[dim] = job.wanted;
    SPG_TRY(spg_require_readable(tensor, error));
    SPG_TRY(spg_geometry_contiguous(SPG_INT64, sizes.dims, sizes.shape, &packed, error));
    SPG_TRY(spg_choice_begin(&job.results, tensor->dtype, shape, error));

    const spg_operand elements = spg_operand_in(tensor, &source);
    const spg_operand operands[] = {
        [SOURCE] = elements,
        [VALUES] = job.results.values ? spg_operand_in(job.results.values, &packed) : elements,
        [INDICES] = job.results.indices ? spg_operand_in(job.results.indices, &packed) : elements,
    };
    job.dtype = tensor->dtype;
    job.length = source.shape[dim];
    job.format = spg_key_format_for(tensor->dtype, job.length, job.descending);
    job.lanes = spg_walk_lanes(&source, dim, SPG_COUNT_OF(operands), operands);
    for (size_t i = 0; i < SPG_COUNT_OF(operands); i++)
        job.along.steps[i] = spg_step_of(operands[i], dim);
    return spg_choice_end(rank_lanes(&job, error), &job.results);
}

spg_status spg_topk(const spg_tensor *tensor, int64_t k, int dim, bool largest, spg_tensor **values,
                    spg_tensor **indices, spg_error *error)
{
    SPG_TRY(spg_require_domain("topk", tensor->dtype, SPG_ORDERED, error));
    SPG_TRY(spg_wrap_dim(&dim, tensor->geometry.dims, error));
    const int64_t length = spg_at_least_vector(tensor).shape[dim];
    if (k < 0 || k > length)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                        "topk cannot take %" PRId64 " elements; give a k from 0 to %" PRId64, k,
                        length);
    spg_geometry shape = tensor->geometry;
    shape.shape[dim] = k;
    /* A result of no dims has one element, whatever was asked. */
    const ranking job = {.wanted = shape.dims > 0 ? k : 1,
                         .descending = largest,
                         .results = {.values_result = values, .indices_result = indices}};
    return rank(job, tensor, dim, &shape, error);
}

spg_status spg_sort(const spg_tensor *tensor, int dim, bool descending, spg_tensor **values,
                    spg_tensor **indices, spg_error *error)
{
    SPG_TRY(spg_require_domain("sort", tensor->dtype, SPG_ORDERED, error));
    SPG_TRY(spg_wrap_dim(&dim, tensor->geometry.dims, error));
    return spg_topk(tensor, spg_at_least_vector(tensor).shape[dim], dim, descending, values,
                    indices, error);
}

spg_status spg_argsort(const spg_tensor *tensor, int dim, bool descending, spg_tensor **result,
                       spg_error *error)
{
    return spg_sort(tensor, dim, descending, NULL, result, error);
}

spg_status spg_median(const spg_tensor *tensor, int dim, bool keepdim, spg_tensor **values,
                      spg_tensor **indices, spg_error *error)
{
    spg_geometry shape;
    SPG_TRY(spg_require_domain("median", tensor->dtype, SPG_REALS, error));
    SPG_TRY(spg_reduced_shape(tensor, &dim, keepdim, &shape, error));
    if (dim == SPG_ALL_DIMS && spg_tensor_numel(tensor) == 0 && values && !indices &&
        spg_dtype_is_floating_point(tensor->dtype))
        return spg_full(tensor->dtype, shape.dims, shape.shape, spg_real(NAN), values, error);
    SPG_TRY(spg_require_an_element("median", tensor, dim, error));
    const ranking job = {.wanted = 1,
                         .is_median = true,
                         .results = {.values_result = values, .indices_result = indices}};
    if (dim != SPG_ALL_DIMS)
        return rank(job, tensor, dim, &shape, error);
    spg_tensor *flat;
    SPG_TRY(spg_flatten(tensor, 0, -1, &flat, error));
    const spg_status status = rank(job, flat, 0, &shape, error);
    spg_tensor_release(flat);
    return status;
}
