/* Walking several strided arrays of one shape in step, in row-major order. Every loop of this layer
 * is built on it.
 *
 * A walk fuses the dims that all of its operands cross evenly, so that contiguous tensors of any
 * shape are one long run. A cursor can start at any position, so threads share a walk by ranges. */
#ifndef SPG_DENSE_WALK_H
#define SPG_DENSE_WALK_H

#include "dense/tensor.h"

enum {
    SPG_MAX_OPERANDS = 4
};

typedef struct spg_operand {
    char *data;
    spg_dtype dtype;
    const int64_t *strides; /* in elements, for each dim of the walked shape */
} spg_operand;

typedef struct spg_axis {
    int64_t size;
    int64_t steps[SPG_MAX_OPERANDS]; /* in bytes */
} spg_axis;

typedef struct spg_walk {
    int64_t count; /* of positions */
    char *origins[SPG_MAX_OPERANDS];
    int axis_count;              /* at least 1 */
    spg_axis axes[SPG_MAX_DIMS]; /* from the innermost, along which the runs lie */
} spg_walk;

typedef struct spg_cursor {
    const spg_walk *walk;
    int64_t position, end;
    char *at[SPG_MAX_OPERANDS];
    int64_t index[SPG_MAX_DIMS];
} spg_cursor;

/* The elements of `tensor` that `geometry` shows. It must outlive the operand. */
static inline spg_operand spg_operand_in(const spg_tensor *tensor, const spg_geometry *geometry)
{
    const int64_t offset = geometry->offset * (int64_t)spg_dtype_size(tensor->dtype);
    return (spg_operand){(char *)tensor->storage->data + offset, tensor->dtype, geometry->strides};
}

static inline spg_operand spg_operand_of(const spg_tensor *tensor)
{
    return spg_operand_in(tensor, &tensor->geometry);
}

static inline int64_t spg_step_of(spg_operand operand, int dim)
{
    return operand.strides[dim] * (int64_t)spg_dtype_size(operand.dtype);
}

/* One element, in any shape. */
spg_operand spg_constant_operand(spg_dtype dtype, const void *element);

/* A walk over the shape of `model`. */
spg_walk spg_walk_over(const spg_geometry *model, int operand_count, const spg_operand *operands);

/* A walk over the first element of each lane: each vector that lies along `dim`. */
spg_walk spg_walk_lanes(const spg_geometry *model, int dim, int operand_count,
                        const spg_operand *operands);

/* Gives up row-major order for the order in memory of operand 0. */
void spg_walk_follow_memory(spg_walk *walk);

/* Takes the innermost axis out of a walk that is not empty, for the caller to loop over. */
spg_axis spg_walk_peel(spg_walk *walk);

/* A cursor for positions `begin` to `end` - 1, or for one of several equal shares. */
spg_cursor spg_cursor_over(const spg_walk *walk, int64_t begin, int64_t end);
spg_cursor spg_cursor_for_share(const spg_walk *walk, int part, int parts);

/* The positions left in the current run; 0 at the end. */
static inline int64_t spg_run_length(const spg_cursor *cursor)
{
    return spg_min_i64(cursor->walk->axes[0].size - cursor->index[0],
                       cursor->end - cursor->position);
}

/* Moves on by no more than the length of the run. */
static inline void spg_advance(spg_cursor *cursor, int64_t count)
{
    cursor->position += count;
    for (int level = 0; level < cursor->walk->axis_count; level++, count = 1) {
        const spg_axis *axis = &cursor->walk->axes[level];
        const bool wraps = cursor->index[level] + count == axis->size;
        const int64_t move = wraps ? -cursor->index[level] : count;
        cursor->index[level] += move;
        for (int operand = 0; operand < SPG_MAX_OPERANDS; operand++)
            cursor->at[operand] += move * axis->steps[operand];
        if (!wraps)
            return;
    }
}

#endif
