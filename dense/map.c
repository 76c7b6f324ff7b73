#include "dense/map.h"

#include "core/context.h"
#include "core/error.h"
#include "dense/access.h"
#include "dense/block.h"
#include "dense/geometry.h"

/* Operand 0 is the target, and the inputs follow. */
static spg_run run_at(const spg_cursor *cursor, const spg_operand *operands, int operand)
{
    return (spg_run){cursor->at[operand], cursor->walk->axes[0].steps[operand],
                     operands[operand].dtype};
}

static void map_share(const spg_map *map, const spg_operand *operands, spg_cursor cursor)
{
    spg_buffer input_buffers[SPG_MAX_INPUTS], output_buffer;
    spg_map_block block = {0};
    while ((block.count = spg_min_i64(spg_run_length(&cursor), SPG_BLOCK_LENGTH)) > 0) {
        block.position = cursor.position;
        for (int i = 0; i < map->input_count; i++)
            block.inputs[i] = spg_pack(run_at(&cursor, operands, 1 + i), block.count,
                                       map->input_dtypes[i], &input_buffers[i]);
        const spg_run target = run_at(&cursor, operands, 0);
        const bool direct = spg_is_packed_as(target, map->output_dtype);
        block.output = direct ? target.data : &output_buffer;
        map->kernel(&block, map->context);
        if (!direct)
            spg_cast_run(target, spg_packed_run(&output_buffer, map->output_dtype), block.count);
        spg_advance(&cursor, block.count);
    }
}

static void map_all(const spg_map *map, const spg_geometry *model, const spg_operand *operands)
{
    spg_walk walk = spg_walk_over(model, 1 + map->input_count, operands);
    spg_walk_follow_memory(&walk);
    const int parts = spg_threads_for(walk.count);
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        map_share(map, operands, spg_cursor_for_share(&walk, part, parts));
}

spg_status spg_map_into(spg_tensor *target, const spg_map *map, spg_error *error)
{
    spg_status status = SPG_OK;
    spg_tensor *snapshots[SPG_MAX_INPUTS] = {NULL};
    spg_geometry broadcast[SPG_MAX_INPUTS];
    SPG_TRY(spg_require_writable(target, error));
    spg_operand operands[SPG_MAX_OPERANDS] = {spg_operand_of(target)};
    for (int i = 0; i < map->input_count; i++) {
        SPG_TRY_OR_CLEANUP(spg_snapshot_unless_same(map->inputs[i], target, &snapshots[i], error));
        SPG_TRY_OR_CLEANUP(
            spg_broadcast_to(&snapshots[i]->geometry, &target->geometry, &broadcast[i], error));
        operands[1 + i] = spg_operand_in(snapshots[i], &broadcast[i]);
    }
    map_all(map, &target->geometry, operands);
cleanup:
    for (int i = 0; i < SPG_MAX_INPUTS; i++)
        spg_tensor_release(snapshots[i]);
    return status;
}

spg_status spg_generate(const spg_map *map, spg_dtype dtype, int dims, const int64_t *shape,
                        spg_tensor **result, spg_error *error)
{
    spg_tensor *target;
    SPG_TRY(spg_empty(dtype, dims, shape, &target, error));
    return spg_deliver(spg_map_into(target, map, error), target, result);
}

spg_status spg_map_new(const spg_map *map, spg_dtype dtype, spg_tensor **result, spg_error *error)
{
    spg_geometry common = {0};
    for (int i = 0; i < map->input_count; i++)
        SPG_TRY(spg_broadcast_shape(&common, &map->inputs[i]->geometry, error));
    return spg_generate(map, dtype, common.dims, common.shape, result, error);
}
