#include "formats/convert/merge.h"

#include "formats/tensor/elements.h"

#include <math.h>

static double real_at(const void *values, bool single, uint64_t position)
{
    return single ? ((const float *)values)[position] : ((const double *)values)[position];
}

static double fold_reals(spg_merge merge, double merged, double value)
{
    if (merge == SPG_MERGE_MIN)
        return value < merged || isnan(value) ? value : merged;
    if (merge == SPG_MERGE_MAX)
        return value > merged || isnan(value) ? value : merged;
    return merged + value;
}

/* A complex number is two real parts. */
static void merge_reals(spg_merge merge, bool single, int parts, void *target, const void *values,
                        const uint64_t *order, int64_t count)
{
    for (int part = 0; part < parts; part++) {
        double merged = real_at(values, single, order[0] * parts + part);
        for (int64_t i = 1; i < count; i++)
            merged = fold_reals(merge, merged, real_at(values, single, order[i] * parts + part));
        if (merge == SPG_MERGE_MEAN)
            merged /= (double)count;
        if (single)
            ((float *)target)[part] = (float)merged;
        else
            ((double *)target)[part] = merged;
    }
}

static int64_t merge_integers(spg_merge merge, const int64_t *values, const uint64_t *order,
                              int64_t count)
{
    int64_t merged = values[order[0]];
    for (int64_t i = 1; i < count; i++) {
        const int64_t value = values[order[i]];
        merged = merge == SPG_MERGE_MIN   ? spg_min_i64(merged, value)
                 : merge == SPG_MERGE_MAX ? spg_max_i64(merged, value)
                                          : (int64_t)((uint64_t)merged + (uint64_t)value);
    }
    return merge == SPG_MERGE_MEAN ? merged / count : merged;
}

void spg_merge_values(spg_dtype dtype, spg_merge merge, void *target, const void *values,
                      const uint64_t *order, int64_t count)
{
    if (merge == SPG_MERGE_FIRST)
        spg_move_element(target, 0, values, (int64_t)order[0], spg_dtype_size(dtype));
    else if (dtype == SPG_INT64)
        *(int64_t *)target = merge_integers(merge, values, order, count);
    else
        merge_reals(merge, dtype == SPG_FLOAT32 || dtype == SPG_COMPLEX64,
                    spg_dtype_is_complex(dtype) ? 2 : 1, target, values, order, count);
}
