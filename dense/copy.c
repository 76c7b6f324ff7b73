#include "dense/copy.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "dense/cast.h"
#include "dense/geometry.h"

enum {
    TARGET,
    SOURCE
};

/* The side of a square whose source and target lines stay in the first-level cache together. */
enum {
    TILE = 32
};

typedef struct copy {
    spg_walk walk;
    spg_dtype to, from;
} copy;

static void copy_run(const copy *job, char *target, char *source, const spg_axis *axis,
                     int64_t count)
{
    spg_cast_run((spg_run){target, axis->steps[TARGET], job->to},
                 (spg_run){source, axis->steps[SOURCE], job->from}, count);
}

static void copy_by_runs(const copy *job)
{
    const int parts = spg_threads_for(job->walk.count);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        spg_cursor cursor = spg_cursor_for_share(&job->walk, part, parts);
        for (int64_t count; (count = spg_run_length(&cursor)) > 0; spg_advance(&cursor, count))
            copy_run(job, cursor.at[TARGET], cursor.at[SOURCE], &job->walk.axes[0], count);
    }
}

/* Narrows `axis` to its tile number `tile`, and moves the corner there. */
static spg_axis enter_tile(spg_axis axis, int64_t tile, char **corner)
{
    corner[TARGET] += tile * TILE * axis.steps[TARGET];
    corner[SOURCE] += tile * TILE * axis.steps[SOURCE];
    axis.size = spg_min_i64(TILE, axis.size - tile * TILE);
    return axis;
}

static void copy_tile(const copy *job, char *const *corner, const spg_axis *along,
                      const spg_axis *across)
{
    for (int64_t i = 0; i < across->size; i++)
        copy_run(job, corner[TARGET] + i * across->steps[TARGET],
                 corner[SOURCE] + i * across->steps[SOURCE], along, along->size);
}

/* The target is densest along the first axis of the walk, and the source along the second. */
static void copy_by_tiles(const copy *job)
{
    spg_walk planes = job->walk;
    const spg_axis columns = spg_walk_peel(&planes), rows = spg_walk_peel(&planes);
    const int64_t tiles_wide = spg_ceil_div(columns.size, TILE);
    const int64_t tiles = tiles_wide * spg_ceil_div(rows.size, TILE);
#pragma omp parallel for num_threads(spg_threads_for(job->walk.count))
    for (int64_t task = 0; task < planes.count * tiles; task++) {
        spg_cursor plane = spg_cursor_over(&planes, task / tiles, planes.count);
        const spg_axis width = enter_tile(columns, task % tiles % tiles_wide, plane.at);
        const spg_axis height = enter_tile(rows, task % tiles / tiles_wide, plane.at);
        if (width.size >= height.size)
            copy_tile(job, plane.at, &width, &height);
        else
            copy_tile(job, plane.at, &height, &width);
    }
}

static int densest_source_axis(const spg_walk *walk)
{
    int densest = 0;
    for (int level = 1; level < walk->axis_count; level++) {
        const int64_t step = walk->axes[level].steps[SOURCE];
        if (step > 0 && step < walk->axes[densest].steps[SOURCE])
            densest = level;
    }
    return densest;
}

void spg_copy_elements(const spg_geometry *model, spg_operand target, spg_operand source)
{
    copy job = {spg_walk_over(model, 2, (spg_operand[]){target, source}), target.dtype,
                source.dtype};
    spg_walk_follow_memory(&job.walk);
    const int densest = densest_source_axis(&job.walk);
    if (densest == 0) {
        copy_by_runs(&job);
        return;
    }
    const spg_axis rows = job.walk.axes[densest];
    job.walk.axes[densest] = job.walk.axes[1];
    job.walk.axes[1] = rows;
    copy_by_tiles(&job);
}

spg_status spg_clone_as(const spg_tensor *tensor, spg_dtype dtype, spg_tensor **result,
                        spg_error *error)
{
    SPG_TRY(spg_require_readable(tensor, error));
    SPG_TRY(spg_empty(dtype, tensor->geometry.dims, tensor->geometry.shape, result, error));
    spg_copy_elements(&tensor->geometry, spg_operand_of(*result), spg_operand_of(tensor));
    return SPG_OK;
}

spg_status spg_clone(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    return spg_clone_as(tensor, tensor->dtype, result, error);
}

spg_status spg_contiguous(const spg_tensor *tensor, spg_tensor **result, spg_error *error)
{
    if (!spg_tensor_is_contiguous(tensor))
        return spg_clone(tensor, result, error);
    *result = spg_tensor_retain(tensor);
    return SPG_OK;
}

spg_status spg_to_dtype(const spg_tensor *tensor, spg_dtype dtype, spg_tensor **result,
                        spg_error *error)
{
    if (tensor->dtype != dtype)
        return spg_clone_as(tensor, dtype, result, error);
    *result = spg_tensor_retain(tensor);
    return SPG_OK;
}

spg_status spg_copy_into(spg_tensor *target, const spg_tensor *source, spg_error *error)
{
    spg_tensor *snapshot;
    spg_geometry broadcast;
    SPG_TRY(spg_require_writable(target, error));
    SPG_TRY(spg_snapshot_unless_same(source, target, &snapshot, error));
    const spg_status status =
        spg_broadcast_to(&snapshot->geometry, &target->geometry, &broadcast, error);
    if (status == SPG_OK)
        spg_copy_elements(&broadcast, spg_operand_of(target), spg_operand_in(snapshot, &broadcast));
    spg_tensor_release(snapshot);
    return status;
}

spg_status spg_fill_into(spg_tensor *target, spg_scalar value, spg_error *error)
{
    const spg_tensor distinct = {.storage = target->storage,
                                 .dtype = target->dtype,
                                 .read_only = target->read_only,
                                 .geometry = spg_without_repeats(target)};
    SPG_TRY(spg_require_writable(&distinct, error));
    SPG_TRY(spg_require_fit(value, target->dtype, error));
    spg_element element;
    spg_store_element(target->dtype, &element, value);
    spg_copy_elements(&distinct.geometry, spg_operand_of(target),
                      spg_constant_operand(target->dtype, &element));
    return SPG_OK;
}
