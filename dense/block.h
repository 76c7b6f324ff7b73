/* Kernels see only short, contiguous arrays of a working dtype. Elements that are strided, or of
 * another dtype, pass through a buffer that stays in the cache. */
#ifndef SPG_DENSE_BLOCK_H
#define SPG_DENSE_BLOCK_H

#include "dense/cast.h"

enum {
    SPG_BLOCK_LENGTH = 1024
};

typedef union spg_buffer {
    int64_t i64[SPG_BLOCK_LENGTH];
    float f32[SPG_BLOCK_LENGTH];
    double f64[SPG_BLOCK_LENGTH];
    double _Complex c128[SPG_BLOCK_LENGTH];
} spg_buffer;

static inline bool spg_is_packed_as(spg_run run, spg_dtype dtype)
{
    return run.dtype == dtype && run.step == (int64_t)spg_dtype_size(dtype);
}

/* The first `count` of `run` as an array of `dtype`: in place if it can be, else in `buffer`. */
static inline const void *spg_pack(spg_run run, int64_t count, spg_dtype dtype, spg_buffer *buffer)
{
    if (spg_is_packed_as(run, dtype))
        return run.data;
    spg_cast_run(spg_packed_run(buffer, dtype), run, count);
    return buffer;
}

#endif
