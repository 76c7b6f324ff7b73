#include "dense/walk.h"

#include "core/context.h"

spg_operand spg_constant_operand(spg_dtype dtype, const void *element)
{
    static const int64_t STILL[SPG_MAX_DIMS] = {0};
    return (spg_operand){(char *)element, dtype, STILL};
}

static bool continues(const spg_axis *inner, const spg_axis *outer)
{
    for (int operand = 0; operand < SPG_MAX_OPERANDS; operand++)
        if (outer->steps[operand] != inner->size * inner->steps[operand])
            return false;
    return true;
}

static void fuse_axes(spg_walk *walk)
{
    int last = 0;
    for (int level = 1; level < walk->axis_count; level++) {
        if (continues(&walk->axes[last], &walk->axes[level]))
            walk->axes[last].size *= walk->axes[level].size;
        else
            walk->axes[++last] = walk->axes[level];
    }
    walk->axis_count = last + 1;
}

spg_walk spg_walk_over(const spg_geometry *model, int operand_count, const spg_operand *operands)
{
    spg_walk walk = {.count = 1, .axes = {{.size = 1}}};
    /* Unused operands point at the first with stride 0, so that a cursor can always move all of
     * them. */
    for (int operand = 0; operand < SPG_MAX_OPERANDS; operand++)
        walk.origins[operand] = operands[operand < operand_count ? operand : 0].data;
    for (int dim = model->dims - 1; dim >= 0; dim--) {
        walk.count *= model->shape[dim];
        if (model->shape[dim] < 2)
            continue;
        spg_axis *axis = &walk.axes[walk.axis_count++];
        axis->size = model->shape[dim];
        for (int operand = 0; operand < operand_count; operand++)
            axis->steps[operand] = spg_step_of(operands[operand], dim);
    }
    fuse_axes(&walk);
    return walk;
}

spg_walk spg_walk_lanes(const spg_geometry *model, int dim, int operand_count,
                        const spg_operand *operands)
{
    spg_geometry starts = *model;
    starts.shape[dim] = 1;
    return spg_walk_over(&starts, operand_count, operands);
}

void spg_walk_follow_memory(spg_walk *walk)
{
    for (int sorted = 1; sorted < walk->axis_count; sorted++) {
        const spg_axis axis = walk->axes[sorted];
        int level = sorted;
        for (; level > 0 && walk->axes[level - 1].steps[0] > axis.steps[0]; level--)
            walk->axes[level] = walk->axes[level - 1];
        walk->axes[level] = axis;
    }
    fuse_axes(walk);
}

spg_axis spg_walk_peel(spg_walk *walk)
{
    const spg_axis inner = walk->axes[0];
    walk->count /= inner.size;
    walk->axes[0] = (spg_axis){.size = 1};
    for (int level = 1; level < walk->axis_count; level++)
        walk->axes[level - 1] = walk->axes[level];
    if (walk->axis_count > 1)
        walk->axis_count--;
    return inner;
}

spg_cursor spg_cursor_over(const spg_walk *walk, int64_t begin, int64_t end)
{
    spg_cursor cursor = {.walk = walk, .position = begin, .end = end};
    for (int operand = 0; operand < SPG_MAX_OPERANDS; operand++)
        cursor.at[operand] = walk->origins[operand];
    for (int level = 0; level < walk->axis_count && begin > 0; level++) {
        const spg_axis *axis = &walk->axes[level];
        cursor.index[level] = begin % axis->size;
        begin /= axis->size;
        for (int operand = 0; operand < SPG_MAX_OPERANDS; operand++)
            cursor.at[operand] += cursor.index[level] * axis->steps[operand];
    }
    return cursor;
}

spg_cursor spg_cursor_for_share(const spg_walk *walk, int part, int parts)
{
    return spg_cursor_over(walk, spg_share_start(walk->count, part, parts),
                           spg_share_start(walk->count, part + 1, parts));
}
