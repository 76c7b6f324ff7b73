/* Index arrays of either width. `wide` means int64; otherwise they are int32. */
#ifndef SPG_FORMATS_TENSOR_INDICES_H
#define SPG_FORMATS_TENSOR_INDICES_H

#include "core/base.h"

#include <spargo/dtype.h>

/* Builders choose int32 while no index or count is above this. Tests lower it, so that the 64-bit
 * code runs on small data. */
extern int64_t spg_narrow_index_limit;

static inline bool spg_needs_wide(int64_t largest)
{
    return largest > spg_narrow_index_limit;
}

static inline spg_dtype spg_index_dtype(bool wide)
{
    return wide ? SPG_INT64 : SPG_INT32;
}

static inline size_t spg_index_size(bool wide)
{
    return wide ? sizeof(int64_t) : sizeof(int32_t);
}

SPG_INLINE int64_t spg_index_at(const void *indices, bool wide, int64_t position)
{
    return wide ? ((const int64_t *)indices)[position] : ((const int32_t *)indices)[position];
}

SPG_INLINE const void *spg_index_address(const void *indices, bool wide, int64_t position)
{
    return (const char *)indices + position * spg_index_size(wide);
}

SPG_INLINE void spg_set_index(void *indices, bool wide, int64_t position, int64_t index)
{
    if (wide)
        ((int64_t *)indices)[position] = index;
    else
        ((int32_t *)indices)[position] = (int32_t)index;
}

/* How many of `count` sorted indices are below `index`. */
static inline int64_t spg_lower_bound(const void *indices, bool wide, int64_t count, int64_t index)
{
    int64_t low = 0, high = count;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (spg_index_at(indices, wide, middle) < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
