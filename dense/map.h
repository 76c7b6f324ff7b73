/* The engine of the element-wise operations. It broadcasts, casts, handles overlaps and divides the
 * work among threads, so that a kernel is only a loop over contiguous arrays. */
#ifndef SPG_DENSE_MAP_H
#define SPG_DENSE_MAP_H

#include "dense/walk.h"

enum {
    SPG_MAX_INPUTS = SPG_MAX_OPERANDS - 1
};

typedef struct spg_map_block {
    int64_t count;
    int64_t position; /* of its first element in a contiguous target */
    void *output;     /* may be one of the inputs */
    const void *inputs[SPG_MAX_INPUTS];
} spg_map_block;

typedef void (*spg_kernel)(const spg_map_block *block, const void *context);

typedef struct spg_map {
    spg_kernel kernel;
    const void *context;
    int input_count;
    const spg_tensor *inputs[SPG_MAX_INPUTS];
    spg_dtype input_dtypes[SPG_MAX_INPUTS]; /* as the kernel reads them */
    spg_dtype output_dtype;                 /* as the kernel writes it */
} spg_map;

SPG_MUST_USE spg_status spg_map_into(spg_tensor *target, const spg_map *map, spg_error *error);

/* A new tensor of `dtype`, in the shape to which the inputs broadcast. */
SPG_MUST_USE spg_status spg_map_new(const spg_map *map, spg_dtype dtype, spg_tensor **result,
                                    spg_error *error);

/* A new tensor of the given shape, from a map that needs no inputs. */
SPG_MUST_USE spg_status spg_generate(const spg_map *map, spg_dtype dtype, int dims,
                                     const int64_t *shape, spg_tensor **result, spg_error *error);

#endif
